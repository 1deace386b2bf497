// A chunk that is too much for one worker, or for the memory, crosses its leg a stage at a time.
//
// The blocks of a stage do not depend on each other, so idle workers take some of them. Two stages
// are held at once, at the two ends of the workspace. If they do not fit, the blocks with the most
// ends are parked: packed into the store, which may spill them, and unpacked for each edit that
// reads them. So any chunk crosses in the room of two blocks.
#pragma once

#include "sweep/pass/chunk_task.hpp"

namespace ktour {

/// The workspaces in which a chunk crosses so.
struct DividedRoom {
    Bytes least = 0;
    /// In this it parks nothing.
    Bytes full = 0;
};

[[nodiscard]] DividedRoom divided_room(const LiveLeg& leg, const ChunkLoad& load,
                                       CounterFormat format);

/// Throws Halted.
void cross_divided(const ChunkTask& task);

}  // namespace ktour
