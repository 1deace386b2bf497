#include "ktour/boards.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ktour {
namespace {

std::string symbol(const Board& board, Square square) {
    if (const std::optional<int> clue = board.clue(square)) return std::to_string(*clue);
    return board.is_hole(square) ? "#" : ".";
}

}  // namespace

std::vector<std::string> board_lines(const Board& board) {
    std::size_t width = 1;
    bool left_edge_is_clues = true;
    bool top_edge_is_clues = true;
    for (int row = 0; row < board.rows(); ++row) {
        for (int col = 0; col < board.cols(); ++col) {
            width = std::max(width, symbol(board, {row, col}).size());
            if (board.clue({row, col})) continue;
            if (col == 0) left_edge_is_clues = false;
            if (row == 0) top_edge_is_clues = false;
        }
    }
    // A frame keeps an edge that is full of clues from being taken for labels.
    const bool framed =
        (left_edge_is_clues && board.rows() > 1) || (top_edge_is_clues && board.cols() > 1);
    std::vector<std::string> lines;
    for (int row = 0; row < board.rows(); ++row) {
        std::string line;
        for (int col = 0; col < board.cols(); ++col) {
            line += fmt::format("{:>{}}", symbol(board, {row, col}), col == 0 ? width : width + 1);
        }
        lines.push_back(framed ? fmt::format("| {} |", line) : line);
    }
    return lines;
}

}  // namespace ktour
