#include "halves/fitting.hpp"

#include "halves/base.hpp"
#include "halves/block_join.hpp"

namespace ktour {
namespace {

/// A chunk may take this much of the budget before shorter legs are tried. Legs of two steps are
/// nearly as fast as longer ones, and so are taken sooner; single steps are not.
constexpr double chunk_of_budget = 0.4;
constexpr double long_legs_chunk_of_budget = 0.2;
/// The plans may take this much of it, and seldom take more than so many bytes for each profile of
/// the largest layer.
constexpr double plans_of_budget = 0.125;
constexpr double plan_bytes_per_profile = 64;
constexpr double usual_counter_bytes = 4;
/// More bins would leave too many pages half full, with five layers in the store.
constexpr std::size_t most_bins = 512;

}  // namespace

SweepBudget budget_for_halves(const Cut& cut, const Slicing& slicing, const SweepLimits& limits) {
    const RoughCost peak = cut.peak();
    const auto memory = static_cast<double>(limits.memory);
    const double layer = usual_counter_bytes * peak.peak_counters;
    const auto joiners = static_cast<double>(
        limits.threads * BlockJoiner::bytes_for(static_cast<int>(cut.vertices.size())));
    const double plans = plan_bytes_per_profile * peak.peak_profiles;
    SweepBudget budget = divide_budget(
        {.largest_layer = layer,
         .largest_chunk = std::min(layer, chunk_of_budget * memory),
         .plan = std::min(plans, plans_of_budget * memory) + std::min(joiners, memory / 2)},
        limits);
    // Beside a sweep's two layers there are the bases and both halves of a join. All their
    // half-full pages may waste no more than those two layers' would.
    const Bytes waste = budget.all_bins * budget.page_size;
    budget.bins = std::min(budget.bins, most_bins);
    budget.all_bins = 4 * budget.bins;
    for (const Side side : cut.sides_with_a_base())
        budget.all_bins += Base::shelves_for(slicing.base_slots(side));
    constexpr Bytes least_page = 256;
    constexpr Bytes largest_page = 256 << 10;
    budget.page_size =
        std::bit_floor(std::clamp(waste / budget.all_bins, least_page, largest_page));
    budget.most_stored = budget.usable;
    return budget;
}

// The join holds four blocks in whole words, beside two stored ones.
double least_workspace(const Cut& cut) {
    constexpr double bytes_per_counter = 4 * sizeof(std::uint64_t) + 2 * usual_counter_bytes;
    return bytes_per_counter * static_cast<double>(pairings[cut.vertices.size() / 2 * 2]);
}

FittedPlan::FittedPlan(const SweepOrder& order, LegRange range, const PlanOptions& options,
                       const SweepBudget& budget, Arena& arena, const Halt& halt)
    : steps_(range.steps) {
    for (;; steps_ = steps_ > 2 ? 2 : 1) {
        Legs legs = cut_into_legs(order, {range.first, range.last, steps_}, halt);
        entry_ = legs.entry;
        PlanOptions entered = options;
        for (Profile& profile : entered.first_profiles) profile = entering(profile);
        plan_.reset();
        plan_ = std::make_unique<SweepPlan>(std::move(legs), std::move(entered), arena, halt);
        const double share = steps_ > 2 ? long_legs_chunk_of_budget : chunk_of_budget;
        const double room = share * static_cast<double>(budget.usable);
        if (steps_ == 1 || plan_->size().largest_chunk <= room) return;
    }
}

}  // namespace ktour
