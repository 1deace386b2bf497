#include "sweep/budget.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "run/units.hpp"
#include "sweep/store.hpp"

namespace ktour {
namespace {

constexpr double least_page = 256;
constexpr double least_bins = 4;

/// The program itself, its small tables and its threads' lists. Small budgets are for tests, and
/// could not hold the program at all.
double overhead(double memory, int threads) {
    constexpr double mebibyte = 1 << 20;
    return std::min(memory / 8, (28 + 2.0 * threads) * mebibyte + memory / 100);
}

}  // namespace

Bytes default_memory() { return available_memory() / 5 * 4; }

SweepBudget divide_budget(const SweepSize& size, const SweepLimits& limits) {
    const auto memory = static_cast<double>(limits.memory);
    const double usable = std::max(0.0, memory - overhead(memory, limits.threads) - size.plan);
    SweepBudget budget;
    budget.usable = static_cast<Bytes>(usable);

    // Half-empty pages, one for each bin of two layers, may waste a small part of the memory.
    const double for_tails = std::min(usable / 10, size.largest_layer / 4);
    const double wanted_bins =
        std::min(2048.0, std::max(size.largest_layer / (1 << 18), 32.0 * limits.threads));
    const double bins = std::max(least_bins, std::min(wanted_bins, for_tails / (8 * least_page)));
    budget.bins = static_cast<std::size_t>(bins);
    budget.page_size = std::bit_floor(
        static_cast<Bytes>(std::clamp(for_tails / (2 * bins), least_page, double{1 << 20})));
    const double tails = 2 * bins * static_cast<double>(budget.page_size);

    // A bin of many small chunks is copied whole into the workspace.
    const double bin = size.largest_chunk + 4 * size.largest_layer / wanted_bins;
    // While one layer turns into the next, the two together outgrow either by a little.
    const double layers = 1.15 * size.largest_layer + tails;
    const double fixed = size.plan + overhead(std::min(memory, 8 * (layers + bin)), limits.threads);
    // Benches fall in size about as one over their number. More is taken only from spare memory.
    const double benches = bin * (1 + std::log(limits.threads));
    const double most_workspace = std::min(std::max(benches, usable - layers), usable * 2 / 5);
    budget.most_workspace = static_cast<Bytes>(most_workspace);
    const double workspace = std::max(bin, std::min(benches, most_workspace));
    SweepNeeds& needs = budget.needs;
    const double least = size.plan + bin / 0.9 + 2 * least_bins * least_page;
    needs.least_memory = round_up_size(least + overhead(least * 8 / 7, limits.threads));
    needs.full_memory = fixed + layers + benches;
    needs.memory = std::min(memory, fixed + layers + workspace);
    needs.scratch = std::max(0.0, layers - std::max(0.0, usable - workspace));
    return budget;
}

double scratch_space(const std::filesystem::path& folder) {
    const File probe = open_scratch(folder);
    std::error_code ignored;
    return static_cast<double>(std::filesystem::space(folder, ignored).available);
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
