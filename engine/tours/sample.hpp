// Uniformly random tours.
#pragma once

#include "ktour/tours.hpp"
#include "problem/instance.hpp"
#include "tours/listing.hpp"

namespace ktour {

/// As `sample_tours`, as a part of a run. The report gets the count if that was needed. Throws
/// Halted, also when `visit` says to stop.
void sample_within(Run& run, const Problem& problem, const Instance& instance, std::uint64_t tours,
                   std::uint64_t seed, const TourVisitor& visit, Uniformity uniformity,
                   Report& report);

}  // namespace ktour
