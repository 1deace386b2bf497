// The board as every method sees it: numbered squares, the moves between them, those that a tour
// must use, and the symmetries of all that.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "problem/geometry.hpp"
#include "runtime/runtime.hpp"

namespace ktour {

/// A square's number in its graph. Holes have none.
using SquareId = std::int32_t;

/// A square's number on its board, along the rows from 0, holes included.
using Cell = std::int32_t;

/// A move by its squares' numbers.
using Link = std::pair<SquareId, SquareId>;

[[nodiscard]] constexpr Link ordered(SquareId a, SquareId b) {
    return a < b ? Link(a, b) : Link(b, a);
}

/// A way to lay the board on itself: the image of each square.
using Symmetry = std::vector<SquareId>;

[[nodiscard]] inline Link image_of(Link link, const Symmetry& symmetry) {
    return ordered(symmetry[link.first], symmetry[link.second]);
}

/// First `inner`, and then `outer`.
[[nodiscard]] inline Symmetry product(const Symmetry& outer, Symmetry inner) {
    for (SquareId& image : inner) image = outer[image];
    return inner;
}

/// On a graph with two colours every move changes this one. It is the chessboard's only for some
/// pieces.
enum class Colour : std::uint8_t { light, dark };

/// Squares are numbered along the short side first, so a board and its transpose have one graph.
class MoveGraph {
public:
    /// Throws Error for a given move that is none, and for a symmetry that the board lacks.
    /// `runtime` is as for `make_instance`.
    explicit MoveGraph(const Problem& problem, Runtime* runtime = nullptr);

    [[nodiscard]] SquareId size() const { return static_cast<SquareId>(places_.size()); }
    [[nodiscard]] Square place(SquareId square) const { return places_[square]; }
    [[nodiscard]] std::vector<Square> places_of(std::span<const SquareId> squares) const;
    /// The number of a square that is on the board and no hole.
    [[nodiscard]] SquareId id(Square square) const { return ids_[square.row * cols_ + square.col]; }

    [[nodiscard]] Cell cell(SquareId square) const {
        return places_[square].row * cols_ + places_[square].col;
    }

    /// The squares one move away, in ascending order. Forbidden moves are left out.
    [[nodiscard]] std::span<const SquareId> moves(SquareId square) const {
        return {targets_.data() + first_move_[square], targets_.data() + first_move_[square + 1]};
    }
    /// Each of those moves once, in ascending order.
    [[nodiscard]] std::vector<Link> links() const;
    [[nodiscard]] std::size_t link_count() const { return targets_.size() / 2; }
    [[nodiscard]] bool adjacent(SquareId a, SquareId b) const;
    /// The same, but a forbidden move counts too.
    [[nodiscard]] bool is_move(SquareId a, SquareId b) const;
    [[nodiscard]] std::size_t most_moves() const { return most_moves_; }
    [[nodiscard]] bool has_triangle() const;

    /// In ascending order. With a symmetry asked for, they include their images.
    [[nodiscard]] const std::vector<Link>& required() const { return required_; }
    [[nodiscard]] const std::vector<Link>& forbidden() const { return forbidden_; }
    [[nodiscard]] bool is_required(SquareId a, SquareId b) const;

    /// False if there is a cycle of odd length. Every square is then light, with no surplus.
    [[nodiscard]] bool has_two_colours() const { return has_two_colours_; }
    /// Colours are comparable only within one connected part.
    [[nodiscard]] Colour colour(SquareId square) const { return colours_[square]; }
    /// The light squares less the dark ones.
    [[nodiscard]] int light_surplus() const { return light_surplus_; }
    /// How many connected parts the board falls into.
    [[nodiscard]] int parts() const { return parts_; }

    /// Those that keep the holes and the given moves, each once; the identity is first.
    [[nodiscard]] const std::vector<Symmetry>& symmetries() const { return symmetries_; }
    /// The first of those, which turn or reflect the rectangle as a whole.
    [[nodiscard]] std::span<const Symmetry> flips() const {
        return std::span(symmetries_).first(flip_names_.size());
    }
    /// Nothing for the identity.
    [[nodiscard]] std::optional<NamedSymmetry> name_of_flip(std::size_t flip) const {
        return flip_names_[flip];
    }
    /// The place among the flips of the symmetry that is asked for; 0 without one.
    [[nodiscard]] std::size_t wanted_flip() const { return wanted_flip_; }

    /// Whether it is one leaper's on a flat rectangle, which may have holes and given moves.
    [[nodiscard]] bool is_plain() const { return is_plain_; }
    /// The rows and columns of the smallest rectangle that holds every square of a flat board, and
    /// of the whole of any other.
    [[nodiscard]] int height() const { return height_; }
    [[nodiscard]] int width() const { return width_; }
    /// A square's place within that rectangle.
    [[nodiscard]] Square offset(SquareId square) const {
        return {places_[square].row - corner_.row, places_[square].col - corner_.col};
    }

private:
    /// Books so much more memory, and the work of filling it.
    void take(Bytes bytes);
    void number_squares(const Board& board);
    [[nodiscard]] std::vector<Link> given_links(const Problem& problem,
                                                const std::vector<Move>& moves,
                                                const Symmetry& wanted) const;
    void connect(const Problem& problem);
    void paint();

    // These are in symmetries.cpp.
    struct Flip;
    [[nodiscard]] std::vector<Flip> flips_of(const Problem& problem) const;
    /// Empty if a square's image is a hole.
    [[nodiscard]] Symmetry symmetry_of(const SquareMap& map) const;
    /// Empty if none is asked for.
    [[nodiscard]] Symmetry wanted_symmetry(const Problem& problem) const;
    void find_symmetries(const Problem& problem, const Symmetry& wanted);

    Runtime* runtime_;
    Grant grant_;
    int cols_;
    bool is_plain_;
    Square corner_;
    int height_ = 0;
    int width_ = 0;
    std::vector<Square> places_;
    std::vector<SquareId> ids_;
    std::vector<std::size_t> first_move_{0};
    std::vector<SquareId> targets_;
    std::size_t most_moves_ = 0;
    std::vector<Link> required_;
    std::vector<Link> forbidden_;
    bool has_two_colours_ = true;
    std::vector<Colour> colours_;
    int light_surplus_ = 0;
    int parts_ = 0;
    std::vector<Symmetry> symmetries_;
    std::vector<std::optional<NamedSymmetry>> flip_names_;
    std::size_t wanted_flip_ = 0;
};

}  // namespace ktour
