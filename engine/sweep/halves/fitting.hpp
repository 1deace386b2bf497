// Fitting the sweeps of a count by halves into the memory budget.
#pragma once

#include <memory>

#include "sweep/halves/slices.hpp"
#include "sweep/store/memory.hpp"

namespace ktour {

/// One budget for all of them and for the layers that rest between them, from the rough costs.
[[nodiscard]] SweepBudget budget_for_halves(const Cut& cut, const Slicing& slicing,
                                            const SweepLimits& limits);

/// The workspace that the largest block at the cut needs, however short the legs are.
[[nodiscard]] double least_workspace(const Cut& cut);

/// Plans the turns of a range in the widest legs, up to `range.touched`, whose chunks fit.
class FittedPlan {
public:
    /// `options.first_profiles` are in the order of `frontier_after`. Throws Halted.
    FittedPlan(const SweepOrder& order, const LegRange& range, const PlanOptions& options,
               const SweepBudget& budget, Arena& arena, const Halt& halt);

    [[nodiscard]] const SweepPlan& plan() const { return *plan_; }
    [[nodiscard]] int touched() const { return touched_; }
    /// A profile of the layer before the range, in the first leg's slots.
    [[nodiscard]] Profile entering(Profile profile) const { return profile.moved(entry_); }

private:
    int touched_;
    SlotMap entry_{};
    std::unique_ptr<SweepPlan> plan_;
};

}  // namespace ktour
