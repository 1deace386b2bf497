// The tree of the pruned search: at each node, the ways to finish the lowest live square.
// Always taking the lowest eats the board from one end, so that different beginnings often leave
// the same ending.
#pragma once

#include <span>
#include <vector>

#include "search/fragments.hpp"
#include "search/root_cases.hpp"

namespace ktour {

/// Each square's two neighbours in the tour so far. A move overwrites whatever an abandoned
/// branch left in its slots, so nothing is copied or undone.
struct NeighbourTrail {
    explicit NeighbourTrail(SquareId squares) : neighbours(squares) {}

    void record(SquareId u, bool u_had_one, SquareId v, bool v_had_one) {
        neighbours[u][u_had_one ? 1 : 0] = v;
        neighbours[v][v_had_one ? 1 : 0] = u;
    }

    std::vector<std::array<SquareId, 2>> neighbours;
};

template <int Words>
class FragmentRules {
public:
    using Squares = Bitboard<Words>;
    using Node = Fragments<Words>;
    using Trail = NeighbourTrail;

    /// One move from the pivot if it is an end, two if it is bare.
    struct Choice {
        SquareId pivot;
        SquareId first;
        SquareId second;
    };
    static constexpr SquareId none = -1;

    explicit FragmentRules(const Instance& instance)
        : moves_(*instance.graph),
          open_(instance.shape == Shape::paths),
          bare_(Node::bare(moves_)) {}

    [[nodiscard]] const MoveTable<Words>& moves() const { return moves_; }

    Standing enter(const RootCase& root, Node& node, Trail& trail) const {
        node = bare_;
        Play play{moves_, node.planes, node.mates, trail};
        if (open_) {
            lay_fragment_between(root.moves.front(), node, trail);
            return play.settle();
        }
        for (const auto& [u, v] : root.moves) {
            if (!node.planes.live.has(u) || !play.options(u).has(v) || !play.link(u, v)) {
                // Settling would have reported the tour that this move closes.
                const bool last = &u == &root.moves.back().first && node.planes.live.has(u) &&
                                  node.mates[u] == v && node.planes.live.count() == 2;
                return last ? Standing::tour : Standing::dead_end;
            }
        }
        return play.settle();
    }

    void choices(const Node& node, std::vector<Choice>& out) const {
        const SquareId pivot = node.planes.live.lowest();
        Squares to = (moves_.from[pivot] & node.planes.live) - Squares::of(node.mates[pivot]);
        while (to) {
            const SquareId first = to.pop();
            if (node.planes.ends.has(pivot)) {
                out.push_back({pivot, first, none});
                continue;
            }
            for (Squares rest = to - Squares::of(node.mates[first]); rest;) {
                out.push_back({pivot, first, rest.pop()});
            }
        }
    }

    Standing play(const Choice& choice, Node& node, Trail& trail) const {
        Play play{moves_, node.planes, node.mates, trail};
        const bool alive = play.link(choice.pivot, choice.first) &&
                           (choice.second == none || play.link(choice.pivot, choice.second));
        return alive ? play.settle() : Standing::dead_end;
    }

    /// Reads off the tour at a node that is one: a path from its first square, or a cycle.
    void tour(const RootCase& root, const Node& node, Trail& trail, std::span<SquareId> out) const {
        const SquareId end = node.planes.live.lowest();
        trail.record(end, true, node.mates[end], true);
        SquareId square = open_ ? root.moves.front().first : 0;
        SquareId before = trail.neighbours[square][0];
        for (SquareId& step : out) {
            step = square;
            const auto [a, b] = trail.neighbours[square];
            before = std::exchange(square, a ^ b ^ before);
        }
    }

    [[nodiscard]] static std::vector<SquareId> moves_of(const Choice& choice) {
        if (choice.second == none) return {choice.pivot, choice.first};
        return {choice.pivot, choice.first, choice.second};
    }

    [[nodiscard]] static int squares_left(const Node& node) { return node.planes.live.count(); }

    /// Whether the tour in which each square has the step `steps[square]` takes this choice.
    [[nodiscard]] bool follows(const Choice& choice, const std::vector<int>& steps) const {
        const auto joined = [&](SquareId to) {
            const int apart = std::abs(steps[choice.pivot] - steps[to]);
            return apart == 1 || (!open_ && apart == moves_.size - 1);
        };
        return joined(choice.first) && (choice.second == none || joined(choice.second));
    }

private:
    using Play = FragmentPlay<Words, Trail>;

    void lay_fragment_between(Link ends, Node& node, Trail& trail) const {
        const auto [first, last] = ends;
        node.planes.ends = Squares::of(first) | Squares::of(last);
        node.planes.beside_mate = node.planes.ends.only_if(moves_.from[first].has(last));
        node.mates[first] = static_cast<typename Node::Mate>(last);
        node.mates[last] = static_cast<typename Node::Mate>(first);
        trail.record(first, false, last, false);
    }

    MoveTable<Words> moves_;
    bool open_;
    Node bare_;
};

}  // namespace ktour
