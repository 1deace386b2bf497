#include <fmt/core.h>

#include <cstdint>

#include "ktour/problem.hpp"

namespace ktour {
namespace {

// A cell holds its clue's step, or one of these.
constexpr int free_cell = 0;
constexpr int hole_cell = -1;

std::size_t checked_area(int rows, int cols) {
    if (rows < 1 || cols < 1) {
        throw Error(
            fmt::format("a {}x{} board is empty: each side must be at least 1", rows, cols));
    }
    const std::int64_t area = std::int64_t{rows} * cols;
    if (area > Board::max_area) {
        throw Error(fmt::format("a {}x{} board is too large: the limit is {} squares", rows, cols,
                                Board::max_area));
    }
    return static_cast<std::size_t>(area);
}

}  // namespace

Board::Board(int rows, int cols)
    : rows_(rows), cols_(cols), cells_(checked_area(rows, cols), free_cell) {}

void Board::add_hole(Square square) {
    int& cell = cells_[index(square)];
    if (cell > free_cell) {
        throw Error(fmt::format("clue {} is on a hole, at {},{}", cell, square.row, square.col));
    }
    if (cell == free_cell) ++holes_;
    cell = hole_cell;
}

void Board::add_clue(Square square, int step) {
    int& cell = cells_[index(square)];
    if (step < 1) throw Error(fmt::format("clue {} is before the first step, which is 1", step));
    if (cell == hole_cell) {
        throw Error(fmt::format("clue {} is on a hole, at {},{}", step, square.row, square.col));
    }
    if (cell != free_cell && cell != step) {
        throw Error(
            fmt::format("clues {} and {} are both on {},{}", cell, step, square.row, square.col));
    }
    cell = step;
    has_clues_ = true;
}

bool Board::contains(Square square) const {
    return square.row >= 0 && square.row < rows_ && square.col >= 0 && square.col < cols_;
}

bool Board::is_hole(Square square) const { return cells_[index(square)] == hole_cell; }

std::optional<int> Board::clue(Square square) const {
    const int cell = cells_[index(square)];
    return cell > free_cell ? std::optional(cell) : std::nullopt;
}

std::size_t Board::index(Square square) const {
    if (!contains(square)) {
        throw Error(fmt::format("square {},{} is off the {}x{} board", square.row, square.col,
                                rows_, cols_));
    }
    const int cell = square.row * cols_ + square.col;
    return static_cast<std::size_t>(cell);
}

}  // namespace ktour
