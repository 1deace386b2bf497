// Counts that follow from a short argument, with no search.
#pragma once

#include <optional>

#include "ktour/events.hpp"
#include "problem/instance.hpp"

namespace ktour {

/// A proof that there is no tour, or exactly one on a board of one square; nothing if none is
/// known.
[[nodiscard]] std::optional<Proof> prove(const Problem& problem, const Instance& instance);

}  // namespace ktour
