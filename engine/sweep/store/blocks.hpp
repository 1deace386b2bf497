// The blocks of a layer, wherever they are kept: in the store or in a file.
#pragma once

#include "runtime/halt.hpp"
#include "sweep/store/store.hpp"

namespace ktour {

/// Some whole blocks of a bin: by default, all.
struct BinPart {
    std::size_t bin = 0;
    Bytes from = 0;
    std::optional<Bytes> end{};
};

/// They lie in bins, in no order, each after its header.
class Blocks {
public:
    virtual ~Blocks() = default;

    [[nodiscard]] virtual std::size_t bins() const = 0;
    [[nodiscard]] virtual Bytes bytes_in(std::size_t bin) const = 0;
    /// Hands over a bin's bytes in pieces. Any thread may call this.
    virtual void stream(std::size_t bin, const ByteSink& sink) const = 0;

    /// A bin in parts that workers can take side by side, where that is known without reading it.
    [[nodiscard]] virtual std::vector<BinPart> parts_of(std::size_t bin) const { return {{bin}}; }
    virtual void stream_part(const BinPart& part, const ByteSink& sink) const {
        stream(part.bin, sink);
    }

    [[nodiscard]] Bytes bytes() const;

    /// The most blocks that have one profile. A state's counter is the sum of theirs.
    int copies = 1;
    /// If bins are sorted by the degrees in these slots, then those degrees for each bin.
    Slots keyed = 0;
    std::vector<Profile> keys;
};

/// `visit` is shown each header, and returns where its counters go, or null to pass them
/// over. Throws Halted.
void walk_bin(const Blocks& blocks, const BinPart& part, const Halt& halt,
              const std::function<const ByteSink*(const BlockHeader&)>& visit);

[[noreturn]] void throw_damaged_layer();
/// For counters that disagree with the residue carried beside them.
[[noreturn]] void throw_failed_check();

}  // namespace ktour
