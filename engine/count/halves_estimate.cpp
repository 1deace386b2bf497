#include "count/halves_estimate.hpp"

#include <fmt/format.h>

#include "count/sweep_method.hpp"
#include "count/trial.hpp"
#include "runtime/units.hpp"
#include "sweep/halves/fitting.hpp"
#include "sweep/kernel/pairings.hpp"

namespace ktour {
namespace {

/// The base's size against its rough number of counters. Early layers are sparse, and later ones
/// have longer counters.
constexpr double least_bytes_per_counter = 0.2;
/// A plan with more profiles in a layer takes more than a few seconds.
constexpr double quick_profiles = 2e7;

/// Sizes from the real plans.
struct Sizes {
    double base_work = 0;
    double base_bytes = 0;
    /// The work of each slice.
    std::vector<double> slice_work;
    /// The most that the sweeps of the bases, or of one slice, hold at once, and their largest
    /// chunk.
    double held = 0;
    double chunk = 0;
    /// As SweepSize::chain, over all the sweeps.
    double chain = 0;
};

double counters_of(const std::vector<Profile>& profiles) {
    double counters = 0;
    for (const Profile profile : profiles)
        counters += static_cast<double>(pairings[profile.ends()]);
    return counters;
}

/// Plans every sweep of the count, each from the profiles that the one before could leave.
Sizes plan_sizes(Run& run, const Cut& cut, const Slicing& slicing, const SweepBudget& budget) {
    Sizes sizes;
    const PlanOptions sizing{.memory = default_memory(), .to_run = false};
    const auto note = [&](const SweepPlan& plan, double resting) {
        sizes.held = std::max(sizes.held, resting + plan.size().largest_layer);
        sizes.chunk = std::max(sizes.chunk, plan.size().largest_chunk);
        sizes.chain += plan.size().chain;
    };
    std::array<std::vector<Profile>, 2> bases;
    std::array<double, 2> bits{};
    for (const Side side : cut.sides_with_a_base()) {
        const FittedPlan fitted(cut[side].order, {0, cut[side].base}, sizing, budget, run.arena,
                                run.halt());
        const auto half = static_cast<int>(side);
        bases[half] = fitted.plan().last_profiles();
        bits[half] = fitted.plan().size().last_bits;
        sizes.base_work += fitted.plan().size().work;
        note(fitted.plan(), sizes.base_bytes);
        sizes.base_bytes += counters_of(bases[half]) * counter_bytes(bits[half]);
    }
    sizes.held = std::max(sizes.held, sizes.base_bytes);
    const std::vector<Slice> slices = slicing.slices_of({});
    for (const Slice& slice : slices) {
        run.planned =
            static_cast<double>(sizes.slice_work.size()) / static_cast<double>(slices.size());
        double work = 0;
        double resting = 0;
        for (const Side side : {Side::lower, Side::upper}) {
            const Half& half = cut[side];
            const auto base = static_cast<int>(cut.base_of(side));
            PlanOptions options = sizing;
            options.first_profiles.clear();
            std::ranges::copy_if(bases[base], std::back_inserter(options.first_profiles),
                                 slicing.at_base({slice.pattern}, side));
            options.first_bits = bits[base];
            options.wanted = slicing.at_cut(slice.pattern, side);
            double counters = counters_of(options.first_profiles);
            double last_bits = bits[base];
            if (half.base < half.order.taken) {
                const FittedPlan fitted(half.order, {half.base, half.order.taken}, options, budget,
                                        run.arena, run.halt());
                note(fitted.plan(), resting);
                work += fitted.plan().size().work;
                counters = counters_of(fitted.plan().last_profiles());
                last_bits = fitted.plan().size().last_bits;
            }
            work += Cut::steps_per_join * counters;
            resting += counters * counter_bytes(last_bits);
        }
        sizes.held = std::max(sizes.held, resting);
        sizes.slice_work.push_back(work);
    }
    return sizes;
}

/// The work of the dearest of so many shards, without the base.
double slowest_shard(const Slicing& slicing, const std::vector<double>& slice_work, int shards) {
    const std::vector<Slice> all = slicing.slices_of({});
    double slowest = 0;
    for (int index = 1; index <= std::min<std::ptrdiff_t>(shards, std::ssize(all)); ++index) {
        double work = 0;
        for (const Slice& slice : slicing.slices_of({index, shards})) {
            work +=
                slice_work[std::ranges::find(all, slice.pattern, &Slice::pattern) - all.begin()];
        }
        slowest = std::max(slowest, work);
    }
    return slowest;
}

}  // namespace

void check_halves(const Cut& cut, const Slicing& slicing, const SweepLimits& limits) {
    if (too_large_to_plan(cut.peak())) check_rough_cost(cut.peak(), limits);
    const SweepBudget budget = budget_for_halves(cut, slicing, limits);
    const double lacking = least_workspace(cut) +
                           static_cast<double>(budget.all_bins * budget.page_size) -
                           static_cast<double>(budget.usable);
    // The plans and the pages grow with the budget, so more than what it lacks is asked for.
    constexpr double margin = 2;
    const auto memory = static_cast<double>(limits.memory);
    if (lacking > 0) {
        throw OutOfReach(fmt::format("the halves need at least {} of memory, and the budget is {}",
                                     size_text(round_up_size(memory + margin * lacking)),
                                     size_text(memory)));
    }
    const double base = least_bytes_per_counter * cut.peak().peak_counters;
    if (base > memory) check_needs({.memory = memory, .scratch = base - memory}, limits);
}

HalvesEstimate estimate_halves(Run& run, const Cut& cut, const Slicing& slicing, double terms,
                               Effort effort) {
    const SweepLimits limits = sweep_limits(run);
    const SweepBudget budget = budget_for_halves(cut, slicing, limits);
    HalvesEstimate result{.cut = static_cast<int>(cut.vertices.size()), .slices = slicing.slices()};
    try {
        check_halves(cut, slicing, limits);
    } catch (const OutOfReach& error) {
        result.refusal = error.what();
    }
    if (too_large_to_plan(cut.peak()) ||
        (effort == Effort::quick && cut.peak().peak_profiles > quick_profiles)) {
        return result;
    }
    Sizes sizes;
    const Stopwatch clock;
    run.plan([&] { sizes = plan_sizes(run, cut, slicing, budget); });
    const Seconds planning = clock.elapsed();
    result.planned = true;
    const double wanted = sizes.held + 2 * sizes.chunk;
    result.memory = std::min(wanted, static_cast<double>(limits.memory));
    result.scratch = wanted - result.memory;

    const double slices = slowest_shard(slicing, sizes.slice_work, 1);
    const double work = sizes.base_work + slices;
    const Seconds per_unit = terms * time_per_unit_of_sweep(run, work / std::max(1.0, sizes.chain));
    result.base_time = sizes.base_work * per_unit;
    result.time = terms * planning + work * per_unit +
                  Seconds(2 * terms * result.scratch / disk_bytes_per_second);
    result.slowest_shard =
        slowest_shard(slicing, sizes.slice_work, run.options.shard.count) * per_unit;
    return result;
}

}  // namespace ktour
