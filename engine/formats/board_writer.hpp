// A board as text, for the log.
#pragma once

#include <string>
#include <vector>

#include "ktour/problem.hpp"

namespace ktour {

/// Aligned rows of '.', '#' and clues, which read_board reads back as the same board.
[[nodiscard]] std::vector<std::string> board_lines(const Board& board);

}  // namespace ktour
