#include "read/move_list.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ktour {
namespace {

// Distinct for the squares of any board of up to a thousand a side, or of one row or column.
constexpr std::size_t key(Square square) {
    return static_cast<std::size_t>(square.row) * 1009 + static_cast<std::size_t>(square.col);
}

}  // namespace

// "b3-d2" under "a1-b3": one move a line, each from where the last one ended.
bool MoveList::is_next_link(Squares line) const {
    if (line.size() != 2 || squares_.size() < 2 || line.front() != squares_.back()) return false;
    return squares_.size() > 2 || line.back() != squares_.front();
}

bool MoveList::is_ended_by(Squares line, Notation notation, Gap gap) const {
    if (empty()) return false;
    const bool words_follow =
        notation == Notation::worded_pairs && holds(Notation::pairs) && squares_.size() == 1;
    if (notation != notation_ && !words_follow) return true;
    if (gap == Gap::none && is_next_link(line)) return false;
    const auto repeats = static_cast<std::size_t>(
        std::ranges::count_if(line, [this](Square square) { return seen_.contains(key(square)); }));
    const bool retraces = 2 * repeats > std::min(line.size(), squares_.size());
    if (gap == Gap::none) return retraces && repeats > 1;
    const std::int64_t from_zero = notation_ != Notation::chess && has_zero_ ? 1 : 0;
    const std::int64_t cols = largest_.col + (notation_ == Notation::chess ? 1 : from_zero);
    const bool fills_rectangle = std::ssize(squares_) >= (largest_.row + from_zero) * cols;
    return retraces || (gap == Gap::blank && squares_.size() > 3 && fills_rectangle);
}

void MoveList::add(Squares squares, Notation notation, std::int64_t line) {
    if (empty()) route_.line = line;
    notation_ = notation;
    const bool links = is_next_link(squares);
    loose_pairs_ =
        squares.size() == 2 && !links && (empty() || loose_pairs_ > 0) ? loose_pairs_ + 1 : 0;
    if (links) squares = squares.subspan(1);
    if (squares_.size() + squares.size() > Board::max_area + 1) {
        source_.fail(line, fmt::format("the move list is too long: the limit is {} squares",
                                       Board::max_area));
    }
    for (const Square square : squares) {
        if (notation == Notation::chess && square.row == 0) {
            source_.fail(line, "a square has rank 0, but ranks start at 1");
        }
        squares_.push_back(square);
        if (!seen_.insert(key(square)) && loose_pairs_ > 2 && square != squares_.front())
            source_.fail(line,
                         "these moves are not in the order of a tour: each must start where the "
                         "last one ended");
        largest_ = {std::max(largest_.row, square.row), std::max(largest_.col, square.col)};
        has_zero_ = has_zero_ || square.row == 0 || square.col == 0;
    }
}

void MoveList::clear() {
    squares_.clear();
    seen_.clear();
    largest_ = {};
    has_zero_ = false;
    loose_pairs_ = 0;
}

// Pairs count from 1 when none holds a 0, unless the board has no square that would.
int MoveList::origin(const std::optional<Board>& board) const {
    if (has_zero_) return 0;
    if (!board || largest_.row >= board->rows() || largest_.col >= board->cols()) return 1;
    const auto on_hole = [&](Square square) { return board->is_hole(square); };
    const bool fits = std::ssize(squares_) >= board->squares();
    return fits && std::ranges::none_of(squares_, on_hole) ? 0 : 1;
}

const SquareList& MoveList::route(const std::optional<Board>& board) {
    const bool chess = notation_ == Notation::chess;
    const int first = chess ? 0 : origin(board);
    std::int64_t rows = std::int64_t{largest_.row} + (chess ? 0 : 1 - first);
    std::int64_t cols = std::int64_t{largest_.col} + 1 - first;
    const bool on_board = board && rows <= board->rows() && cols <= board->cols();
    if (on_board) {
        rows = board->rows();
        cols = board->cols();
    }
    if (rows * cols > Board::max_area) {
        source_.fail(route_.line, fmt::format("the moves span {}x{}, but the limit is {} squares",
                                              rows, cols, Board::max_area));
    }
    route_.rows = static_cast<int>(rows);
    route_.cols = static_cast<int>(cols);
    route_.pairs_from = chess ? std::nullopt : std::optional(first);
    route_.squares = squares_;
    for (Square& square : route_.squares) {
        square = {chess ? route_.rows - square.row : square.row - first, square.col - first};
    }
    route_.holes = on_board ? holes_of(*board) : std::vector<Square>();
    return route_;
}

}  // namespace ktour
