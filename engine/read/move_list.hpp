// Gathers the squares of a move list, which may take one line or many, and finds their board.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "read/grid_block.hpp"
#include "read/judge.hpp"
#include "read/line_reader.hpp"
#include "read/seen_set.hpp"

namespace ktour {

enum class Notation {
    chess,         ///< until the board's height is known, a Square's row holds its rank
    pairs,         ///< row and column, from 0 or from 1
    worded_pairs,  ///< the same, each at the end of a line of words
};

class MoveList {
public:
    using Squares = std::span<const Square>;

    explicit MoveList(const LineReader& source) : source_(source) {}

    [[nodiscard]] bool empty() const { return squares_.empty(); }
    [[nodiscard]] bool holds(Notation notation) const { return !empty() && notation_ == notation; }
    /// Whether it is only a title or two, such as "Start: (0, 0)".
    [[nodiscard]] bool is_stray() const {
        return notation_ == Notation::worded_pairs && squares_.size() < 4;
    }
    /// Whether a line starts another list: it does when it goes over the same ground again.
    [[nodiscard]] bool is_ended_by(Squares line, Notation notation, Gap gap) const;
    void add(Squares squares, Notation notation, std::int64_t line);
    void clear();

    /// The list on the smallest rectangle that holds it and the board. Lasts until the next call.
    [[nodiscard]] const SquareList& route(const std::optional<Board>& board);

private:
    [[nodiscard]] bool is_next_link(Squares line) const;
    [[nodiscard]] int origin(const std::optional<Board>& board) const;

    const LineReader& source_;
    Notation notation_ = Notation::chess;
    std::vector<Square> squares_;
    SeenSet seen_;
    Square largest_;
    bool has_zero_ = false;
    /// How many lines it has, if each is two squares that do not go on from the line before.
    int loose_pairs_ = 0;
    SquareList route_;
};

}  // namespace ktour
