// Values as a command line gives them. Each parser takes the whole string or throws Error.
#pragma once

#include <string_view>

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

/// A name in any case, or "A,B". The shorter leg comes first in the result.
[[nodiscard]] Piece parse_piece(std::string_view text);

}  // namespace ktour
