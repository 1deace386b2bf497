// The number of tours, from random samples.
#pragma once

#include "ktour/estimate.hpp"
#include "loop/run.hpp"
#include "sampling/ladder.hpp"

namespace ktour {

/// Fills in the estimate's `count`, or its `proof` if nothing is left to chance. It stops with what
/// it has after `patience`, if that is given. Throws Halted once it has filled in what it can.
void sample_count(Run& run, const Problem& problem, const Instance& instance, sampling::Goal goal,
                  std::optional<Seconds> patience, Estimate& result);

}  // namespace ktour
