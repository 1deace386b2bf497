// What to count: a board, a piece, and which tours are wanted.
#pragma once

#include <compare>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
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

/// A move between two squares, in either direction.
struct Move {
    Square a;
    Square b;
    friend auto operator<=>(const Move&, const Move&) = default;
};

/// A leaper: it moves `a` squares along one axis and `b` along the other. The default is the
/// knight.
struct Piece {
    int a = 1;
    int b = 2;
    friend bool operator==(const Piece&, const Piece&) = default;
};

/// A piece with several kinds of move: the king has the leaps {0, 1} and {1, 1}. A ride repeats a
/// leap in a straight line, over visited squares but not over holes: the rook has the ride {0, 1}.
struct Compound {
    std::vector<Piece> leaps{};
    std::vector<Piece> rides{};
    friend bool operator==(const Compound&, const Compound&) = default;
};

/// The piece that makes the tours: `{1, 3}`, a Piece or a Compound. It has each leap and ride once,
/// in ascending order and with the shorter leg first, so that equal pieces compare equal.
class Mover {
public:
    Mover(Piece leaper = {}) : Mover(Compound{.leaps = {leaper}}) {}
    Mover(int a, int b) : Mover(Piece{a, b}) {}
    Mover(Compound piece);

    [[nodiscard]] const Compound& moves() const { return moves_; }
    friend bool operator==(const Mover&, const Mover&) = default;

private:
    Compound moves_;
};

enum class Surface {
    plane,
    cylinder,  ///< the left and right edges are joined
    torus,     ///< so are the top and the bottom
    moebius,   ///< the left and right edges are joined with a flip
};

/// An undirected graph. An edge is two places in `names`.
struct Graph {
    static constexpr int max_vertices = 20'000;

    std::vector<std::string> names{};
    std::vector<std::pair<int, int>> edges{};
    friend bool operator==(const Graph&, const Graph&) = default;
};

/// A rectangle, a box or a graph, perhaps with holes and clues. Every method throws Error for a
/// square off the board.
class Board {
public:
    /// The limit on rows times columns.
    static constexpr int max_area = 1'000'000;

    /// The limit on the moves between its squares.
    static constexpr int max_moves = 10'000'000;

    Board(int rows, int cols);
    Board(int rows, int cols, Surface surface);
    /// The layers lie one under another, so that `rows()` is `layers` times `rows`.
    [[nodiscard]] static Board box(int layers, int rows, int cols);
    /// Vertex v is the square {0, v}, and the edges are the moves, whatever the piece. Repeated
    /// edges count once and loops are dropped.
    [[nodiscard]] static Board of_graph(Graph graph);

    /// Takes a square out of the board. Throws Error if it has a clue.
    void add_hole(Square square);
    /// Fixes the step, counted from 1, that must fall on a square. Throws Error on a hole.
    void add_clue(Square square, int step);

    void clear_clues();
    /// Throws Error for a box or a graph.
    void set_surface(Surface surface);

    [[nodiscard]] int rows() const { return rows_; }
    [[nodiscard]] int cols() const { return cols_; }
    [[nodiscard]] Surface surface() const { return surface_; }
    [[nodiscard]] bool is_box() const { return layers_.has_value(); }
    [[nodiscard]] int layers() const { return layers_.value_or(1); }
    /// Nothing unless the board is a graph.
    [[nodiscard]] const std::optional<Graph>& graph() const { return graph_; }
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
    Surface surface_ = Surface::plane;
    std::optional<int> layers_;
    std::optional<Graph> graph_;
};

enum class Closure {
    open,           ///< any tour, whether or not its last square is a move from its first
    closed,         ///< only tours that could return to their first square
    strictly_open,  ///< only tours that could not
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
    by_move,   ///< the counted tours that use each move
};

/// The rotations and reflections of a rectangle. `diagonal` runs from the top left corner.
enum class NamedSymmetry {
    half_turn,
    quarter_turn,
    left_right,
    top_bottom,
    diagonal,
    antidiagonal
};

/// A given end or a clue fixes the direction, so it goes only with `standard` or `directed`.
struct Problem {
    Board board;
    Mover piece{};
    Closure closure = Closure::open;
    Convention convention = Convention::standard;
    std::optional<Square> from{};
    std::optional<Square> to{};
    Breakdown breakdown = Breakdown::none;
    /// Only tours whose drawing this leaves unchanged.
    std::optional<NamedSymmetry> symmetry{};
    /// Only tours that use all of the first and none of the second. A closed tour uses the move
    /// from its last square to its first.
    std::vector<Move> required{};
    std::vector<Move> forbidden{};
    friend bool operator==(const Problem&, const Problem&) = default;
};

/// Throws Error if the problem contradicts itself or names a square that is not there.
void check_problem(const Problem& problem);

/// The moves of the problem's piece. A graph has its edges instead, and this gives the knight's.
[[nodiscard]] Compound piece_in_effect(const Problem& problem);

/// Whether the piece can go from one square to the other.
[[nodiscard]] bool is_move(const Board& board, const Compound& piece, Move move);

/// Whether an end or a clue is given, so that numberings are what is counted.
[[nodiscard]] bool fixes_a_step(const Problem& problem);

/// The problem's convention, with `standard` replaced by what it means here.
[[nodiscard]] Convention convention_in_effect(const Problem& problem);

}  // namespace ktour
