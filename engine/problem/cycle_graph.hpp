// The one thing that the sweep and the general search count: cycles through every vertex of a
// multigraph.
//
// An open tour is a cycle through a hub that is joined to every possible end. A given start, and
// the symmetric tours of `distinct`, need one thing more: edges marked odd, of which the cycle must
// use an odd number.
#pragma once

#include <optional>
#include <vector>

#include "problem/instance.hpp"

namespace ktour {

using Vertex = SquareId;

struct Edge {
    Vertex a;
    Vertex b;
    bool odd = false;
    /// The move that it stands for, with its images. An end of a path stands for none.
    std::optional<Link> move{};
    bool required = false;
};

struct CycleGraph {
    /// The vertex that each square belongs to. Squares come before the hub, which is `size`.
    std::vector<Vertex> vertex_of;
    Vertex size = 0;
    bool has_hub = false;
    /// An edge to the hub has it as `b`.
    std::vector<Edge> edges{};
    bool needs_odd = false;
    /// Whether the vertices are the squares themselves, so that the board's symmetries apply.
    bool is_board = false;
    /// The symmetries by which the board is folded, but for the identity.
    std::vector<Symmetry> folds{};

    [[nodiscard]] Vertex hub() const { return size; }
};

/// Its cycles are the instance's cycles or paths, one for one. It cannot rule out closable paths
/// unless an end is given.
[[nodiscard]] CycleGraph tour_graph(const Instance& instance);

/// Marks the edges that stand for required moves. If one of those has no edge, all edges go.
void mark_required(CycleGraph& graph, const std::vector<Link>& required);

/// An edge's place in CycleGraph::edges.
using EdgeId = int;

/// The tour that a cycle stands for, from either of its ends or from any square of a closed one.
[[nodiscard]] std::vector<SquareId> tour_of(const CycleGraph& graph, std::span<const EdgeId> cycle);

/// The number of cycles if it shows at a glance: none when a vertex lacks edges, and those of one
/// or two vertices, which the sweep cannot count.
[[nodiscard]] std::optional<unsigned> obvious_cycles(const CycleGraph& graph);

}  // namespace ktour
