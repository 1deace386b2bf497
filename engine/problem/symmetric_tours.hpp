// The tours that a symmetry takes to themselves, as cycles of the board folded by that symmetry.
// Burnside's lemma turns their numbers into the number of distinct tours.
#pragma once

#include <vector>

#include "problem/cycle_graph.hpp"

namespace ktour {

/// Graphs whose cycles together are the undirected tours that `symmetry` keeps, one for one.
/// `symmetry` is a flip but not the identity. The instance is of cycles, or of open paths.
[[nodiscard]] std::vector<CycleGraph> symmetric_tour_graphs(const Instance& instance,
                                                            const Symmetry& symmetry);

/// The same for the tours that all of a group keep, which no one symmetry generates. `group` is
/// without the identity, and the instance is of cycles: no such group keeps a path.
[[nodiscard]] std::vector<CycleGraph> dihedral_tour_graphs(const Instance& instance,
                                                           const std::vector<Symmetry>& group);

}  // namespace ktour
