// Short counts that time this machine, for estimates. They throw Halted if the run is halted.
#pragma once

#include "count/run.hpp"

namespace ktour {

/// Counts for up to `limit`, with the run's threads and budget.
[[nodiscard]] Report trial(Run& run, const Problem& problem, Method method, Seconds limit,
                           Observer* observer = nullptr);

/// How much faster the forecast's threads are than the run's, for work that can keep `busy` of them
/// busy.
[[nodiscard]] double forecast_speed_up(const Run& run, double busy);

/// The time that the forecast's threads take for one unit of SweepSize::work.
[[nodiscard]] Seconds time_per_unit_of_sweep(Run& run, double busy);

}  // namespace ktour
