// Taking the bins of a layer across one leg, a chunk at a time.
#pragma once

#include "sweep/pass/bin_index.hpp"
#include "sweep/pass/chunk_tables.hpp"

namespace ktour {

/// The counters in which blocks of so many bits cross a leg, if so many may have one profile.
[[nodiscard]] CounterFormat format_for(std::uint64_t bits, int copies, const LiveLeg& leg);

/// What all workers share for one leg.
struct Crossing {
    /// What each of them reuses from bin to bin.
    struct Tables {
        BinIndex index;
        ChunkTables chunk;
    };

    const LiveLeg& leg;
    Layer& before;
    Layer& after;
    /// Where a halt puts what is halfway across. If this is null, a halt ruins the layers.
    Layer* midway;
    /// Whether `before` stays as it is, or is emptied.
    bool keeps;
    /// Whether some of its blocks may lead nowhere.
    bool leaves_blocks;
    const Halt& halt;

    /// The buffer that a bin needs; 0 for an empty one.
    [[nodiscard]] Bytes room_for(std::size_t bin) const;
    /// False if it is halted first. The chunks that have not begun are then back in their bin.
    [[nodiscard]] bool cross(std::size_t bin, Tables& tables, std::byte* buffer) const;
};

}  // namespace ktour
