// What a count by halves will take. Each half is surveyed once, and a slice has such a part of each
// layer as its pattern has of the mixes.
#pragma once

#include "sweep/forecast/pass_forecast.hpp"
#include "sweep/halves/slices.hpp"

namespace ktour {

struct SliceForecast {
    /// Without the disk.
    Cost cost;
    /// Of that, the join's.
    double share_of_join = 0;
    /// The largest layer of each half together, and their routes.
    double layers = 0;
    double routes = 0;
};

struct HalvesForecast : SweepForecast {
    /// A part of the cost.
    Cost bases;
    double base_bytes = 0;
    std::map<Pattern, SliceForecast> slices;
};

/// Of the bases and these slices. `care` is as for a Survey. Throws Halted.
[[nodiscard]] HalvesForecast forecast_halves(const Cut& cut, const Slicing& slicing,
                                             std::span<const Slice> slices, const Machine& machine,
                                             double care, Runtime& runtime);

}  // namespace ktour
