#include "methods/search_forecast.hpp"

#include <cmath>

namespace ktour {
namespace {

/// An ending is like a counter of a sweep that takes the squares in the search's order, but the
/// search meets only some of those. This fits eleven rectangles of 42 to 64 squares within a factor
/// of two.
Seconds time_with_every_ending(const Instance& instance, double tries) {
    SquareOrder squares;
    for (SquareId square = 0; square < instance.graph->size(); ++square)
        squares.push_back({square, square, square + 1});
    const double counters =
        make_order(tour_graph(instance), *instance.graph, squares, Halt()).cost.counters;
    return std::pow(counters, 0.64) * std::pow(tries, 0.2) * Nanoseconds(250);
}

}  // namespace

Forecast forecast_search(const Instance& instance, const SampledTree& tree,
                         const Setting& setting) {
    // A thread needs so much work to be worth waking.
    constexpr Seconds least_share = std::chrono::milliseconds(1);
    // The table of endings grows at this rate. With a part of the room that it wants, the search
    // takes longer by that part to this power.
    constexpr double bytes_per_second = 115 << 20;
    constexpr double power_of_crowding = -0.35;
    const TreeSample& sample = tree.sample;
    const Machine& machine = setting.machine;
    const auto budget = static_cast<double>(machine.memory);
    Seconds work = rough_search_time(instance, sample, false, {});
    double table = 0;
    if (tree.shares_endings) {
        const Seconds least = time_with_every_ending(instance, sample.tries);
        table = std::min(work, least).count() * bytes_per_second;
        work = std::min(work,
                        least * std::pow(std::min(1.0, budget / (table + 1)), power_of_crowding));
    }
    work /= setting.options.shard.count;
    Forecast forecast;
    forecast.cost = shared_out(work, work / least_share, machine);
    forecast.is_lower_bound = !sample.exact && sample.tours == 0;
    forecast.needs.memory = std::min(budget, in_use_with(table, machine.threads));
    return forecast;
}

}  // namespace ktour
