// Gathers rows of numbers into a block, and reads it in each of the layouts that numbers can have.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "read/judge.hpp"
#include "read/line_reader.hpp"
#include "read/seen_set.hpp"
#include "read/tokens.hpp"

namespace ktour {

/// What came between a line of a tour file and the data before it, from weakest to strongest.
enum class Gap { none, rule, blank };

class GridBlock {
public:
    /// Step numbers, or the constants of StepGrid.
    using Cells = std::span<const int>;

    explicit GridBlock(const LineReader& source) : source_(source) {}

    [[nodiscard]] bool empty() const { return rows_.empty(); }
    [[nodiscard]] std::int64_t line() const { return rows_.front().line; }
    [[nodiscard]] std::size_t last_width() const { return rows_.back().size; }
    /// Whether a row belongs to another grid. A gap alone does not say so, since people
    /// double-space their grids and draw rules between rows.
    [[nodiscard]] bool is_ended_by(Cells row, Gap gap, const std::optional<Board>& board) const;
    void add(Cells row, Gap gap);
    /// The lines around its rows. Dashes in every column are a rule, or a row that was never
    /// visited.
    void add_rule(std::string_view line);
    void add_blank() {
        if (empty()) dashes_.clear();
    }
    void add_title(Tokens tokens);
    void clear();

    /// Whether the block is a stray count or comment, and no attempt at a tour.
    [[nodiscard]] bool is_stray(bool after_a_title) const;

    /// A row and a column on each line; nothing if that is not what they are.
    [[nodiscard]] std::vector<Square> as_pairs() const;
    /// One line or one column of a given board's squares, numbered along its rows from 0 or 1.
    [[nodiscard]] std::optional<SquareList> as_square_numbers(
        const std::optional<Board>& board) const;
    /// A grid of steps, without its labels. It lasts until the next call.
    [[nodiscard]] const StepGrid& as_numbering(const std::optional<Board>& board,
                                               bool next_follows);

private:
    struct Row {
        std::size_t begin = 0;
        std::size_t size = 0;     ///< up to the last cell that is not empty
        std::size_t padding = 0;  ///< the empty cells after that
        std::int64_t line = 0;
    };
    using Rows = std::vector<Row>;

    [[nodiscard]] Cells cells(const Row& row) const { return {&cells_[row.begin], row.size}; }
    [[nodiscard]] bool is_numbered_once(const Rows& rows);
    [[nodiscard]] bool is_heading(const Rows& rows) const;
    [[nodiscard]] bool has_label_column(const Rows& rows, bool left) const;
    [[nodiscard]] Rows without_labels(unsigned sides) const;
    void lay_out(const Rows& rows, const std::optional<Board>& board);
    void drop_empty_columns();
    [[nodiscard]] bool fill_around_holes(const Rows& rows, const Board& board);
    void add_unvisited_rows(const Rows& rows, bool next_follows);

    const LineReader& source_;
    std::vector<int> cells_;
    Rows rows_;
    SeenSet seen_;
    SeenSet scratch_;
    int numbers_ = 0;
    int distinct_ = 0;
    int largest_ = 0;
    int rows_since_blank_ = 0;
    /// For each line of dashes, how many rows are above it and how many cells it has.
    std::vector<std::pair<std::size_t, std::size_t>> dashes_;
    /// How many words the line above had, if that was a title.
    std::size_t title_words_ = 0;
    StepGrid numbering_;
};

/// Whether it is a grid of steps beyond doubt, though not a tour: nearly a rectangle, and mostly of
/// different numbers in range. One row or column is that only on a board given so.
[[nodiscard]] bool is_plainly_a_numbering(const StepGrid& numbering,
                                          const std::optional<Board>& board);

}  // namespace ktour
