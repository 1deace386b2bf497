// What a count by halves needs, before it is made.
#pragma once

#include "count/run.hpp"
#include "sweep/halves/slices.hpp"
#include "sweep/store/budget.hpp"

namespace ktour {

/// Throws OutOfReach, saying what is needed, if the rough sizes plainly do not fit.
void check_halves(const Cut& cut, const Slicing& slicing, const SweepLimits& limits);

/// For so many terms like this one. Throws Halted.
[[nodiscard]] HalvesEstimate estimate_halves(Run& run, const Cut& cut, const Slicing& slicing,
                                             double terms, Effort effort);

}  // namespace ktour
