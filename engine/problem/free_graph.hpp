// What is left to choose in a cycle graph, once the edges that every cycle has are laid.
//
// Those edges form paths. The inside of a path is done with, and its two ends are each other's
// mates. On a board of two colours the hub is two vertices, one for each end of the tour.
#pragma once

#include "problem/cycle_graph.hpp"

namespace ktour {

struct FreeEdge {
    Vertex a;
    Vertex b;
    bool odd;
    EdgeId id;

    [[nodiscard]] Vertex other(Vertex end) const { return a ^ b ^ end; }
};

struct FreeGraph {
    /// The vertices below this are no part of the hub.
    Vertex first_of_hub = 0;
    /// For each vertex: how many more edges it needs, the other end of its path (itself if it has
    /// no edge yet), and the places of its free edges.
    std::vector<int> needs{};
    std::vector<Vertex> mates{};
    std::vector<std::vector<int>> edges_at{};
    /// If there are none, the forced edges are the only cycle.
    std::vector<FreeEdge> edges{};
    std::vector<EdgeId> forced{};
    /// Whether a cycle has an odd number of odd edges among the free ones.
    bool needs_odd = false;

    [[nodiscard]] Vertex size() const { return static_cast<Vertex>(needs.size()); }
};

/// Nothing if it shows that there is no cycle. The graph must have no `obvious_cycles`.
[[nodiscard]] std::optional<FreeGraph> free_graph(const CycleGraph& graph);

/// About the memory of a board's cycle graph and its free graph.
[[nodiscard]] Bytes bytes_of_free_graph(const MoveGraph& moves);

}  // namespace ktour
