// The number of tours, from samples of the search tree.
#pragma once

#include "ktour/estimate.hpp"
#include "methods/method.hpp"

namespace ktour {

/// It takes about a second. `term` is the first of `whole`. Throws Halted.
[[nodiscard]] SampledCount sample_count(const Setting& setting, const Instance& whole,
                                        const Instance& term);

}  // namespace ktour
