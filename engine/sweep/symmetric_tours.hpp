// The tours that a symmetry takes to themselves, as cycles of the board folded by that symmetry.
// Burnside's lemma turns their numbers into the number of distinct tours.
#pragma once

#include <vector>

#include "sweep/cycle_graph.hpp"

namespace ktour {

/// Graphs whose cycles together are the undirected tours that `symmetry` keeps, one for one.
/// `symmetry` is not the identity, and the instance has no ends or clues.
[[nodiscard]] std::vector<CycleGraph> symmetric_tour_graphs(const Instance& instance,
                                                            const Symmetry& symmetry);

}  // namespace ktour
