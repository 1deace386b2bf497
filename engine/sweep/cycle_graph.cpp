#include "sweep/cycle_graph.hpp"

#include <algorithm>
#include <numeric>

namespace ktour {

CycleGraph tour_graph(const Instance& instance) {
    const MoveGraph& moves = *instance.graph;
    CycleGraph graph{.vertex_of = std::vector<Vertex>(moves.size()), .size = moves.size()};
    std::iota(graph.vertex_of.begin(), graph.vertex_of.end(), 0);
    graph.is_board = true;
    for (SquareId square = 0; square < moves.size(); ++square) {
        for (const SquareId to : moves.moves(square)) {
            if (square < to) graph.edges.push_back({square, to});
        }
    }
    if (instance.shape == Shape::cycles) return graph;

    graph.has_hub = true;
    if (instance.from && instance.to) {
        graph.edges.push_back({*instance.from, graph.hub()});
        graph.edges.push_back({*instance.to, graph.hub()});
        return graph;
    }
    const std::optional<SquareId> given = instance.from ? instance.from : instance.to;
    if (given) graph.edges.push_back({*given, graph.hub(), true});
    graph.needs_odd = given.has_value();

    const Colour majority = moves.light_surplus() > 0 ? Colour::light : Colour::dark;
    for (SquareId square = 0; square < moves.size(); ++square) {
        const bool may_end = given ? instance.may_end_on(*given, square)
                                   : moves.light_surplus() == 0 || moves.colour(square) == majority;
        if (may_end) graph.edges.push_back({square, graph.hub()});
    }
    return graph;
}

std::optional<unsigned> obvious_cycles(const CycleGraph& graph) {
    const int vertices = graph.size + (graph.has_hub ? 1 : 0);
    std::vector<int> degree(vertices);
    unsigned odd = 0;
    unsigned even = 0;
    for (const Edge& edge : graph.edges) {
        if ((edge.a == edge.b) != (vertices == 1)) continue;
        ++degree[edge.a];
        ++degree[edge.b];
        ++(edge.odd ? odd : even);
    }
    if (vertices == 1) return graph.needs_odd ? odd : even;
    if (vertices == 2) return graph.needs_odd ? odd * even : even * (even - 1) / 2;
    if (std::ranges::min(degree) < 2 || (graph.needs_odd && odd == 0)) return 0;
    return {};
}

}  // namespace ktour
