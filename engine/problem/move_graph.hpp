// The board as both methods see it: numbered squares, the moves between them, and its symmetries.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "ktour/problem.hpp"

namespace ktour {

/// A square's number in its graph. Holes have none.
using SquareId = std::int32_t;

/// A rotation or reflection of the board: the image of each square.
using Symmetry = std::vector<SquareId>;

/// Every move of a leaper changes this colour. It is the chessboard's only for some leapers.
enum class Colour : std::uint8_t { light, dark };

/// Squares are numbered along the short side first, so a board and its transpose have one graph.
class MoveGraph {
public:
    static constexpr int max_moves = 8;

    MoveGraph(const Board& board, Piece piece);

    [[nodiscard]] SquareId size() const { return static_cast<SquareId>(places_.size()); }
    [[nodiscard]] Square place(SquareId square) const { return places_[square]; }
    /// The number of a square that is on the board and no hole.
    [[nodiscard]] SquareId id(Square square) const { return ids_[square.row * cols_ + square.col]; }
    /// The squares one move away, in ascending order.
    [[nodiscard]] std::span<const SquareId> moves(SquareId square) const {
        return {moves_[square].to.data(), moves_[square].count};
    }
    [[nodiscard]] bool adjacent(SquareId a, SquareId b) const;
    /// Colours are comparable only within one connected part.
    [[nodiscard]] Colour colour(SquareId square) const { return colours_[square]; }
    /// The light squares less the dark ones.
    [[nodiscard]] int light_surplus() const { return light_surplus_; }
    /// How many connected parts the board falls into.
    [[nodiscard]] int parts() const { return parts_; }
    /// The rotations and reflections that keep the holes, each once; the identity is first.
    [[nodiscard]] const std::vector<Symmetry>& symmetries() const { return symmetries_; }
    /// The rows and columns of the smallest rectangle that holds every square.
    [[nodiscard]] int height() const { return height_; }
    [[nodiscard]] int width() const { return width_; }
    /// A square's place within that rectangle.
    [[nodiscard]] Square offset(SquareId square) const {
        return {places_[square].row - corner_.row, places_[square].col - corner_.col};
    }

private:
    struct Moves {
        std::array<SquareId, max_moves> to{};
        std::size_t count = 0;
    };

    /// Squares are numbered in the order of this.
    [[nodiscard]] Square in_numbering(Square place) const {
        return width_ > height_ ? Square{place.col, place.row} : place;
    }
    void number_squares(const Board& board);
    void connect(const Board& board, Piece piece);
    void paint();
    void find_symmetries(const Board& board);

    int cols_;
    Square corner_;
    int height_ = 0;
    int width_ = 0;
    std::vector<Square> places_;
    std::vector<SquareId> ids_;
    std::vector<Moves> moves_;
    std::vector<Colour> colours_;
    int light_surplus_ = 0;
    int parts_ = 0;
    std::vector<Symmetry> symmetries_;
};

}  // namespace ktour
