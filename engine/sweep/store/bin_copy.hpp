// A bin as a worker has it in hand: a copy of its small blocks, and its large ones where they lie.
#pragma once

#include "sweep/store/layer.hpp"
#include "sweep/store/workspace.hpp"

namespace ktour {

/// It lasts as long as the copy, and the bin.
class PackedBlock {
public:
    explicit PackedBlock(const std::byte* copy) : start_(copy) {}
    explicit PackedBlock(const LargeBlock& large)
        : start_(reinterpret_cast<const std::byte*>(&large.header)), large_(&large) {}

    [[nodiscard]] BlockHeader header() const {
        BlockHeader header;
        std::memcpy(&header, start_, sizeof header);
        return header;
    }
    /// Null for a small block.
    [[nodiscard]] const LargeBlock* large() const { return large_; }
    /// Of a small block.
    [[nodiscard]] const std::byte* counters() const { return start_ + sizeof(BlockHeader); }

private:
    const std::byte* start_;
    const LargeBlock* large_ = nullptr;
};

class BinCopy {
public:
    [[nodiscard]] static Bytes room_for(const Bin& bin) {
        return aligned(bin.small_bytes() + word_slack);
    }

    /// The buffer must outlast the copy. Throws Halted, and Error if the bin is damaged.
    BinCopy(const Layer& layer, std::size_t bin, std::byte* buffer, Runtime& runtime);

    template <class Visit>
    void for_each(const Visit& visit) const {
        for (std::span<const std::byte> rest = small_; !rest.empty();) {
            const PackedBlock block(rest.data());
            if (rest.size() < sizeof(BlockHeader)) throw_damaged_layer();
            const Bytes size = sizeof(BlockHeader) + block.header().bytes();
            if (size > rest.size()) throw_damaged_layer();
            rest = rest.subspan(size);
            visit(block);
        }
        for (const LargeBlock* const block : large_) visit(PackedBlock(*block));
    }

private:
    std::span<const std::byte> small_;
    std::vector<const LargeBlock*> large_;
};

}  // namespace ktour
