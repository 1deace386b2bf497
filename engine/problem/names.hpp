// The names of squares and pieces, as messages and output give them.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "ktour/boards.hpp"

namespace ktour {

struct NamedPiece {
    std::string_view name;
    Piece piece;
};

/// Where two names share a leap, the first is the one that is printed.
inline constexpr std::array<NamedPiece, 14> named_pieces{{
    {"knight", {1, 2}},
    {"wazir", {0, 1}},
    {"ferz", {1, 1}},
    {"fers", {1, 1}},
    {"dabbaba", {0, 2}},
    {"alfil", {2, 2}},
    {"threeleaper", {0, 3}},
    {"camel", {1, 3}},
    {"zebra", {2, 3}},
    {"tripper", {3, 3}},
    {"giraffe", {1, 4}},
    {"stag", {2, 4}},
    {"antelope", {3, 4}},
    {"flamingo", {1, 6}},
}};

/// The pieces that are no leapers.
[[nodiscard]] const std::vector<std::pair<std::string_view, Compound>>& named_compounds();

/// "knight's move", or "edge of the graph".
[[nodiscard]] std::string move_noun(const Board& board, const Compound& piece);

/// Such as "6x6 with 2 holes from a1 (5,0) through c3-d5": all that a tour must fit.
[[nodiscard]] std::string board_and_conditions(const Problem& problem);

/// The same leap with the shorter leg first.
[[nodiscard]] Piece normalised(Piece piece);

/// "a" to "z", then "aa", "ab" and so on, as in a spreadsheet.
[[nodiscard]] std::string file_name(int col);

}  // namespace ktour
