// Telling problems apart, as checkpoints and shards must.
#pragma once

#include "ktour/text.hpp"

namespace ktour {

/// Whether two problems ask for the same count, however they put it.
[[nodiscard]] bool same_problem(const Problem& a, const Problem& b);

}  // namespace ktour
