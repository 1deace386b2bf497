// The blocks that both halves have for one profile of the cut: unpacked, added up and joined.
//
// The join is linear in each half. So long counters are taken a limb at a time, and in the least
// room the lower blocks are joined apart rather than added up. Two blocks of single words then do.
#pragma once

#include "sweep/halves/block_join.hpp"
#include "sweep/store/bin_copy.hpp"

namespace ktour {

/// Blocks of one half that have one profile, and so number their ends alike.
struct Party {
    std::vector<PackedBlock> blocks;
    /// The number of each end at the cut.
    EndNumbers numbers{};
};

struct Meeting {
    int ends = 0;
    Party upper;
    /// As they are, and mirrored. One may have no blocks.
    std::array<Party, 2> lower;

    /// The least buffer for blocks of so many ends, and the most that is of use.
    [[nodiscard]] static Bytes least_room(int ends);
    [[nodiscard]] static Bytes most_room(int ends);

    /// Throws Halted, and Error for a block whose counters disagree with its residue.
    void join(BlockJoiner& joiner, std::size_t account, std::span<std::byte> buffer,
              const Divider& divider) const;
};

}  // namespace ktour
