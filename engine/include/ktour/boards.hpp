// Boards, squares and pieces as people write them. Each reader takes its whole input or throws
// Error with the cause.
#pragma once

#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ktour/problem.hpp"

namespace ktour {

struct BoardSize {
    int rows;
    int cols;
    friend bool operator==(const BoardSize&, const BoardSize&) = default;
};

/// "6x7", "6X7", "6×7", "6*7", or "8" for a square board. The area is at most Board::max_area.
[[nodiscard]] BoardSize parse_board_size(std::string_view text);

/// "b3" in either case, or "ROW,COL" from 0 at the top left. The square may be a hole.
[[nodiscard]] Square parse_square(std::string_view text, const Board& board);

/// Squares parted by commas or spaces; by spaces alone where a square is "ROW,COL".
[[nodiscard]] std::vector<Square> parse_squares(std::string_view text, const Board& board);

/// A name in any case, or "A,B". The shorter leg comes first in the result.
[[nodiscard]] Piece parse_piece(std::string_view text);

/// A drawn board. `name` is the file's, for messages. `hole` is the symbol for a hole, for files
/// that leave it in doubt: one character, or a space for an empty cell.
[[nodiscard]] Board read_board(std::istream& in, std::string_view name,
                               const std::optional<std::string>& hole = {});

/// Aligned rows of '.', '#' and clues, which read_board reads back as the same board.
[[nodiscard]] std::vector<std::string> board_lines(const Board& board);

/// A picture, as a whole SVG document. `counts` are decimal numbers of any size, one for each place
/// of the rectangle, row by row; those on holes are ignored.
[[nodiscard]] std::string heat_map_svg(const Board& board, std::span<const std::string> counts,
                                       std::string_view title);

/// "knight", or "(2,5)-leaper" for a piece with no name.
[[nodiscard]] std::string piece_name(Piece piece);

/// "b3": file a is on the left and rank 1 at the bottom of a board of `rows` rows.
[[nodiscard]] std::string chess_name(Square square, int rows);

/// "b3 (5,1)": both ways of naming a square, since people disagree about what "1,1" means.
[[nodiscard]] std::string both_names(Square square, int rows);

}  // namespace ktour
