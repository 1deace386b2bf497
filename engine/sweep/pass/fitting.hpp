// From what a pass is to do, to a route that fits the memory budget.
#pragma once

#include "sweep/pass/source.hpp"
#include "sweep/store/needs.hpp"

namespace ktour {

/// What a pass is to do: take its sources through an order, up to a turn.
struct Course {
    const SweepOrder& order;
    /// One at least.
    std::vector<Source> sources;
    int last = 0;
    /// As in RouteOptions.
    std::map<int, Filter> filters{};
    /// More turns at which a leg must end.
    std::vector<int> stops{};
};

/// In legs that touch at most so many slots. It adds the course to `options`. Throws Halted.
[[nodiscard]] std::unique_ptr<Route> make_route(const Course& course, int touched, Runtime& runtime,
                                                RouteOptions options = {});

/// The same, but it throws OutOfReach if there is no room for it.
[[nodiscard]] std::unique_ptr<Route> whole_route(const Course& course, int touched,
                                                 Runtime& runtime, RouteOptions options = {});

/// For a pass that has no forecast: the route with the widest legs that fit the budget, or else
/// with those that need the least memory. It is the last that `make` made, and may not be whole.
[[nodiscard]] std::unique_ptr<Route> fit_route(
    const std::function<std::unique_ptr<Route>(int touched)>& make, const Machine& machine);

/// Nothing if the route is whole, and the memory and the scratch space will do for its pass.
[[nodiscard]] Refusal shortfall(const Route& route, const Machine& machine);

}  // namespace ktour
