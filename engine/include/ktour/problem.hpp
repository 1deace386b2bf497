// What to count: a board, a piece, and which tours are wanted.
#pragma once

#include <compare>
#include <optional>
#include <span>
#include <stdexcept>
#include <vector>

namespace ktour {

/// Bad input, or a run that cannot go on. The message names the cause.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A place on a board, counted from 0 at the top left.
struct Square {
    int row = 0;
    int col = 0;
    friend auto operator<=>(const Square&, const Square&) = default;
};

/// The squares of a tour in the order of their steps.
using Tour = std::span<const Square>;

/// A leaper: it moves `a` squares along one axis and `b` along the other. The default is the
/// knight.
struct Piece {
    int a = 1;
    int b = 2;
    friend bool operator==(const Piece&, const Piece&) = default;
};

/// A rectangle, perhaps with holes and clues. Every method throws Error for a square off the board.
class Board {
public:
    /// The limit on rows times columns.
    static constexpr int max_area = 1'000'000;

    Board(int rows, int cols);

    /// Takes a square out of the board. Throws Error if it has a clue.
    void add_hole(Square square);
    /// Fixes the step, counted from 1, that must fall on a square. Throws Error on a hole.
    void add_clue(Square square, int step);

    [[nodiscard]] int rows() const { return rows_; }
    [[nodiscard]] int cols() const { return cols_; }
    /// How many squares a tour visits: the area less the holes.
    [[nodiscard]] int squares() const { return rows_ * cols_ - holes_; }
    [[nodiscard]] bool has_holes() const { return holes_ > 0; }
    [[nodiscard]] bool has_clues() const { return has_clues_; }
    /// Whether the square lies inside the rectangle, hole or not. Never throws.
    [[nodiscard]] bool contains(Square square) const;
    [[nodiscard]] bool is_hole(Square square) const;
    [[nodiscard]] std::optional<int> clue(Square square) const;

    friend bool operator==(const Board&, const Board&) = default;

private:
    [[nodiscard]] std::size_t index(Square square) const;

    int rows_;
    int cols_;
    int holes_ = 0;
    bool has_clues_ = false;
    std::vector<int> cells_;
};

enum class Closure {
    open,    ///< any tour, whether or not its last square is a move from its first
    closed,  ///< only tours that could return to their first square
};

/// When two tours count as one.
enum class Convention {
    standard,    ///< undirected for closed tours with no end or clue given; otherwise directed
    directed,    ///< a tour and its reverse are two
    undirected,  ///< a tour and its reverse are one
    distinct,    ///< undirected, and up to the board's rotations and reflections
};

/// What is wanted beside the total.
enum class Breakdown {
    none,
    by_start,  ///< the numberings that start on each square
};

/// A given end or a clue fixes the direction, so it goes only with `standard` or `directed`.
struct Problem {
    Board board;
    Piece piece{};
    Closure closure = Closure::open;
    Convention convention = Convention::standard;
    std::optional<Square> from{};
    std::optional<Square> to{};
    Breakdown breakdown = Breakdown::none;
    friend bool operator==(const Problem&, const Problem&) = default;
};

/// Throws Error if the problem contradicts itself or names a square that is not there.
void check_problem(const Problem& problem);

/// Whether an end or a clue is given, so that numberings are what is counted.
[[nodiscard]] bool fixes_a_step(const Problem& problem);

/// The problem's convention, with `standard` replaced by what it means here.
[[nodiscard]] Convention convention_in_effect(const Problem& problem);

}  // namespace ktour
