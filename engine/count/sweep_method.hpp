// What the methods that sweep have in common.
#pragma once

#include "count/run.hpp"
#include "sweep/budget.hpp"

namespace ktour {

/// For forecasts of a sweep that spills.
inline constexpr double disk_bytes_per_second = 400e6;

/// The graph that a sweep counts for a term.
[[nodiscard]] CycleGraph cycle_graph_of(const Term& term);

[[nodiscard]] SweepLimits sweep_limits(const Run& run);

/// Tells the observer of a sweep's size, and warns of scratch space that is really memory.
void announce_sweep(Run& run, std::size_t legs, const SweepSize& size, const SweepNeeds& needs,
                    const SweepLimits& limits);

}  // namespace ktour
