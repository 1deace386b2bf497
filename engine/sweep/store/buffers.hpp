// How the workers share the workspace in which they unpack a leg's bins.
//
// The largest bin needs several times the room of most. So one worker gets a buffer big enough for
// it, the others get smaller ones, and each takes the largest bin left that fits its own. If even
// those buffers do not fit, the leg is crossed in rounds: fewer workers at first, for the large
// bins.
#pragma once

#include <span>
#include <vector>

#include "runtime/machine.hpp"

namespace ktour {

/// All spans of these are in descending order of room.
struct BinNeeds {
    Bytes room = 0;
    double work = 0;
};

/// The first `bins` bins, and the size of a buffer for each worker that takes part.
struct Round {
    std::size_t bins = 0;
    std::vector<Bytes> buffers;

    [[nodiscard]] Bytes room() const;
};

/// All the bins, on buffers just large enough to keep every thread busy.
[[nodiscard]] Round single_round(std::span<const BinNeeds> bins, int threads);

/// The whole round if it fits `room`, which must hold the first bin. Otherwise as many of the first
/// bin's buffers as fit, until the bins are small enough for twice as many.
[[nodiscard]] Round next_round(std::span<const BinNeeds> bins, int threads, Bytes room);

}  // namespace ktour
