// What a forecast means for the user: whether the count fits, and the lines that open its log.
#pragma once

#include "methods/method.hpp"

namespace ktour {

/// Why a count cannot begin on a machine, if it cannot. One that goes on from a checkpoint may be
/// past its largest layer, and is not refused for want of a disk.
enum class Start { afresh, resumed };
[[nodiscard]] Refusal refusal_of(const Forecast& forecast, const Machine& machine,
                                 Start start = Start::afresh);

/// Says how long the rest of a count will take and what it needs, and warns of a disk that may be
/// too small.
void announce_forecast(const Forecast& forecast, Seconds left, Start start, const Setting& setting);

}  // namespace ktour
