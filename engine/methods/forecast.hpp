// What a count will take, by any method. The choice of a method, `estimate`, the lines that open a
// count's log and its ETA all rest on this.
#pragma once

#include "ktour/text.hpp"
#include "sweep/forecast/pass_forecast.hpp"

namespace ktour {

struct Forecast {
    Cost cost{};
    /// A sample that died out before any tour may have missed nearly all of a tree, as on strips.
    bool is_lower_bound = false;
    /// A search needs no least memory.
    SweepNeeds needs{};
    double largest_save = 0;
    /// Why it is beyond any machine, if it is. Nothing else is then known.
    Refusal obstacle{};

    Forecast() = default;
    explicit Forecast(const SweepForecast& sweep)
        : cost(sweep.cost), needs(sweep.needs), largest_save(sweep.size.largest_layer) {
        // A small budget is no larger than the program itself, and the reserve covers its margin.
        constexpr double within_reserve = 16 << 20;
        needs.least_memory =
            round_up_size(std::max(needs.least_memory / 2, needs.least_memory - within_reserve));
    }

    /// For work that comes after this.
    void add(const Forecast& other) {
        cost += other.cost;
        is_lower_bound = is_lower_bound || other.is_lower_bound;
        for (const auto figure : {&SweepNeeds::least_memory, &SweepNeeds::full_memory,
                                  &SweepNeeds::memory, &SweepNeeds::scratch})
            needs.*figure = std::max(needs.*figure, other.needs.*figure);
        largest_save = std::max(largest_save, other.largest_save);
        if (!obstacle) obstacle = other.obstacle;
    }
};

}  // namespace ktour
