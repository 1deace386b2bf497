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

/// Why there is no tour: by a proof, or because two clues lie too far apart. A count does not use
/// the latter, as its proofs decide how stored work is divided.
[[nodiscard]] std::optional<std::string> impossible_at_a_glance(const Problem& problem);

/// For a problem like this one on a board of that size, with no holes. It never looks at the
/// squares, and so proves less.
[[nodiscard]] std::optional<Proof> prove_by_size(const Problem& like, BoardSize size);

[[nodiscard]] bool is_flat_knight(const Problem& problem);

}  // namespace ktour
