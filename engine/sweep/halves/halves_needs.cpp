#include "sweep/halves/halves_needs.hpp"

#include <fmt/format.h>

#include "sweep/halves/meeting.hpp"
#include "sweep/kernel/pairings.hpp"
#include "sweep/store/workspace.hpp"

namespace ktour {
namespace {

/// Routes may take this much of the budget, and seldom take more than so many bytes for each
/// profile of the largest layer.
constexpr double routes_of_budget = 0.125;
constexpr double route_bytes_per_profile = 64;
constexpr double usual_counter_bytes = 4;

}  // namespace

RouteSize size_of_halves(const Cut& cut, const Machine& machine) {
    const RoughCost peak = cut.peak();
    const auto memory = static_cast<double>(machine.memory);
    const double layer = usual_counter_bytes * peak.peak_counters;
    return {
        .largest_layer = layer,
        .largest_chunk = std::min(layer, Workspace::share * memory),
        .route = std::min(route_bytes_per_profile * peak.peak_profiles, routes_of_budget * memory)};
}

Refusal shortfall(const Cut& cut, const Machine& machine) {
    if (is_beyond_any_machine(cut.peak())) return shortfall(cut.peak(), machine);
    // A step needs two blocks too, of words that are seldom longer.
    const auto join = static_cast<double>(Meeting::least_room(std::max(2, cut.most_ends())));
    const double least = needs_of({.least_chunk = join}, machine).least_memory;
    const auto memory = static_cast<double>(machine.memory);
    if (least > memory) {
        return fmt::format("the halves need at least {} of memory, and the budget is {}",
                           size_text(least), size_text(memory));
    }
    // Early layers are sparse, and later ones have longer counters.
    constexpr double least_bytes_per_counter = 0.2;
    const double base = least_bytes_per_counter * cut.peak().peak_counters;
    return shortfall(SweepNeeds{.memory = memory, .scratch = std::max(0.0, base - memory)},
                     machine);
}

}  // namespace ktour
