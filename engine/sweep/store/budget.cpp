#include "sweep/store/budget.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "runtime/units.hpp"
#include "sweep/store/store.hpp"

namespace ktour {
namespace {

constexpr double mebibyte = 1 << 20;

// A layer is kept in bins, each filled a page at a time.
constexpr double least_page = 256;
constexpr double largest_page = mebibyte;
constexpr double least_bins = 4;
constexpr double most_bins_in_a_layer = 2048;
/// Enough that the threads finish a leg at about the same time.
constexpr double bins_per_thread = 32;
/// A smaller bin costs more to hand out than to count.
constexpr double usual_bin = mebibyte / 4;
/// Every bin has one page half full. Those may take this much of the budget, and of a layer.
constexpr double waste_of_budget = 0.1;
constexpr double waste_of_layer = 0.25;
/// The fullest bin, against the mean.
constexpr double fullest_bin = 4;
/// While one layer turns into the next, the two together outgrow either by a little.
constexpr double two_layers = 1.15;
/// Where the layers do not fit, the workers' buffers get no more than this of the budget.
constexpr double buffers_of_budget = 0.4;
/// Small budgets are for tests and could not hold the program at all, so it gets only this share.
constexpr double program_of_budget = 0.125;

/// The program itself, its small tables and its threads' lists.
double overhead(double memory, int threads) {
    constexpr double program = 28 * mebibyte;
    constexpr double per_thread = 2 * mebibyte;
    constexpr double lists_of_budget = 0.01;
    return std::min(program_of_budget * memory,
                    program + per_thread * threads + lists_of_budget * memory);
}

}  // namespace

SweepBudget divide_budget(const SweepSize& size, const SweepLimits& limits) {
    const auto memory = static_cast<double>(limits.memory);
    const double usable = std::max(0.0, memory - overhead(memory, limits.threads) - size.plan);
    SweepBudget budget;
    budget.usable = static_cast<Bytes>(usable);
    budget.plan = static_cast<Bytes>(std::min(size.plan, memory));

    const double waste = std::min(waste_of_budget * usable, waste_of_layer * size.largest_layer);
    const double wanted_bins =
        std::min(most_bins_in_a_layer,
                 std::max(size.largest_layer / usual_bin, bins_per_thread * limits.threads));
    // Two layers are in use, and pages of under four times the least size would be slow.
    const double bins = std::max(least_bins, std::min(wanted_bins, waste / (2 * 4 * least_page)));
    budget.bins = static_cast<std::size_t>(bins);
    budget.page_size = std::bit_floor(
        static_cast<Bytes>(std::clamp(waste / (2 * bins), least_page, largest_page)));
    const double layers =
        two_layers * size.largest_layer + 2 * bins * static_cast<double>(budget.page_size);

    // A worker copies a whole bin into its buffer, and then unpacks one chunk at a time.
    const double largest_buffer =
        size.largest_chunk + fullest_bin * size.largest_layer / wanted_bins;
    // The workers' buffers fall in size about as one over their number.
    const double buffers = largest_buffer * (1 + std::log(limits.threads));
    const double most_workspace =
        std::min(std::max(buffers, usable - layers), buffers_of_budget * usable);
    budget.most_workspace = static_cast<Bytes>(most_workspace);
    const double workspace = std::max(largest_buffer, std::min(buffers, most_workspace));

    const double fixed =
        size.plan +
        overhead(std::min(memory, (layers + largest_buffer) / program_of_budget), limits.threads);
    const double least =
        size.plan + largest_buffer / (1 - waste_of_budget) + 2 * least_bins * least_page;
    SweepNeeds& needs = budget.needs;
    needs.least_memory =
        round_up_size(least + overhead(least / (1 - program_of_budget), limits.threads));
    needs.full_memory = fixed + layers + buffers;
    needs.memory = std::min(memory, fixed + layers + workspace);
    needs.scratch = std::max(0.0, layers - std::max(0.0, usable - workspace));
    constexpr double margin = 4;
    budget.all_bins = 2 * budget.bins;
    budget.most_stored = static_cast<Bytes>(std::min(usable, margin * needs.full_memory));
    return budget;
}

void hold_more_layers(SweepBudget& budget, std::size_t layers, std::size_t other_bins) {
    constexpr std::size_t most_bins_each = 512;
    const Bytes waste = budget.all_bins * budget.page_size;
    budget.bins = std::min(budget.bins, most_bins_each);
    budget.all_bins = layers * budget.bins + other_bins;
    budget.page_size =
        std::bit_floor(std::clamp(waste / budget.all_bins, static_cast<Bytes>(least_page),
                                  static_cast<Bytes>(largest_page / 4)));
    budget.most_stored = budget.usable;
}

void check_needs(const SweepNeeds& needs, const SweepLimits& limits) {
    const auto memory = static_cast<double>(limits.memory);
    if (needs.least_memory > memory) {
        throw OutOfReach(fmt::format(
            "the sweep needs at least {} of memory ({} to do without scratch space), and the "
            "budget is {}",
            size_text(needs.least_memory), size_text(needs.full_memory), size_text(memory)));
    }
    if (needs.scratch == 0) return;
    const auto available = static_cast<double>(available_memory());
    if (is_in_memory(limits.scratch) && needs.memory + needs.scratch > available) {
        throw OutOfReach(fmt::format(
            "the sweep needs about {} of scratch space beside {} of memory, but '{}' is on a "
            "tmpfs, "
            "which is memory too, and only {} is available; give --scratch a folder on a disk",
            size_text(needs.scratch), size_text(needs.memory), limits.scratch.string(),
            size_text(available)));
    }
    if (const double space = scratch_space(limits.scratch); space < needs.scratch) {
        throw OutOfReach(fmt::format(
            "the sweep needs about {} of scratch space beside {} of memory, and '{}' has {} free",
            size_text(needs.scratch), size_text(memory), limits.scratch.string(),
            size_text(space)));
    }
}

bool too_large_to_plan(const RoughCost& cost) {
    constexpr double most_profiles = 4e9;
    return cost.frontier >= max_slots - 1 || cost.peak_profiles > most_profiles;
}

void check_rough_cost(const RoughCost& cost, const SweepLimits& limits) {
    if (!std::isfinite(cost.peak_counters)) {
        throw OutOfReach(fmt::format(
            "the sweep's frontier would be more than {} squares wide, and its layers would need "
            "more than 1e+20 bytes",
            max_slots));
    }
    constexpr double usual_width = 5;
    constexpr double margin = 3;
    const double layer = usual_width * cost.peak_counters;
    const auto memory = static_cast<double>(limits.memory);
    if (too_large_to_plan(cost) ||
        (layer > margin * memory && layer > margin * (memory + scratch_space(limits.scratch)))) {
        throw OutOfReach(fmt::format(
            "the sweep's frontier would be {} squares wide, and its largest layer would need "
            "roughly {} of memory and scratch space",
            cost.frontier, size_text(layer)));
    }
}

}  // namespace ktour
