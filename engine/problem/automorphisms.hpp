// The symmetries of a graph that has no geometry, found by nauty.
#pragma once

#include "problem/move_graph.hpp"

namespace ktour {

/// All of them, the identity first. Throws Error if they are too many to hold.
[[nodiscard]] std::vector<Symmetry> automorphisms(SquareId vertices,
                                                  const std::vector<Link>& edges);

}  // namespace ktour
