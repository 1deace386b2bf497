#include "problem/free_graph.hpp"

#include <algorithm>
#include <numeric>

namespace ktour {
namespace {

/// Of the edge between the hub's two vertices.
constexpr EdgeId inside_the_hub = -1;

void index_edges(FreeGraph& graph) {
    graph.edges_at.assign(graph.size(), {});
    for (int place = 0; const FreeEdge& edge : graph.edges) {
        graph.edges_at[edge.a].push_back(place);
        graph.edges_at[edge.b].push_back(place++);
    }
}

class Reduction {
public:
    explicit Reduction(const CycleGraph& graph)
        : graph_(graph), free_{.first_of_hub = graph.size, .needs_odd = graph.needs_odd} {
        free_.needs.assign(graph.size + (graph.has_hub ? 1 : 0), 2);
        for (EdgeId id = 0; id < std::ssize(graph.edges); ++id) {
            const Edge& edge = graph.edges[id];
            if (edge.a != edge.b) free_.edges.push_back({edge.a, edge.b, edge.odd, id});
        }
        index_edges(free_);
        is_out_.resize(free_.edges.size());
    }

    [[nodiscard]] std::optional<FreeGraph> result() && {
        if (!balance_colours() || !lay_forced_edges()) return {};
        std::vector<FreeEdge> left;
        for (std::size_t place = 0; place < free_.edges.size(); ++place) {
            if (!is_out_[place]) left.push_back(free_.edges[place]);
        }
        free_.edges = std::move(left);
        index_edges(free_);
        const bool can_be_odd = std::ranges::any_of(free_.edges, &FreeEdge::odd);
        if (cycles_ != (free_.edges.empty() ? 1 : 0) || (free_.needs_odd && !can_be_odd)) return {};
        return std::move(free_);
    }

private:
    // Each of these returns false if there is no cycle.

    [[nodiscard]] bool balance_colours() {
        const Vertex hub = graph_.hub();
        std::vector<int> signs(hub);
        std::vector<Vertex> reached{0};
        signs[0] = 1;
        bool changes_colour = true;
        for (std::size_t next = 0; next < reached.size(); ++next) {
            const Vertex from = reached[next];
            for (const int place : free_.edges_at[from]) {
                const Vertex to = free_.edges[place].other(from);
                if (to == hub) continue;
                if (signs[to] == 0) signs[reached.emplace_back(to)] = -signs[from];
                changes_colour = changes_colour && signs[to] != signs[from];
            }
        }
        if (std::ssize(reached) < hub) return false;
        if (!changes_colour) return true;
        const int surplus = std::accumulate(signs.begin(), signs.end(), 0);
        if (!graph_.has_hub || std::abs(surplus) > 1) return surplus == 0;
        for (const int place : free_.edges_at[hub]) {
            FreeEdge& edge = free_.edges[place];
            if (signs[edge.a] == -surplus) is_out_[place] = true;
            if (surplus == 0 && signs[edge.a] < 0) edge.b = hub + 1;
        }
        if (surplus != 0) return true;
        free_.needs.push_back(2);
        free_.edges.push_back({hub, hub + 1, false, inside_the_hub});
        is_out_.push_back(false);
        index_edges(free_);
        return true;
    }

    [[nodiscard]] bool lay_forced_edges() {
        free_.mates.resize(free_.size());
        std::iota(free_.mates.begin(), free_.mates.end(), 0);
        changed_ = free_.mates;
        for (const std::vector<int>& places : free_.edges_at) {
            choices_.push_back(static_cast<int>(
                std::ranges::count_if(places, [&](int place) { return !is_out_[place]; })));
        }
        const bool has_one_odd = std::ranges::count_if(free_.edges, &FreeEdge::odd) == 1;
        for (int place = 0; place < std::ssize(free_.edges); ++place) {
            const FreeEdge& edge = free_.edges[place];
            const bool is_required = edge.id == inside_the_hub || graph_.edges[edge.id].required ||
                                     (edge.odd && has_one_odd && graph_.needs_odd);
            if (is_required && (is_out_[place] || !lay(place))) return false;
        }
        while (!changed_.empty()) {
            const Vertex vertex = changed_.back();
            changed_.pop_back();
            if (!settle(vertex)) return false;
        }
        return true;
    }

    /// A vertex that is full loses its other edges, and one that has no choice takes all that it
    /// has.
    [[nodiscard]] bool settle(Vertex vertex) {
        const int need = free_.needs[vertex];
        if (choices_[vertex] < need) return false;
        if (choices_[vertex] == 0 || (need > 0 && choices_[vertex] > need)) return true;
        return std::ranges::all_of(free_.edges_at[vertex], [&](int place) {
            if (is_out_[place]) return true;
            if (need == 0) take_out(place);
            return need == 0 || lay(place);
        });
    }

    [[nodiscard]] bool lay(int place) {
        const FreeEdge& edge = free_.edges[place];
        take_out(place);
        if (free_.needs[edge.a]-- == 0 || free_.needs[edge.b]-- == 0) return false;
        const Vertex end_a = free_.mates[edge.a];
        const Vertex end_b = free_.mates[edge.b];
        cycles_ += end_a == edge.b ? 1 : 0;
        free_.mates[end_a] = end_b;
        free_.mates[end_b] = end_a;
        free_.needs_odd = free_.needs_odd != edge.odd;
        if (edge.id != inside_the_hub) free_.forced.push_back(edge.id);
        return true;
    }

    void take_out(int place) {
        is_out_[place] = true;
        for (const Vertex end : {free_.edges[place].a, free_.edges[place].b})
            --choices_[changed_.emplace_back(end)];
    }

    const CycleGraph& graph_;
    FreeGraph free_;
    /// For each edge: whether it is laid or ruled out. For each vertex: how many of its own are
    /// not.
    std::vector<bool> is_out_;
    std::vector<int> choices_;
    std::vector<Vertex> changed_;
    int cycles_ = 0;
};

}  // namespace

std::optional<FreeGraph> free_graph(const CycleGraph& graph) { return Reduction(graph).result(); }

Bytes bytes_of_free_graph(const MoveGraph& moves) {
    constexpr Bytes per_edge = sizeof(Edge) + 3 * sizeof(FreeEdge) + 16;
    constexpr Bytes per_node = 80;
    return per_edge * moves.link_count() + (per_edge + per_node) * moves.size();
}

}  // namespace ktour
