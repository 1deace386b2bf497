// The blocks of a layer, wherever they are kept: in the store or in a file.
#pragma once

#include "runtime/halt.hpp"
#include "sweep/store/store.hpp"

namespace ktour {

/// They lie in bins, in no order, each after its header.
class Blocks {
public:
    virtual ~Blocks() = default;

    [[nodiscard]] virtual std::size_t bins() const = 0;
    [[nodiscard]] virtual Bytes bytes_in(std::size_t bin) const = 0;
    /// Hands over a bin's bytes in pieces. Any thread may call this.
    virtual void stream(std::size_t bin, const ByteSink& sink) const = 0;

    [[nodiscard]] Bytes bytes() const;

    /// The most blocks that have one profile. A state's counter is the sum of theirs.
    int copies = 1;
    /// If bins are sorted by the degrees in these slots, then those degrees for each bin.
    Slots keyed = 0;
    std::vector<Profile> keys;
};

/// `visit` is shown each header, and returns where its counters go, or null to pass them
/// over. Throws Halted.
void walk_bin(const Blocks& blocks, std::size_t bin, const Halt& halt,
              const std::function<const ByteSink*(const BlockHeader&)>& visit);

[[noreturn]] void throw_damaged_layer();
/// For counters that disagree with the residue carried beside them.
[[noreturn]] void throw_failed_check();

/// A block in a copy of its bin.
class PackedBlock {
public:
    explicit PackedBlock(const std::byte* start) : start_(start) {}

    [[nodiscard]] BlockHeader header() const {
        BlockHeader header;
        std::memcpy(&header, start_, sizeof header);
        return header;
    }
    [[nodiscard]] std::span<const std::byte> counters() const {
        return {start_ + sizeof(BlockHeader), header().bytes()};
    }

private:
    const std::byte* start_;
};

/// Removes the first block from a copy of a bin.
[[nodiscard]] inline PackedBlock take_block(std::span<const std::byte>& bytes) {
    const PackedBlock block(bytes.data());
    if (bytes.size() < sizeof(BlockHeader)) throw_damaged_layer();
    const Bytes size = sizeof(BlockHeader) + block.header().bytes();
    if (size > bytes.size()) throw_damaged_layer();
    bytes = bytes.subspan(size);
    return block;
}

}  // namespace ktour
