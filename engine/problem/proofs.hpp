// Counts that follow from a short argument, with no search.
#pragma once

#include <optional>

#include "ktour/boards.hpp"
#include "ktour/events.hpp"
#include "problem/instance.hpp"

namespace ktour {

/// A proof that there is no tour, or exactly one on a board of one square; nothing if none is
/// known.
[[nodiscard]] std::optional<Proof> prove(const Problem& problem, const Instance& instance);

/// For a problem like this one on a board of that size, with no holes. It never looks at the
/// squares, and so proves less.
[[nodiscard]] std::optional<Proof> prove_by_size(const Problem& like, BoardSize size);

[[nodiscard]] bool is_flat_knight(const Problem& problem);

}  // namespace ktour
