// The names of squares and pieces, as messages and output give them.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "ktour/problem.hpp"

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

/// The same leap with the shorter leg first.
[[nodiscard]] Piece normalised(Piece piece);

/// "knight", or "(2,5)-leaper" for a piece with no name.
[[nodiscard]] std::string piece_name(Piece piece);

/// "a" to "z", then "aa", "ab" and so on, as in a spreadsheet.
[[nodiscard]] std::string file_name(int col);

/// "b3": file a is on the left and rank 1 at the bottom of a board of `rows` rows.
[[nodiscard]] std::string chess_name(Square square, int rows);

/// "b3 (5,1)": both ways of naming a square, since people disagree about what "1,1" means.
[[nodiscard]] std::string both_names(Square square, int rows);

}  // namespace ktour
