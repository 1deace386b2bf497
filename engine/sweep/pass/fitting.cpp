#include "sweep/pass/fitting.hpp"

#include "ktour/text.hpp"

namespace ktour {

std::unique_ptr<Route> make_route(const Course& course, int touched, Runtime& runtime,
                                  RouteOptions options) {
    LegRange range{course.last, course.last, touched, course.stops};
    options.filters = course.filters;
    for (const Source& source : course.sources) {
        range.first = std::min(range.first, source.turn);
        range.stops.push_back(source.turn);
        const auto filter = course.filters.find(source.turn);
        options.sources.emplace(
            source.turn,
            profiles_of(source, filter == course.filters.end() ? nullptr : &filter->second,
                        runtime.halt));
    }
    for (const auto& [turn, filter] : course.filters) range.stops.push_back(turn);
    std::ranges::sort(range.stops);
    return std::make_unique<Route>(cut_into_legs(course.order, range, runtime.halt),
                                   std::move(options), runtime);
}

std::unique_ptr<Route> fit_route(const std::function<std::unique_ptr<Route>(int touched)>& make,
                                 const Machine& machine) {
    const auto memory = static_cast<double>(machine.memory);
    std::optional<double> least;
    std::unique_ptr<Route> route;
    int touched = widest_legs;
    for (int slots = touched;;) {
        // Two need not fit at once.
        route.reset();
        route = make(slots);
        const RouteSize size = route->size();
        const double needed = needs_of(size, machine).least_memory;
        if (least && (!route->is_whole() || needed > *least)) break;
        if (route->is_whole()) {
            touched = slots;
            least = needed;
            if (needed <= memory) return route;
        }
        const auto* const next = std::ranges::upper_bound(narrower_legs, slots, std::greater());
        if (next == narrower_legs.end()) return route;
        slots = *next;
    }
    route.reset();
    return make(touched);
}

std::unique_ptr<Route> whole_route(const Course& course, int touched, Runtime& runtime,
                                   RouteOptions options) {
    std::unique_ptr<Route> route = make_route(course, touched, runtime, std::move(options));
    if (!route->is_whole()) throw OutOfReach(*shortfall(*route, machine_of(runtime)));
    return route;
}

Refusal shortfall(const Route& route, const Machine& machine) {
    if (route.is_whole()) return shortfall(needs_of(route.size(), machine), machine);
    return "the sweep's tables alone need more memory than the budget of " +
           size_text(static_cast<double>(machine.memory)) +
           " leaves; `ktour estimate` tells what the whole sweep needs";
}

}  // namespace ktour
