// A symmetry that keeps a tour either shifts it along itself or reverses it.
//
// Shifted: the tour is closed, no square stays put, and the folded tour is a cycle that must be
// walked as many times as the symmetry's order to close on the board. An edge is odd when it leads
// from one sheet of the fold to a sheet an odd number of turns away; for an order of 2 or 4 the
// cycles wanted are those with an odd total.
//
// Reversed: the symmetry has order 2 and the folded tour is a path. It turns round at a hinge,
// which is a square that stays put or a move between a square and its image. A closed tour has two
// hinges, and an open one has one hinge and one free end.
#include "sweep/symmetric_tours.hpp"

#include <algorithm>

namespace ktour {
namespace {

struct Fold {
    CycleGraph graph;
    /// The first square of each vertex, and how many turns take it to each square.
    std::vector<SquareId> leader;
    std::vector<int> sheet;
    std::vector<Vertex> fixed;
    int order = 1;
};

Fold fold(const MoveGraph& moves, const Symmetry& symmetry) {
    Fold result{{.vertex_of = std::vector<Vertex>(moves.size(), -1)}, {}, {}, {}};
    result.sheet.resize(moves.size());
    CycleGraph& graph = result.graph;
    for (SquareId first = 0; first < moves.size(); ++first) {
        if (graph.vertex_of[first] >= 0) continue;
        int sheets = 0;
        for (SquareId square = first; graph.vertex_of[square] < 0; square = symmetry[square]) {
            graph.vertex_of[square] = graph.size;
            result.sheet[square] = sheets++;
        }
        if (sheets == 1) result.fixed.push_back(graph.size);
        result.order = std::max(result.order, sheets);
        result.leader.push_back(first);
        ++graph.size;
    }
    return result;
}

CycleGraph shifted(Fold folded, const MoveGraph& moves) {
    CycleGraph& graph = folded.graph;
    graph.needs_odd = true;
    for (Vertex vertex = 0; vertex < graph.size; ++vertex) {
        for (const SquareId to : moves.moves(folded.leader[vertex])) {
            // A loop is met from both of its ends, and under a half-turn it is only a hinge.
            const bool loop = graph.vertex_of[to] == vertex;
            if (loop ? folded.order == 4 && folded.sheet[to] == 1 : vertex < graph.vertex_of[to]) {
                graph.edges.push_back({vertex, graph.vertex_of[to], folded.sheet[to] % 2 == 1});
            }
        }
    }
    return std::move(graph);
}

CycleGraph reversed(Fold folded, const MoveGraph& moves, Shape shape) {
    CycleGraph& graph = folded.graph;
    graph.has_hub = true;
    const auto is_fixed = [&](Vertex vertex) {
        return std::ranges::count(folded.fixed, vertex) > 0;
    };
    const std::size_t hinges = shape == Shape::cycles ? 2 : 1;
    // The odd edges are the hinges where the two ends of the path differ in kind.
    graph.needs_odd = shape == Shape::paths || folded.fixed.size() == 1;
    for (Vertex vertex = 0; vertex < graph.size; ++vertex) {
        if (is_fixed(vertex)) {
            graph.edges.push_back({vertex, graph.hub(), graph.needs_odd});
            continue;
        }
        if (shape == Shape::paths) graph.edges.push_back({vertex, graph.hub()});
        for (const SquareId to : moves.moves(folded.leader[vertex])) {
            const Vertex other = graph.vertex_of[to];
            if (other == vertex && folded.fixed.size() < hinges) {
                graph.edges.push_back({vertex, graph.hub(), shape == Shape::paths});
            } else if (vertex < other || is_fixed(other)) {
                graph.edges.push_back({vertex, other});
            }
        }
    }
    return std::move(graph);
}

}  // namespace

std::vector<CycleGraph> symmetric_tour_graphs(const Instance& instance, const Symmetry& symmetry) {
    const MoveGraph& moves = *instance.graph;
    const Fold folded = fold(moves, symmetry);
    const bool closed = instance.shape == Shape::cycles;
    std::vector<CycleGraph> graphs;
    if (closed && folded.fixed.empty()) graphs.push_back(shifted(folded, moves));
    if (folded.order == 2 && folded.fixed.size() <= (closed ? 2U : 1U)) {
        graphs.push_back(reversed(folded, moves, instance.shape));
    }
    return graphs;
}

}  // namespace ktour
