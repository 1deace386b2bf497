// The tree of the pruned search on any graph: with triangles, many moves a square, required moves,
// or folded by a symmetry.
//
// It grows fragments towards one cycle as FragmentRules does, but counts each vertex's exits afresh
// and branches on the end that has the fewest.
#pragma once

#include <algorithm>
#include <vector>

#include "problem/cycle_graph.hpp"
#include "search/fragments.hpp"
#include "search/root_cases.hpp"

namespace ktour {

template <int Words>
class GraphRules {
public:
    using Squares = Bitboard<Words>;

    /// An edge from one of its ends.
    struct Choice {
        Vertex from;
        Vertex to;
        EdgeId edge;
    };

    /// A vertex is bare, the end of a fragment, or done. Bare vertices and ends are live.
    struct Node {
        Squares live;
        Squares ends;
        std::array<std::uint16_t, Squares::capacity> mates;
        int edges = 0;
        bool odd = false;
        Vertex pivot = 0;
        /// A bare pivot takes its two edges in two choices, the second above the first.
        EdgeId least_edge = 0;
    };

    struct Trail {
        explicit Trail(SquareId squares) : edges(squares + 1) {}
        std::vector<EdgeId> edges;
    };

    /// The graph has at least three vertices.
    explicit GraphRules(const Instance& instance)
        : graph_(tour_graph(instance)),
          size_(graph_.size + (graph_.has_hub ? 1 : 0)),
          exits_(size_),
          around_(size_),
          doubled_(size_) {
        for (EdgeId id = 0; id < std::ssize(graph_.edges); ++id) {
            const Edge& edge = graph_.edges[id];
            if (edge.a == edge.b) continue;
            if (edge.required) required_.push_back({edge.a, edge.b, id});
            for (const auto& [from, to] : {Link(edge.a, edge.b), Link(edge.b, edge.a)}) {
                exits_[from].push_back({from, to, id});
                doubled_[from] |= around_[from] & Squares::of(to);
                around_[from] |= Squares::of(to);
            }
        }
    }

    Standing enter(const RootCase& root, Node& node, Trail& trail) const {
        node = Node{};
        for (Vertex vertex = 0; vertex < size_; ++vertex) {
            node.live |= Squares::of(vertex);
            node.mates[vertex] = static_cast<std::uint16_t>(vertex);
        }
        std::vector<Choice> given = required_;
        for (const auto& [a, b] : root.moves) {
            const std::vector<Link> links =
                graph_.has_hub ? std::vector<Link>{{a, graph_.hub()}, {b, graph_.hub()}}
                               : std::vector<Link>{{a, b}};
            for (const auto& [from, to] : links) {
                if (!around_[from].has(to)) return Standing::dead_end;
                if (!graph_.edges[exit_to(from, to).edge].required)
                    given.push_back(exit_to(from, to));
            }
        }
        Standing standing = Standing::branching;
        for (const Choice& choice : given) {
            if (standing != Standing::branching) return Standing::dead_end;
            standing = link(choice, node, trail);
        }
        return standing == Standing::branching ? settle(node, trail) : standing;
    }

    void choices(const Node& node, std::vector<Choice>& out) const {
        const Squares to = options(node.pivot, node);
        std::ranges::copy_if(exits_[node.pivot], std::back_inserter(out), [&](const Choice& exit) {
            return exit.edge >= node.least_edge && to.has(exit.to);
        });
    }

    Standing play(const Choice& choice, Node& node, Trail& trail) const {
        node.least_edge = node.ends.has(choice.from) ? 0 : choice.edge + 1;
        const Standing standing = link(choice, node, trail);
        return standing == Standing::branching && node.least_edge == 0 ? settle(node, trail)
                                                                       : standing;
    }

    void tour(const RootCase&, const Node&, const Trail& trail, std::span<SquareId> out) const {
        std::ranges::copy(tour_of(graph_, std::span(trail.edges).first(size_)), out.begin());
    }

    [[nodiscard]] static std::vector<SquareId> moves_of(const Choice& choice) {
        return {choice.from, choice.to, choice.edge};
    }

    [[nodiscard]] static int squares_left(const Node& node) { return node.live.count(); }

private:
    [[nodiscard]] const Choice& exit_to(Vertex from, Vertex to) const {
        return *std::ranges::find(exits_[from], to, &Choice::to);
    }

    /// Only the last edge may lead to the other end of the same fragment.
    [[nodiscard]] Squares options(Vertex vertex, const Node& node) const {
        return (around_[vertex] & node.live) -
               Squares::of(node.mates[vertex]).only_if(node.edges + 1 < size_);
    }

    Standing link(const Choice& choice, Node& node, Trail& trail) const {
        const auto [u, v, edge] = choice;
        if (!node.live.has(u) || !options(u, node).has(v)) return Standing::dead_end;
        trail.edges[node.edges++] = edge;
        node.odd = node.odd != graph_.edges[edge].odd;
        const Squares both = Squares::of(u) | Squares::of(v);
        node.live ^= node.ends & both;
        node.ends ^= both;
        const auto x = node.mates[u];
        const auto y = node.mates[v];
        node.mates[x] = y;
        node.mates[y] = x;
        if (node.edges < size_) return Standing::branching;
        return node.odd == graph_.needs_odd ? Standing::tour : Standing::dead_end;
    }

    /// Makes every forced move, and picks the pivot. The hub has too many edges to be one.
    Standing settle(Node& node, Trail& trail) const {
        for (bool forced = true; std::exchange(forced, false);) {
            int fewest = Squares::capacity;
            for (Squares rest = node.live; (rest &= node.live);) {
                const Vertex vertex = rest.pop();
                const Squares to = options(vertex, node);
                const bool is_end = node.ends.has(vertex);
                const int spare = to.count() - (is_end ? 1 : 2);
                if (spare < 0) return Standing::dead_end;
                if (spare == 0 && !doubled_[vertex].has(to.lowest())) {
                    const Standing standing = link(exit_to(vertex, to.lowest()), node, trail);
                    if (standing != Standing::branching) return standing;
                    forced = true;
                } else if (spare < fewest && vertex < graph_.size && (is_end || !node.ends)) {
                    fewest = spare;
                    node.pivot = vertex;
                }
            }
        }
        return Standing::branching;
    }

    CycleGraph graph_;
    Vertex size_;
    std::vector<std::vector<Choice>> exits_;
    std::vector<Choice> required_;
    /// Each vertex's neighbours, and those to which it has more than one edge.
    std::vector<Squares> around_;
    std::vector<Squares> doubled_;
};

}  // namespace ktour
