// A problem in words.
#include <fmt/format.h>

#include "ktour/text.hpp"
#include "problem/geometry.hpp"
#include "problem/names.hpp"

namespace ktour {
namespace {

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

}  // namespace

std::string describe(const Problem& problem) {
    constexpr std::array closures{"open", "closed", "strictly open"};
    const std::string words =
        fmt::format("{} {}tours of {}", closures.at(static_cast<std::size_t>(problem.closure)),
                    problem.board.graph() ? "" : compound_name(piece_in_effect(problem)) + "'s ",
                    board_and_conditions(problem));
    return words + ", " + convention_words(problem) +
           (problem.breakdown == Breakdown::by_move ? ", by move" : "");
}

}  // namespace ktour
