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
//
// A larger group has two kinds of symmetry that reverse a closed tour. Folded by all of it, the
// tour is a path from a hinge of one kind to a hinge of the other.
#include "problem/symmetric_tours.hpp"

#include <algorithm>
#include <set>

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
    graph.folds = {symmetry};
    while (std::ssize(graph.folds) + 1 < result.order)
        graph.folds.push_back(product(symmetry, graph.folds.back()));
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
                graph.edges.push_back({vertex, graph.vertex_of[to], folded.sheet[to] % 2 == 1,
                                       ordered(folded.leader[vertex], to)});
            }
        }
    }
    return std::move(graph);
}

/// Whether a path may run from a square to its image, or back.
bool may_be_ends(const Instance& instance, SquareId square, SquareId image) {
    const auto fits = [&](SquareId first, SquareId last) {
        return instance.from.value_or(first) == first && instance.to.value_or(last) == last;
    };
    return (fits(square, image) || fits(image, square)) &&
           (instance.closure != Closure::strictly_open || !instance.graph->is_move(square, image));
}

CycleGraph reversed(Fold folded, const Instance& instance) {
    const MoveGraph& moves = *instance.graph;
    const Shape shape = instance.shape;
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
        const SquareId leader = folded.leader[vertex];
        if (shape == Shape::paths && may_be_ends(instance, leader, graph.folds.front()[leader]))
            graph.edges.push_back({vertex, graph.hub()});
        for (const SquareId to : moves.moves(leader)) {
            const Vertex other = graph.vertex_of[to];
            if (other == vertex && folded.fixed.size() < hinges) {
                graph.edges.push_back(
                    {vertex, graph.hub(), shape == Shape::paths, ordered(leader, to)});
            } else if (vertex < other || is_fixed(other)) {
                graph.edges.push_back({vertex, other, false, ordered(leader, to)});
            }
        }
    }
    return std::move(graph);
}

using Kind = std::set<Symmetry>;

/// The hinges of the kind `odd` are the odd edges.
CycleGraph between_hinges(const MoveGraph& moves, const std::vector<Symmetry>& group,
                          const Kind& odd, const Kind& even) {
    CycleGraph graph{.vertex_of = std::vector<Vertex>(moves.size(), -1),
                     .has_hub = true,
                     .needs_odd = true,
                     .folds = group};
    std::vector<SquareId> leaders;
    for (SquareId square = 0; square < moves.size(); ++square) {
        if (graph.vertex_of[square] >= 0) continue;
        for (const Symmetry& symmetry : group) graph.vertex_of[symmetry[square]] = graph.size;
        graph.vertex_of[square] = graph.size++;
        leaders.push_back(square);
    }
    const auto is_hinge = [&](const std::vector<Symmetry>& keeping) {
        return keeping.size() == 1 && (odd.contains(keeping[0]) || even.contains(keeping[0]));
    };
    const auto those_keeping = [&](Link link) {
        std::vector<Symmetry> keeping;
        std::ranges::copy_if(group, std::back_inserter(keeping),
                             [&](const Symmetry& each) { return image_of(link, each) == link; });
        return keeping;
    };
    for (Vertex vertex = 0; vertex < graph.size; ++vertex) {
        const std::vector<Symmetry> keeping = those_keeping({leaders[vertex], leaders[vertex]});
        if (keeping.empty()) continue;
        if (!is_hinge(keeping)) {
            graph.edges.clear();
            return graph;
        }
        graph.edges.push_back({vertex, graph.hub(), odd.contains(keeping[0]), {}, true});
    }
    for (const Link& link : moves.links()) {
        if (std::ranges::any_of(group,
                                [&](const Symmetry& each) { return image_of(link, each) < link; }))
            continue;
        const std::vector<Symmetry> keeping = those_keeping(link);
        const Vertex a = graph.vertex_of[link.first];
        const Vertex b = graph.vertex_of[link.second];
        if (a != b && keeping.empty()) graph.edges.push_back({a, b, false, link});
        if (is_hinge(keeping) && keeping[0][link.first] == link.second)
            graph.edges.push_back({a, graph.hub(), odd.contains(keeping[0]), link});
    }
    return graph;
}

}  // namespace

std::vector<CycleGraph> symmetric_tour_graphs(const Instance& instance, const Symmetry& symmetry) {
    const MoveGraph& moves = *instance.graph;
    const Fold folded = fold(moves, symmetry);
    const bool closed = instance.shape == Shape::cycles;
    std::vector<CycleGraph> graphs;
    if (closed && folded.fixed.empty()) graphs.push_back(shifted(folded, moves));
    if (folded.order == 2 && folded.fixed.size() <= (closed ? 2U : 1U)) {
        graphs.push_back(reversed(folded, instance));
    }
    for (CycleGraph& graph : graphs) mark_required(graph, moves.required());
    return graphs;
}

std::vector<CycleGraph> dihedral_tour_graphs(const Instance& instance,
                                             const std::vector<Symmetry>& group) {
    // A kind is a symmetry of order 2 with its conjugates.
    std::set<Kind> kinds;
    for (const Symmetry& symmetry : group) {
        if (std::ranges::count(group, product(symmetry, symmetry)) > 0) continue;
        Kind kind;
        for (const Symmetry& other : group) {
            const auto conjugates = [&](const Symmetry& by) {
                return product(by, symmetry) == product(other, by);
            };
            if (std::ranges::any_of(group, conjugates) || other == symmetry) kind.insert(other);
        }
        // The half-turn of a square commutes with everything, and generates too little with any.
        if (2 * kind.size() * 2 == group.size() + 1) kinds.insert(kind);
    }
    std::vector<CycleGraph> graphs;
    for (auto first = kinds.begin(); first != kinds.end(); ++first) {
        for (auto second = kinds.begin(); second != first; ++second) {
            graphs.push_back(between_hinges(*instance.graph, group, *first, *second));
            mark_required(graphs.back(), instance.graph->required());
        }
    }
    return graphs;
}

}  // namespace ktour
