// What a count by halves will take. Each half is surveyed once, and a slice has such a part of each
// layer as its pattern has of the mixes.
#pragma once

#include "sweep/forecast/pass_forecast.hpp"
#include "sweep/halves/slices.hpp"

namespace ktour {

/// Work runs side by side while it needs no more than this part of the budget. The rest is for the
/// base and the workspace.
inline constexpr double room_for_slices = 0.3;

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
