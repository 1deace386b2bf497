// How a sweep divides its memory, and whether a count fits the memory and the disk at all.
#pragma once

#include <filesystem>

#include "ktour/estimate.hpp"
#include "runtime/scratch.hpp"
#include "sweep/route/route.hpp"

namespace ktour {

struct SweepLimits {
    Bytes memory = 0;
    std::filesystem::path scratch;
    int threads = 1;
};

struct SweepBudget {
    /// For the layers and the workspace together.
    Bytes usable = 0;
    /// What was left out of that for the plan.
    Bytes plan = 0;
    /// Beyond this the workspace would crowd out the layers, and grows only for a single bin.
    Bytes most_workspace = 0;
    Bytes page_size = 0;
    /// In each of the two layers in use.
    std::size_t bins = 0;
    /// In use at one time, in those layers and outside them.
    std::size_t all_bins = 0;
    /// The most that the store could possibly use. Address space may be limited too.
    Bytes most_stored = 0;
    SweepNeeds needs;
};

[[nodiscard]] SweepBudget divide_budget(const SweepSize& size, const SweepLimits& limits);

/// Makes room for so many layers at once, and so many bins beside theirs. All their half-full pages
/// may waste no more than those of two layers would.
void hold_more_layers(SweepBudget& budget, std::size_t layers, std::size_t other_bins = 0);

/// Throws OutOfReach, saying what is needed, unless the memory and the scratch space will do.
void check_needs(const SweepNeeds& needs, const SweepLimits& limits);

/// The same from a rough cost, before any planning. It refuses only what is plainly hopeless.
void check_rough_cost(const RoughCost& cost, const SweepLimits& limits);

/// Whether even the plan is beyond any machine that ktour could use.
[[nodiscard]] bool too_large_to_plan(const RoughCost& cost);

}  // namespace ktour
