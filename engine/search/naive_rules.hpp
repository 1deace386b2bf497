// The reference method: walk every path from every start, and look at what it is only when it is
// complete. It has no cuts and no symmetry, so there is little in it to be wrong.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "search/fragments.hpp"
#include "search/root_cases.hpp"

namespace ktour {

template <int Words>
class NaiveRules {
public:
    using Squares = Bitboard<Words>;
    using Choice = SquareId;

    struct Node {
        Squares unvisited;
        SquareId square = 0;
        int step = 0;
    };

    struct Trail {
        explicit Trail(SquareId squares) : path(squares) {}
        std::vector<SquareId> path;
    };

    explicit NaiveRules(const Instance& instance) : moves_(*instance.graph), instance_(instance) {}

    Standing enter(const RootCase& root, Node& node, Trail& trail) const {
        node = {moves_.all, 0, -1};
        return play(root.moves.front().first, node, trail);
    }

    void choices(const Node& node, std::vector<Choice>& out) const {
        for (Squares to = moves_.from[node.square] & node.unvisited; to;) out.push_back(to.pop());
    }

    Standing play(Choice square, Node& node, Trail& trail) const {
        node = {node.unvisited - Squares::of(square), square, node.step + 1};
        trail.path[node.step] = square;
        if (moves_.from[square] & node.unvisited) return Standing::branching;
        return !node.unvisited && instance_.accepts(trail.path) ? Standing::tour
                                                                : Standing::dead_end;
    }

    void tour(const RootCase&, const Node&, const Trail& trail, std::span<SquareId> out) const {
        std::ranges::copy(trail.path, out.begin());
    }

    [[nodiscard]] static std::vector<SquareId> moves_of(Choice square) { return {square}; }

    [[nodiscard]] static int squares_left(const Node& node) { return node.unvisited.count(); }

private:
    MoveTable<Words> moves_;
    Instance instance_;
};

}  // namespace ktour
