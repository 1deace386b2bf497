// A problem, checked and put into the few shapes that the methods know how to count.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ktour/problem.hpp"
#include "problem/move_graph.hpp"

namespace ktour {

/// A step, counted from 0, and the square on which it must fall.
struct Clue {
    int step;
    SquareId square;
};

/// What a method meets exactly once.
enum class Shape {
    cycles,      ///< closed tours, with no start and no direction
    paths,       ///< open tours; a given end sets the direction, otherwise there is none
    numberings,  ///< numberings that fit clues in mid-tour
};

struct Instance {
    std::shared_ptr<const MoveGraph> graph;
    Shape shape = Shape::paths;
    /// For cycles an end only says where each one is opened; at most one is given then.
    std::optional<SquareId> from{};
    std::optional<SquareId> to{};
    /// Every fixed step, given ends included, in ascending order.
    std::vector<Clue> clues{};
    Closure closure = Closure::open;
    /// Whether each cycle or path stands for two tours, one in each direction.
    bool both_directions = false;
    /// Whether tours that are images of each other count once.
    bool distinct = false;

    [[nodiscard]] unsigned directions() const { return both_directions ? 2 : 1; }
    /// Whether the colours allow an open tour to have these two ends.
    [[nodiscard]] bool may_end_on(SquareId first, SquareId last) const;
    /// Whether a symmetry leaves every clue and given end where it is.
    [[nodiscard]] bool is_kept_by(const Symmetry& symmetry) const;
};

/// Throws Error when the problem contradicts itself or names a square that is not there.
[[nodiscard]] Instance make_instance(const Problem& problem);

/// The same, for another problem on the board and piece of `graph`.
[[nodiscard]] Instance make_instance(const Problem& problem,
                                     std::shared_ptr<const MoveGraph> graph);

}  // namespace ktour
