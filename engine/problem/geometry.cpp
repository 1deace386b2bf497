#include "problem/geometry.hpp"

#include <algorithm>
#include <cstdint>

namespace ktour {
namespace {

/// The square that a place beyond the edges stands for, if the surface has one there.
std::optional<Square> wrapped(const Board& board, std::int64_t row, std::int64_t col) {
    const Surface surface = board.surface();
    const auto modulo = [](std::int64_t value, int side) { return (value % side + side) % side; };
    if (surface == Surface::torus) row = modulo(row, board.rows());
    if (surface == Surface::moebius && modulo(col, 2 * board.cols()) >= board.cols())
        row = board.rows() - 1 - row;
    if (surface != Surface::plane) col = modulo(col, board.cols());
    if (row < 0 || row >= board.rows() || col < 0 || col >= board.cols()) return {};
    return Square{static_cast<int>(row), static_cast<int>(col)};
}

using Triple = Extent::Triple;

Triple triple_of(Square square, int layer_rows) {
    return {square.row / layer_rows, square.row % layer_rows, square.col};
}

std::vector<SquareMap> box_motions(const Extent& extent, int layer_rows) {
    const Triple sides = extent.sides;
    std::vector<SquareMap> motions;
    Triple axes{0, 1, 2};
    do {
        if (Triple{sides[axes[0]], sides[axes[1]], sides[axes[2]]} != sides) continue;
        for (int flips = 0; flips < 8; ++flips) {
            motions.emplace_back([=](Square square) {
                const Triple from = triple_of(square, layer_rows);
                Triple to = extent.first;
                for (int axis = 0; axis < 3; ++axis) {
                    const int place = from[axes[axis]] - extent.first[axes[axis]];
                    to[axis] += (flips >> axis & 1) != 0 ? sides[axis] - 1 - place : place;
                }
                return Square{to[0] * layer_rows + to[1], to[2]};
            });
        }
    } while (std::ranges::next_permutation(axes).found);
    return motions;
}

}  // namespace

std::vector<Square> holes_of(const Board& board) {
    std::vector<Square> holes;
    for (int row = 0; row < board.rows() && board.has_holes(); ++row) {
        for (int col = 0; col < board.cols(); ++col) {
            if (board.is_hole({row, col})) holes.push_back({row, col});
        }
    }
    return holes;
}

std::optional<Piece> single_leap(const Compound& piece) {
    if (piece.leaps.size() != 1 || !piece.rides.empty()) return {};
    return piece.leaps.front();
}

Geometry::Geometry(const Board& board, const Compound& piece)
    : board_(board), layer_rows_(board.rows() / board.layers()) {
    const auto add = [&](Piece leap, bool rides) {
        for (const int a : {leap.a, -leap.a}) {
            for (const int b : {leap.b, -leap.b}) {
                for (const auto& [x, y] : {std::pair(a, b), std::pair(b, a)}) {
                    directions_.push_back({0, x, y, rides});
                    if (board.is_box())
                        directions_.insert(directions_.end(), {{x, 0, y, rides}, {x, y, 0, rides}});
                }
            }
        }
    };
    for (const Piece leap : piece.leaps) add(leap, false);
    for (const Piece leap : piece.rides) add(leap, true);
    std::ranges::sort(directions_);
    directions_.erase(std::ranges::unique(directions_).begin(), directions_.end());
}

std::optional<Square> Geometry::after(Square from, Direction direction, int leaps) const {
    const std::int64_t times = leaps;
    const std::int64_t col = from.col + times * direction.cols;
    if (!board_.is_box()) return wrapped(board_, from.row + times * direction.rows, col);
    const std::int64_t row = from.row % layer_rows_ + times * direction.rows;
    if (row < 0 || row >= layer_rows_) return {};
    return wrapped(board_, (from.row / layer_rows_ + times * direction.layers) * layer_rows_ + row,
                   col);
}

void Geometry::moves_from(Square from, std::vector<Square>& out) const {
    out.clear();
    for (const Direction direction : directions_) {
        // Any other ride that comes back to its square does so aslant, and goes on.
        const bool circles = board_.surface() == Surface::torus || direction.rows == 0;
        for (int leaps = 1; leaps == 1 || direction.rides; ++leaps) {
            const std::optional<Square> to = after(from, direction, leaps);
            if (!to || board_.is_hole(*to) || (*to == from && circles)) break;
            if (*to != from) out.push_back(*to);
        }
    }
}

Extent whole_of(const Board& board) {
    return {.sides = {board.layers(), board.rows() / board.layers(), board.cols()}};
}

Extent without_margins(const Board& board) {
    Extent extent = whole_of(board);
    const Surface surface = board.surface();
    if (!board.has_holes() || surface == Surface::torus || surface == Surface::moebius)
        return extent;
    Triple least = extent.sides;
    Triple most{};
    for (int row = 0; row < board.rows(); ++row) {
        for (int col = 0; col < board.cols(); ++col) {
            const Triple place = triple_of({row, col}, extent.sides[1]);
            for (int axis = 0; axis < 3 && !board.is_hole({row, col}); ++axis) {
                least[axis] = std::min(least[axis], place[axis]);
                most[axis] = std::max(most[axis], place[axis]);
            }
        }
    }
    for (int axis = 0; axis < (surface == Surface::cylinder ? 2 : 3); ++axis) {
        extent.first[axis] = least[axis];
        extent.sides[axis] = most[axis] - least[axis] + 1;
    }
    return extent;
}

std::vector<SquareMap> motions_of(const Board& board, const Extent& extent) {
    if (board.is_box()) return box_motions(extent, board.rows() / board.layers());
    const Surface surface = board.surface();
    const int downs = surface == Surface::torus ? board.rows() : 1;
    const int alongs =
        surface == Surface::plane ? 1 : board.cols() * (surface == Surface::moebius ? 2 : 1);
    std::vector<SquareMap> motions;
    for (int down = 0; down < downs; ++down) {
        for (int along = 0; along < alongs; ++along) {
            motions.emplace_back([=, &board](Square square) {
                return wrapped(board, square.row + down, square.col + along).value();
            });
        }
    }
    return motions;
}

bool MoveRule::has(Move move) const {
    if (leap_) {
        const int down = std::abs(move.a.row - move.b.row);
        const int across = std::abs(move.a.col - move.b.col);
        return std::minmax(down, across) == std::minmax(leap_->a, leap_->b);
    }
    if (const std::optional<Graph>& graph = board_.graph())
        return std::ranges::binary_search(graph->edges,
                                          std::pair<int, int>(std::minmax(move.a.col, move.b.col)));
    std::vector<Square> squares;
    geometry_.moves_from(move.a, squares);
    return std::ranges::count(squares, move.b) > 0;
}

bool is_move(const Board& board, const Compound& piece, Move move) {
    return !board.is_hole(move.a) && !board.is_hole(move.b) && MoveRule(board, piece).has(move);
}

}  // namespace ktour
