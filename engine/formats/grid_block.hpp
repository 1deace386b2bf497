// Gathers rows of numbers into a grid, and finds the grid inside its labels.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "formats/judge.hpp"
#include "formats/line_reader.hpp"
#include "formats/seen_set.hpp"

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
    [[nodiscard]] bool is_ended_by(Cells row, Gap gap) const;
    void add(Cells row, Gap gap);
    void clear();

    /// Whether the block is a stray count or comment, and no attempt at a tour.
    [[nodiscard]] bool is_stray() const;
    /// The rows as coordinates, if that is what they are; otherwise nothing.
    [[nodiscard]] std::vector<Square> pairs() const;
    /// The grid without its labels. It lasts until the next call.
    [[nodiscard]] const StepGrid& numbering(const std::optional<Board>& board);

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

    const LineReader& source_;
    std::vector<int> cells_;
    Rows rows_;
    SeenSet seen_;
    SeenSet scratch_;
    int numbers_ = 0;
    int distinct_ = 0;
    int largest_ = 0;
    int rows_since_blank_ = 0;
    StepGrid numbering_;
};

}  // namespace ktour
