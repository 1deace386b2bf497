// What the estimates of all methods share. Their sizes come from the same routes and samples as a
// count's, and their speeds from a moment of work on this machine. All here throws Halted.
#pragma once

#include "ktour/estimate.hpp"
#include "methods/method.hpp"

namespace ktour {

struct Estimator {
    Setting& setting;
    /// The one that the estimate is for, which may have more threads and memory than this.
    Machine machine;
    Effort effort;
    /// How many terms there are like the one that is looked at.
    double terms;

    /// Whether making a real route is worth its time. One with more than 2e7 profiles in a layer
    /// takes more than a few seconds.
    [[nodiscard]] bool makes_routes(const RoughCost& cost) const {
        return !is_beyond_any_machine(cost) &&
               (effort == Effort::thorough || cost.peak_profiles < 2e7);
    }
    /// How much faster that machine's threads are than this run's, for work that can keep so many
    /// busy.
    [[nodiscard]] double speed_up(double busy) const;
    /// The time that they take for one unit of RouteSize::work.
    [[nodiscard]] Seconds time_per_unit_of_sweep(double busy) const;
    /// Counts the problem for up to `limit`, with the threads of this run and the memory that it
    /// has left.
    [[nodiscard]] Report trial(Method method, Seconds limit) const;
};

/// Fills in the sampled count and the search's part of an estimate. `term` is of `whole`.
void estimate_search(const Estimator& estimator, const Instance& whole, const Instance& term,
                     Estimate& result);

[[nodiscard]] SweepEstimate estimate_sweep(const Estimator& estimator, const Instance& term);

/// Nothing for a board with no room for two halves.
[[nodiscard]] std::optional<HalvesEstimate> estimate_halves(const Estimator& estimator,
                                                            const Instance& term);

}  // namespace ktour
