#include "count/describe.hpp"

#include <fmt/core.h>

#include "problem/names.hpp"

namespace ktour {
namespace {

std::string several(int count, const char* thing) {
    return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

std::string board_words(const Board& board) {
    int clues = 0;
    for (int row = 0; row < board.rows(); ++row) {
        for (int col = 0; col < board.cols(); ++col) clues += board.clue({row, col}) ? 1 : 0;
    }
    std::string words = fmt::format("{}x{}", board.rows(), board.cols());
    const int holes = board.rows() * board.cols() - board.squares();
    if (holes > 0) words += " with " + several(holes, "hole");
    if (clues > 0) words += (holes > 0 ? " and " : " with ") + several(clues, "clue");
    return words;
}

const char* convention_words(const Problem& problem) {
    const bool closed = problem.closure == Closure::closed;
    if (problem.breakdown == Breakdown::by_start) return "as numberings, from each square in turn";
    if (fixes_a_step(problem)) {
        return closed ? "as numberings that end one move from their start" : "as numberings";
    }
    switch (convention_in_effect(problem)) {
        case Convention::distinct:
            return "undirected and up to rotation and reflection";
        case Convention::undirected:
            return closed ? "as cycles with no start and no direction"
                          : "a tour and its reverse counting once";
        default:
            return closed ? "as cycles with no start, in both directions"
                          : "as numberings from every start, closable ones included";
    }
}

Problem in_effect(Problem problem) {
    problem.convention = convention_in_effect(problem);
    problem.piece = normalised(problem.piece);
    return problem;
}

}  // namespace

std::string describe(const Problem& problem) {
    std::string words =
        fmt::format("{} {}'s tours of {}", problem.closure == Closure::closed ? "closed" : "open",
                    piece_name(problem.piece), board_words(problem.board));
    if (problem.from) words += " from " + both_names(*problem.from, problem.board.rows());
    if (problem.to) words += " to " + both_names(*problem.to, problem.board.rows());
    return words + ", " + convention_words(problem);
}

bool same_problem(const Problem& a, const Problem& b) { return in_effect(a) == in_effect(b); }

}  // namespace ktour
