// Nearly uniform tours of a board that no sweep can count.
//
// Each run of particles gives one tour, and an estimate of the count. Weighted by that estimate,
// its tour is exactly uniform. So a run is accepted in proportion to its estimate, up to a ceiling
// that first runs have set. Only the few runs above the ceiling get less than their due.
#pragma once

#include "tours/listing.hpp"
#include "tours/pools.hpp"

namespace ktour {

/// No pool may be tiny. False if it shows that there is no tour. Throws OutOfReach if the runs are
/// too uneven, and Halted, also when `visit` says to stop.
[[nodiscard]] bool draw_approximately(Run& run, const Pools& pools, std::uint64_t tours,
                                      std::uint64_t seed, const TourVisitor& visit);

}  // namespace ktour
