// What a pass will take of a machine's time, memory and disk, from its survey.
#pragma once

#include <functional>

#include "sweep/forecast/survey.hpp"
#include "sweep/store/needs.hpp"

namespace ktour {

/// At the speed of the cores in docs/performance.md.
struct Cost {
    /// Of all threads together.
    Seconds work{0};
    Seconds wall{0};

    Cost& operator+=(Cost other) { return *this = {work + other.work, wall + other.wall}; }
    friend Cost operator*(double factor, Cost cost) {
        return {factor * cost.work, factor * cost.wall};
    }
};

/// For work that can keep so many threads busy, on a machine with some.
[[nodiscard]] Cost shared_out(Seconds work, double busy, const Machine& machine);

struct PassForecast {
    /// Without the disk.
    Cost cost;
    /// With a route of the usual size.
    RouteSize size;
    /// The bytes of the layer before each leg, and of the last.
    std::vector<double> layers;
};

[[nodiscard]] PassForecast forecast_pass(std::span<const LegSize> legs, const Machine& machine);

/// Of writing and reading back what does not fit, of layers among which so much spills at the most.
[[nodiscard]] Cost cost_of_spilling(std::span<const double> layers, const SweepNeeds& needs,
                                    const Machine& machine);

/// As `needs_of`, but the least memory is enough for as large a route as the forecast may stand
/// for.
[[nodiscard]] SweepNeeds needs_with_margin(const RouteSize& size, const Machine& machine);

struct SweepForecast {
    Cost cost;
    RouteSize size;
    SweepNeeds needs;
    /// The legs that it is for, as in LegRange.
    int touched = widest_legs;
};

/// Of one pass from the first layer. Throws Halted.
[[nodiscard]] SweepForecast forecast_sweep(const Survey& survey, const Machine& machine);

/// Narrower legs have smaller tables and bins, but more live profiles to list, and pack their
/// layers more often. This gives the forecast for the widest that fit the budget, or else for those
/// that need the least memory.
template <class Forecaster>
[[nodiscard]] auto with_fitting_legs(const Machine& machine, const Forecaster& forecast_for) {
    auto best = forecast_for(widest_legs);
    for (const int touched : narrower_legs) {
        if (best.needs.least_memory <= static_cast<double>(machine.memory)) break;
        auto narrower = forecast_for(touched);
        if (narrower.needs.least_memory < best.needs.least_memory) best = std::move(narrower);
    }
    return best;
}

}  // namespace ktour
