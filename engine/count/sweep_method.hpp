// What the methods that sweep have in common.
#pragma once

#include "count/run.hpp"
#include "sweep/pass/pass.hpp"

namespace ktour {

/// For forecasts: one counter's step on one thread, and the speed of a sweep that spills.
inline constexpr Seconds time_per_counter = std::chrono::nanoseconds(2);
inline constexpr double disk_bytes_per_second = 400e6;

[[nodiscard]] SweepLimits sweep_limits(const Run& run);

void announce_sweep(Run& run, const SweepPlan& plan, const SweepBudget& budget,
                    const SweepLimits& limits);
void warn_of_tmpfs(Run& run, const SweepLimits& limits);

[[nodiscard]] Json to_json(const SweepState& state);
[[nodiscard]] SweepState sweep_state_from(const Json& json);
/// The blocks in the run's checkpoint. It throws Halted.
[[nodiscard]] Sweep::Source payload_of(Run& run);

}  // namespace ktour
