// Where a piece can go on a rectangle, a surface or a box, and how those can be turned over.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "ktour/problem.hpp"

namespace ktour {

/// Whether the board is one rectangle of squares, on any surface.
[[nodiscard]] inline bool is_rectangle(const Board& board) {
    return !board.is_box() && !board.graph();
}
[[nodiscard]] inline bool is_flat(const Board& board) {
    return is_rectangle(board) && board.surface() == Surface::plane;
}

/// In reading order.
[[nodiscard]] std::vector<Square> holes_of(const Board& board);

/// The piece's one leap, if it has no other move.
[[nodiscard]] std::optional<Piece> single_leap(const Compound& piece);

/// The board, which is no graph, must outlive it.
class Geometry {
public:
    Geometry(const Board& board, const Compound& piece);

    /// Replaces `out` by the squares one move away, some perhaps more than once.
    void moves_from(Square from, std::vector<Square>& out) const;

private:
    struct Direction {
        int layers;
        int rows;
        int cols;
        bool rides;
        friend auto operator<=>(const Direction&, const Direction&) = default;
    };

    /// Nothing if so many leaps lead off the board.
    [[nodiscard]] std::optional<Square> after(Square from, Direction direction, int leaps) const;

    const Board& board_;
    int layer_rows_;
    std::vector<Direction> directions_;
};

/// Tells moves from other pairs of squares. The board must outlive it.
class MoveRule {
public:
    MoveRule(const Board& board, const Compound& piece)
        : board_(board),
          leap_(is_flat(board) ? single_leap(piece) : std::nullopt),
          geometry_(board, piece) {}

    /// The squares must be on the board.
    [[nodiscard]] bool has(Move move) const;

private:
    const Board& board_;
    std::optional<Piece> leap_;
    Geometry geometry_;
};

/// A block of a board: its first layer, row and column, and how many it has of each.
struct Extent {
    using Triple = std::array<int, 3>;
    Triple first{};
    Triple sides{};
};

[[nodiscard]] Extent whole_of(const Board& board);

/// What a board's symmetries turn over: all but the margins of holes along edges that are not
/// joined. A Moebius strip is whole, as its join flips it about the middle of all its rows.
[[nodiscard]] Extent without_margins(const Board& board);

using SquareMap = std::function<Square(Square)>;

/// The shifts of a surface along its joined sides, or the turns and reflections of a box's extent.
/// The identity is first, and is all that any other board has.
[[nodiscard]] std::vector<SquareMap> motions_of(const Board& board, const Extent& extent);

}  // namespace ktour
