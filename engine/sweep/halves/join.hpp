// The join of two halves' last layers: the number of tours that they make together.
//
// A profile above meets the one below that gives every vertex of the cut its second move. Both are
// shelved under the same number, so each shelf is joined alone, and neither layer need fit in
// memory.
#pragma once

#include "sweep/halves/block_join.hpp"
#include "sweep/halves/cut.hpp"
#include "sweep/halves/shelves.hpp"

namespace ktour {

class Join {
public:
    /// It takes twice `shelves` bins.
    Join(const Cut& cut, SweepMemory& memory, std::size_t shelves, CpuPath cpu);

    /// Takes a block of a half's last layer. Any thread may call this.
    void add(Side side, const BlockHeader& header, std::span<const std::byte> counters);

    /// Joins all that was added, and empties the shelves. Throws Halted, and Error for a block
    /// whose counters disagree with its residue.
    [[nodiscard]] BigCount run(const Halt& halt);

private:
    /// A block under the profile that it has, or needs above it, in the cut's own slots.
    struct Entry {
        Profile profile;
        const SlotMap* map;
        PackedBlock block;
    };
    using Entries = std::vector<Entry>;

    [[nodiscard]] Shelves& shelves(Side side) { return side == Side::upper ? upper_ : lower_; }
    [[nodiscard]] Profile above(Side side, Profile profile, const SlotMap& map) const;
    [[nodiscard]] Entries entries_of(Side side, std::span<const std::byte> bytes) const;
    void join_shelf(std::size_t shelf, BlockJoiner& joiner, std::byte* buffer, const Halt& halt);

    SweepMemory& memory_;
    /// The slots of the cut, and where each half's slots go among them: as they are, and mirrored.
    Slots slots_ = 0;
    std::array<SlotMap, 2> plain_{};
    std::optional<std::array<SlotMap, 2>> mirrored_;
    Shelves upper_;
    Shelves lower_;
    std::vector<BlockJoiner> joiners_;
};

}  // namespace ktour
