// Uniformly random tours.
#pragma once

#include "count/run.hpp"

namespace ktour {

using TourVisitor = std::function<bool(Tour)>;

/// As `sample_tours`, within a run that has begun. Returns the count if it was needed. Throws
/// Halted.
std::optional<BigCount> draw_tours(Run& run, std::uint64_t tours, std::uint64_t seed,
                                   const TourVisitor& visit);

}  // namespace ktour
