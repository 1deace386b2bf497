#include "table/family.hpp"

#include <algorithm>

#include "problem/geometry.hpp"

namespace ktour {

void check_family(const Family& family) {
    const Problem& problem = family.problem;
    if (!is_rectangle(problem.board))
        throw Error("a table is of rectangles, not of boxes or graphs");
    if (problem.board.has_holes() || problem.board.has_clues())
        throw Error("a table's boards have no holes or clues");
    if (!problem.required.empty() || !problem.forbidden.empty())
        throw Error("a table has no required or forbidden moves");
    if (problem.breakdown != Breakdown::none) throw Error("a table cannot be by start or by move");
    check_problem(problem);
}

Problem problem_at(const Family& family, BoardSize size) {
    Problem problem = family.problem;
    const int more_rows = size.rows - problem.board.rows();
    problem.board = Board(size.rows, size.cols, problem.board.surface());
    if (problem.from && family.from_origin == RowOrigin::bottom) problem.from->row += more_rows;
    if (problem.to && family.to_origin == RowOrigin::bottom) problem.to->row += more_rows;
    return problem;
}

bool is_transposable(const Family& family) {
    const Problem& problem = family.problem;
    const Surface surface = problem.board.surface();
    return (surface == Surface::plane || surface == Surface::torus) && !fixes_a_step(problem) &&
           problem.symmetry != NamedSymmetry::left_right &&
           problem.symmetry != NamedSymmetry::top_bottom;
}

int reach_of(const Family& family) {
    const Compound piece = piece_in_effect(family.problem);
    int reach = 1;
    for (const std::vector<Piece>* const leaps : {&piece.leaps, &piece.rides}) {
        for (const Piece leap : *leaps) reach = std::max(reach, leap.b);
    }
    return reach;
}

int settled_length(const Family& family) {
    const Problem& problem = family.problem;
    int inset = 0;
    for (const auto& [end, origin] :
         {std::pair(problem.from, family.from_origin), std::pair(problem.to, family.to_origin)}) {
        if (end)
            inset = std::max(
                {inset, end->col,
                 origin == RowOrigin::top ? end->row : problem.board.rows() - 1 - end->row});
    }
    // Each end shows for two moves, and a folded board is half as long.
    constexpr int moves_apart = 10;
    return 2 * (inset + 1) + moves_apart * reach_of(family);
}

}  // namespace ktour
