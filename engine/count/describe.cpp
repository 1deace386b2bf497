#include "count/describe.hpp"

#include <fmt/format.h>

#include "count/json.hpp"
#include "problem/geometry.hpp"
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
    std::string words = board_name(board);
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
            return is_flat(problem.board) ? "undirected and up to rotation and reflection"
                                          : "undirected and up to the board's symmetries";
        case Convention::undirected:
            return closed ? "as cycles with no start and no direction"
                          : "a tour and its reverse counting once";
        default:
            return closed ? "as cycles with no start, in both directions"
                   : problem.closure == Closure::open
                       ? "as numberings from every start, closable ones included"
                       : "as numberings from every start";
    }
}

std::string moves_words(const char* lead, const std::vector<Move>& moves, const Board& board) {
    constexpr std::size_t most_named = 8;
    if (moves.size() > most_named) return fmt::format(" {} {} given moves", lead, moves.size());
    std::string words;
    for (const Move move : moves) words += " " + move_name(move, board);
    return words.empty() ? words : fmt::format(" {}{}", lead, words);
}

}  // namespace

std::string describe(const Problem& problem) {
    constexpr std::array closures{"open", "closed", "strictly open"};
    const Board& board = problem.board;
    std::string words = fmt::format(
        "{} {}tours of {}", closures.at(static_cast<std::size_t>(problem.closure)),
        board.graph() ? "" : compound_name(piece_in_effect(problem)) + "'s ", board_words(board));
    if (problem.symmetry) words += fmt::format(" with {} symmetry", name(*problem.symmetry));
    if (problem.from) words += " from " + full_name(*problem.from, board);
    if (problem.to) words += " to " + full_name(*problem.to, board);
    words += moves_words("through", problem.required, board) +
             moves_words("avoiding", problem.forbidden, board);
    return words + ", " + convention_words(problem) +
           (problem.breakdown == Breakdown::by_move ? ", by move" : "");
}

bool same_problem(const Problem& a, const Problem& b) { return to_json(a) == to_json(b); }

}  // namespace ktour
