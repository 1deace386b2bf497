// Decides whether what was read is a tour. It has its own idea of a leap, from the definition, so
// that it can catch a mistake in the engine's.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ktour/tours.hpp"
#include "problem/geometry.hpp"

namespace ktour {

/// A rectangle of step numbers.
struct StepGrid {
    // What a cell holds when it has no number.
    static constexpr int hole = -1;       ///< '#'
    static constexpr int unvisited = -2;  ///< a mark such as '.' or -1
    static constexpr int empty = -3;      ///< nothing between two separators
    static constexpr int absent = -4;     ///< beyond the end of a short row
    static constexpr int crossed = -5;    ///< a mark such as 'X', which is as often a hole

    int rows = 0;
    int cols = 0;
    std::vector<int> cells{};
    std::int64_t line = 0;
};

/// A list of squares, all inside the rectangle, as are the holes.
struct SquareList {
    int rows = 0;
    int cols = 0;
    std::vector<Square> squares{};
    std::vector<Square> holes{};
    /// The number that the file gives to the first row and column; none if it uses chess names.
    std::optional<int> pairs_from{};
    /// What the file says of itself.
    std::optional<Piece> piece{};
    bool claims_closed = false;
    std::int64_t line = 0;
};

/// Each call returns a verdict that lasts until the next, so that storage is reused.
class Judge {
public:
    explicit Judge(const VerifyOptions& options);

    const Verdict& operator()(const StepGrid& numbering);
    const Verdict& operator()(const SquareList& route);

private:
    /// Why something is not a tour. Empty when nothing was found.
    using Fault = std::string;

    void begin(int rows, int cols, std::int64_t line);
    const Verdict& conclude(const Fault& fault);
    void read_cells(const StepGrid& numbering);
    [[nodiscard]] bool sort_path(int first_step);
    [[nodiscard]] Fault numbering_fault(const StepGrid& numbering, int first_step);
    [[nodiscard]] Fault coverage_fault();
    [[nodiscard]] Fault size_fault() const;
    [[nodiscard]] Fault board_fault();
    [[nodiscard]] Fault move_fault();
    [[nodiscard]] Fault closure_fault(bool must_close);
    [[nodiscard]] Fault required_fault() const;
    [[nodiscard]] bool is_move(Square from, Square to);
    /// The given board if the tour is of its size, and otherwise the one that the tour shows.
    [[nodiscard]] const Board& board();
    [[nodiscard]] bool is_given_hole(Square square) const;
    [[nodiscard]] std::string name(Square square) const;

    const VerifyOptions& options_;
    Compound piece_;
    /// Set if the piece is a leaper and the board is flat. Any other takes its moves from the rule.
    std::optional<Piece> leap_;
    std::optional<Board> own_board_;
    std::optional<MoveRule> rule_;
    Verdict verdict_;
    std::optional<int> pairs_from_;
    std::vector<Visit> sorted_;
    std::vector<int> steps_;
};

}  // namespace ktour
