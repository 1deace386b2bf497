#include <cmath>

#include "estimate/estimator.hpp"
#include "ktour/system.hpp"
#include "methods/sweeping.hpp"

namespace ktour {

SweepEstimate estimate_sweep(const Estimator& estimator, const Instance& term) {
    Runtime& runtime = estimator.setting.runtime;
    const Machine& machine = estimator.machine;
    const Grant grant = grant_for_orders(*term.graph, runtime.memory);
    const CycleGraph graph = tour_graph(term);
    const SweepOrder order = choose_order(graph, *term.graph, runtime);
    const RoughCost& cost = order.cost;
    SweepEstimate result{.frontier = cost.frontier, .budget = static_cast<double>(machine.memory)};
    RouteSize size = rough_size(cost);
    const Stopwatch planning;
    if (!obvious_cycles(graph) && estimator.makes_routes(cost)) {
        const auto sizing = [&](int touched) {
            return make_route({order, {first_layer()}, order.taken}, touched, runtime,
                              {.sources = {}, .to_run = false});
        };
        const std::unique_ptr<Route> route = fit_route(sizing, machine);
        result.planned = route->is_whole();
        if (result.planned) size = route->size();
        if (!result.planned && machine.memory <= runtime.memory.budget())
            result.refusal = shortfall(*route, machine);
    }
    if (is_beyond_any_machine(cost)) result.refusal = shortfall(cost, machine);
    result.counters = estimator.terms * size.counters;
    if (!std::isfinite(size.work)) return result;
    result.needs = needs_of(size, machine);
    if (!result.refusal) result.refusal = shortfall(result.needs, machine);
    result.time = planning.elapsed();

    // What spills is written and read in each leg where the layer is near its largest.
    const double large_legs = size.counters / std::max(1.0, cost.peak_counters) / (most_steps - 1);
    result.time += size.work * estimator.time_per_unit_of_sweep(size.work / size.chain) +
                   Seconds(2 * result.needs.scratch * large_legs / disk_bytes_per_second);
    result.time *= estimator.terms;
    return result;
}

}  // namespace ktour
