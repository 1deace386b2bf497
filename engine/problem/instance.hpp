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

struct CycleGraph;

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
    /// If set, only the tours that this graph's cycles stand for, which are symmetric.
    std::shared_ptr<const CycleGraph> folded{};
    /// Whether it stands for longer boards too, so that nothing may rest on its colours.
    bool is_model = false;

    [[nodiscard]] unsigned directions() const { return both_directions ? 2 : 1; }
    /// The symmetry that every tour must have; null if there is none.
    [[nodiscard]] const Symmetry* wanted_symmetry() const {
        return graph->wanted_flip() == 0 ? nullptr : &graph->symmetries()[graph->wanted_flip()];
    }
    /// Whether the closure and the colours allow a path to have these two ends.
    [[nodiscard]] bool may_end_on(SquareId first, SquareId last) const;
    /// Whether a path through every square fits the clues, the closure and the required moves.
    [[nodiscard]] bool accepts(std::span<const SquareId> path) const;
    /// Whether a symmetry takes tours with the wanted symmetry to others that have it.
    [[nodiscard]] bool keeps_its_kind(const Symmetry& symmetry) const;
    /// Whether a symmetry leaves every clue and given end where it is.
    [[nodiscard]] bool is_kept_by(const Symmetry& symmetry) const;
};

/// Throws Error when the problem contradicts itself or names a square that is not there. With a
/// runtime, which must outlive it, it keeps to the budget, and throws OutOfReach and Halted.
[[nodiscard]] Instance make_instance(const Problem& problem, Runtime* runtime = nullptr);

/// The same count with no clues, if those only fix runs of moves from the ends.
[[nodiscard]] std::optional<Problem> clues_as_moves(const Problem& problem,
                                                    const Instance& instance);

/// The same as `make_instance`, for another problem with the moves of `graph`.
[[nodiscard]] Instance make_instance(const Problem& problem,
                                     std::shared_ptr<const MoveGraph> graph);

}  // namespace ktour
