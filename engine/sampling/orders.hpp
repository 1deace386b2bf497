// Orders in which particles may cross a graph.
//
// A sweep wants a narrow frontier. Particles do not mind a wide one, but die where what is left of
// the graph is thin, as the last two rows of a board are. These orders keep that part compact.
#pragma once

#include <array>

#include "problem/free_graph.hpp"

namespace ktour::sampling {

/// Each has all vertices but the hub. Which is better depends on the graph. Throws Halted.
[[nodiscard]] std::array<std::vector<Vertex>, 2> orders_for(const FreeGraph& graph,
                                                            const Halt& halt);

}  // namespace ktour::sampling
