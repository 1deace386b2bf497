// What a search will take, from a sample of its tree.
#pragma once

#include "methods/search_method.hpp"

namespace ktour {

/// Of this run's shard.
[[nodiscard]] Forecast forecast_search(const Instance& instance, const SampledTree& tree,
                                       const Setting& setting);

}  // namespace ktour
