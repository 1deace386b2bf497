#include "sweep/halves/half_order.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace ktour {
namespace {

/// A turn before the turns have numbers.
struct Draft {
    Vertex vertex;
    bool retires;
    int phase;
    /// Each leads to a vertex, not yet to a turn.
    std::vector<Onward> edges{};
};

/// Drafts turns by the places of the vertices in the half's own order, never by their numbers. Two
/// halves that are images of each other then get the same turns.
class Drafter {
public:
    Drafter(const CycleGraph& graph, const HalfOutline& outline,
            const std::optional<VertexMap>& mirror)
        : graph_(graph), mirror_(mirror), place_(graph.size + 1, graph.size) {
        for (int place = 0; place < graph.size; ++place)
            place_[outline.squares[place].square] = place;
        std::vector<Draft> own;
        for (const OrderedSquare& entry : std::span(outline.squares).first(outline.retired)) {
            own.push_back({entry.square, true, entry.phase});
        }
        for (const Edge& edge : graph.edges) {
            const auto [first, second] = in_order(edge);
            if (place_[first] < outline.retired)
                own[place_[first]].edges.push_back({second, edge.odd, edge.required});
        }
        const auto later = std::ranges::find_if(
            own, [&](const Draft& draft) { return draft.phase > outline.base_phase; });
        drafts.assign(own.begin(), later);
        add_inside(outline.before_base);
        base = static_cast<int>(drafts.size());
        drafts.insert(drafts.end(), later, own.end());
        add_inside(outline.after_base);
    }

    std::vector<Draft> drafts;
    int base = 0;

private:
    [[nodiscard]] std::pair<Vertex, Vertex> in_order(const Edge& edge) const {
        return place_[edge.a] < place_[edge.b] ? std::pair(edge.a, edge.b)
                                               : std::pair(edge.b, edge.a);
    }

    /// Edges that hang together, with their mirror images, make one phase. Those to the hub come
    /// last, as a phase of their own.
    void add_inside(const std::vector<Edge>& edges) {
        std::vector<int> group = place_;
        const auto unite = [&](Vertex a, Vertex b) {
            const auto [least, other] = std::pair<int, int>(std::minmax(group[a], group[b]));
            std::ranges::replace(group, other, least);
        };
        const auto to_hub = [&](const Edge& edge) { return in_order(edge).second == graph_.hub(); };
        for (const Edge& edge : edges) {
            if (to_hub(edge)) continue;
            unite(edge.a, edge.b);
            if (mirror_) unite(edge.a, (*mirror_)[edge.a]);
        }
        std::map<int, std::vector<Edge>> phases;
        for (const Edge& edge : edges)
            phases[to_hub(edge) ? graph_.size : group[edge.a]].push_back(edge);
        for (auto& [least_place, members] : phases) add_phase(std::move(members));
    }

    /// Each step passes over a whole layer, so the vertex with the most edges left takes the next.
    void add_phase(std::vector<Edge> edges) {
        // A step with more, as the hub's would be, has large chunks and many transitions.
        constexpr std::size_t most_exits = 4;
        std::ranges::sort(edges, {}, [&](const Edge& edge) {
            return std::pair<int, int>(std::minmax(place_[edge.a], place_[edge.b]));
        });
        --inside_phase_;
        while (!edges.empty()) {
            std::map<int, std::pair<int, Vertex>> degrees;
            for (const Edge& edge : edges) {
                for (const Vertex end : {edge.a, edge.b})
                    degrees[place_[end]] = {degrees[place_[end]].first + 1, end};
            }
            const Vertex vertex = std::ranges::max_element(degrees, {}, [](const auto& entry) {
                                      return entry.second.first;
                                  })->second.second;
            Draft& draft = drafts.emplace_back(Draft{vertex, false, inside_phase_});
            std::erase_if(edges, [&](const Edge& edge) {
                if ((edge.a != vertex && edge.b != vertex) || draft.edges.size() == most_exits)
                    return false;
                draft.edges.push_back(
                    {edge.a == vertex ? edge.b : edge.a, edge.odd, edge.required});
                return true;
            });
        }
    }

    const CycleGraph& graph_;
    const std::optional<VertexMap>& mirror_;
    std::vector<int> place_;
    /// These phases are numbered downwards, apart from those of the squares.
    int inside_phase_ = 0;
};

void mark_mirror(Half& half, const VertexMap& mirror) {
    SweepOrder& order = half.order;
    std::vector<int>& image = order.mirrors.emplace_back(order.turns.size());
    for (Vertex vertex = 0; vertex < std::ssize(mirror); ++vertex) {
        image[half.turn_of[vertex]] = half.turn_of[mirror[vertex]];
    }
    for (int turn = 0; turn < order.taken; ++turn) {
        const bool ends_phase =
            turn + 1 == order.taken || order.turns[turn + 1].phase != order.turns[turn].phase;
        if (ends_phase) order.turns[turn].mirror = 0;
    }
}

}  // namespace

Half make_half(const CycleGraph& graph, const MoveGraph& moves, const HalfOutline& outline,
               const std::optional<VertexMap>& mirror) {
    const Drafter drafter(graph, outline, mirror);
    const std::vector<Draft>& drafts = drafter.drafts;
    Half half{empty_order(graph, moves), drafter.base, std::vector<int>(graph.size + 1)};
    std::vector<Turn>& turns = half.order.turns;
    int next = half.order.taken = static_cast<int>(drafts.size());
    for (int turn = 0; turn < next; ++turn) {
        if (drafts[turn].retires) half.turn_of[drafts[turn].vertex] = turn;
    }
    for (const OrderedSquare& entry : std::span(outline.squares).subspan(outline.retired)) {
        half.turn_of[entry.square] = next++;
    }
    half.turn_of[graph.hub()] = next;
    turns.resize(next + 1);

    for (const OrderedSquare& entry : outline.squares) {
        Turn& turn = turns[half.turn_of[entry.square]];
        turn.across = entry.across;
        turn.colour = moves.colour(entry.square);
        turn.cell = moves.cell(entry.square);
    }
    for (const Edge& edge : graph.edges) {
        for (const Vertex end : {edge.a, edge.b}) ++turns[half.turn_of[end]].edges;
    }
    for (int turn = 0; turn < half.order.taken; ++turn) {
        const Draft& draft = drafts[turn];
        turns[turn].phase = draft.phase;
        if (!draft.retires) turns[turn].on_behalf_of = half.turn_of[draft.vertex];
        turns[turn].onward = draft.edges;
        for (Onward& edge : turns[turn].onward) edge.to = half.turn_of[edge.to];
        std::ranges::sort(turns[turn].onward);
    }
    if (mirror) mark_mirror(half, *mirror);
    return half;
}

}  // namespace ktour
