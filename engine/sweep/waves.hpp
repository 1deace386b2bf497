// How the bins of a leg share the workspace.
//
// The largest bin needs several times the room of most, and fresh memory is slow to come by. So the
// workers get benches of falling size, and each takes the largest bin left that fits its own.
#pragma once

#include <span>
#include <vector>

#include "run/machine.hpp"

namespace ktour {

/// All spans of these are in descending order of room.
struct BinNeeds {
    Bytes room = 0;
    double work = 0;
};

/// The first `bins` bins, and a stretch of the workspace for each worker that takes part.
struct Wave {
    std::size_t bins = 0;
    std::vector<Bytes> benches;

    [[nodiscard]] Bytes room() const;
};

/// All the bins, on benches just large enough to keep every thread busy.
[[nodiscard]] Wave whole_wave(std::span<const BinNeeds> bins, int threads);

/// The whole wave if it fits `room`, which must hold the first bin. Otherwise as many of the first
/// bin's benches as fit, until the bins are small enough for twice as many.
[[nodiscard]] Wave next_wave(std::span<const BinNeeds> bins, int threads, Bytes room);

}  // namespace ktour
