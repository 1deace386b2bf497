#include "sweep/halves/fitting.hpp"

#include "sweep/halves/base.hpp"
#include "sweep/halves/block_join.hpp"

namespace ktour {
namespace {

/// A chunk may take this much of the budget before narrower legs are tried.
constexpr double chunk_of_budget = 0.4;
/// The slots that those may touch. Below the last, the plan grows faster than the chunks shrink.
constexpr std::array narrower_legs{11, 8, 6};
/// The plans may take this much of it, and seldom take more than so many bytes for each profile of
/// the largest layer.
constexpr double plans_of_budget = 0.125;
constexpr double plan_bytes_per_profile = 64;
constexpr double usual_counter_bytes = 4;

}  // namespace

SweepBudget budget_for_halves(const Cut& cut, const Slicing& slicing, const SweepLimits& limits) {
    const RoughCost peak = cut.peak();
    const auto memory = static_cast<double>(limits.memory);
    const double layer = usual_counter_bytes * peak.peak_counters;
    const auto joiners =
        static_cast<double>(limits.threads * BlockJoiner::bytes_for(cut.most_ends()));
    const double plans = plan_bytes_per_profile * peak.peak_profiles;
    SweepBudget budget = divide_budget(
        {.largest_layer = layer,
         .largest_chunk = std::min(layer, chunk_of_budget * memory),
         .plan = std::min(plans, plans_of_budget * memory) + std::min(joiners, memory / 2)},
        limits);
    // Beside a sweep's two layers there are both halves of a join, and the bases.
    std::size_t shelves = 0;
    for (const Side side : cut.sides_with_a_base())
        shelves += Base::shelves_for(slicing.base_slots(side));
    hold_more_layers(budget, 4, shelves);
    return budget;
}

// The join holds four blocks in whole words, beside two stored ones.
double least_workspace(const Cut& cut) {
    constexpr double bytes_per_counter = 4 * sizeof(std::uint64_t) + 2 * usual_counter_bytes;
    return bytes_per_counter * static_cast<double>(pairings[cut.most_ends()]);
}

FittedPlan::FittedPlan(const SweepOrder& order, const LegRange& range, const PlanOptions& options,
                       const SweepBudget& budget, Arena& arena, const Halt& halt)
    : touched_(range.touched) {
    for (;;) {
        Legs legs = cut_into_legs(order, {range.first, range.last, touched_}, halt);
        entry_ = legs.entry;
        PlanOptions entered = options;
        for (Profile& profile : entered.first_profiles) profile = entering(profile);
        plan_.reset();
        plan_ = std::make_unique<SweepPlan>(std::move(legs), std::move(entered), arena, halt);
        const auto* const next = std::ranges::upper_bound(narrower_legs, touched_, std::greater());
        const double room = chunk_of_budget * static_cast<double>(budget.usable);
        if (next == narrower_legs.end() || plan_->size().largest_chunk <= room) return;
        touched_ = *next;
    }
}

}  // namespace ktour
