#include "problem/cycle_graph.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

namespace ktour {
namespace {

void add_ends(CycleGraph& graph, const Instance& instance) {
    const MoveGraph& moves = *instance.graph;
    graph.has_hub = true;
    if (instance.from && instance.to) {
        if (!instance.may_end_on(*instance.from, *instance.to)) return;
        graph.edges.push_back({*instance.from, graph.hub()});
        graph.edges.push_back({*instance.to, graph.hub()});
        return;
    }
    const std::optional<SquareId> given = instance.from ? instance.from : instance.to;
    if (given) graph.edges.push_back({*given, graph.hub(), true});
    graph.needs_odd = given.has_value();

    const int surplus = instance.is_model ? 0 : moves.light_surplus();
    const Colour majority = surplus > 0 ? Colour::light : Colour::dark;
    for (SquareId square = 0; square < moves.size(); ++square) {
        const bool may_end = given ? instance.may_end_on(*given, square)
                                   : surplus == 0 || moves.colour(square) == majority;
        if (may_end) graph.edges.push_back({square, graph.hub()});
    }
}

/// Calls `visit` for the move and its images, some perhaps twice.
template <class Visit>
void for_each_move(const CycleGraph& graph, const Edge& edge, Visit visit) {
    if (!edge.move) return;
    visit(*edge.move);
    for (const Symmetry& fold : graph.folds) visit(image_of(*edge.move, fold));
}

}  // namespace

CycleGraph tour_graph(const Instance& instance) {
    if (instance.folded) return *instance.folded;
    const MoveGraph& moves = *instance.graph;
    CycleGraph graph{.vertex_of = std::vector<Vertex>(moves.size()), .size = moves.size()};
    std::iota(graph.vertex_of.begin(), graph.vertex_of.end(), 0);
    graph.is_board = true;
    graph.edges.reserve(moves.link_count() + (instance.shape == Shape::cycles ? 0 : moves.size()));
    for (const Link& link : moves.links())
        graph.edges.push_back({link.first, link.second, false, link});
    std::vector<Link> required = moves.required();
    if (instance.shape != Shape::cycles) {
        add_ends(graph, instance);
        // The move that closes the tour is no part of the path.
        if (instance.closure == Closure::closed && instance.from && instance.to)
            std::erase(required, ordered(*instance.from, *instance.to));
    }
    mark_required(graph, required);
    return graph;
}

void mark_required(CycleGraph& graph, const std::vector<Link>& required) {
    if (required.empty()) return;
    std::set<Link> unmet(required.begin(), required.end());
    for (Edge& edge : graph.edges) {
        if (edge.a == edge.b && graph.size > 1) continue;
        for_each_move(graph, edge, [&](Link move) {
            if (unmet.erase(move) > 0) edge.required = true;
        });
    }
    if (!unmet.empty()) graph.edges.clear();
}

std::vector<SquareId> tour_of(const CycleGraph& graph, std::span<const EdgeId> cycle) {
    constexpr SquareId none = -1;
    std::vector<std::array<SquareId, 2>> beside(graph.vertex_of.size(), {none, none});
    const auto note = [&](SquareId square, SquareId next) {
        beside[square][beside[square][0] == none || beside[square][0] == next ? 0 : 1] = next;
    };
    for (const EdgeId edge : cycle) {
        for_each_move(graph, graph.edges[edge], [&](Link move) {
            note(move.first, move.second);
            note(move.second, move.first);
        });
    }
    const auto end = std::ranges::find(beside, none, [](const auto& two) { return two[1]; });
    SquareId square = end == beside.end() ? 0 : static_cast<SquareId>(end - beside.begin());
    SquareId before = beside[square][1];
    std::vector<SquareId> tour;
    while (tour.size() < beside.size()) {
        if (square == none) throw Error("a cycle of the graph is no tour of the board");
        tour.push_back(square);
        before = std::exchange(square, beside[square][0] ^ beside[square][1] ^ before);
    }
    return tour;
}

std::optional<unsigned> obvious_cycles(const CycleGraph& graph) {
    const int vertices = graph.size + (graph.has_hub ? 1 : 0);
    std::vector<int> degree(vertices);
    std::vector<const Edge*> usable;
    std::ptrdiff_t required = 0;
    for (const Edge& edge : graph.edges) {
        if ((edge.a == edge.b) != (vertices == 1)) continue;
        ++degree[edge.a];
        ++degree[edge.b];
        usable.push_back(&edge);
        required += edge.required ? 1 : 0;
    }
    const auto odd = [](const Edge* edge) { return edge->odd; };
    if (vertices > 2) {
        const bool lacks_odd = graph.needs_odd && std::ranges::none_of(usable, odd);
        return std::ranges::min(degree) < 2 || lacks_odd ? std::optional(0U) : std::nullopt;
    }
    const auto count = [&](std::initializer_list<const Edge*> cycle) {
        const bool fits = std::ranges::count_if(cycle, odd) % 2 == (graph.needs_odd ? 1 : 0) &&
                          std::ranges::count_if(cycle, &Edge::required) == required;
        return fits ? 1U : 0U;
    };
    unsigned cycles = 0;
    for (auto edge = usable.begin(); edge != usable.end(); ++edge) {
        if (vertices == 1) cycles += count({*edge});
        for (auto other = usable.begin(); vertices == 2 && other != edge; ++other)
            cycles += count({*edge, *other});
    }
    return cycles;
}

}  // namespace ktour
