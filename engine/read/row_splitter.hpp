// Cuts a line of numbers into rows. A line is one row unless brackets, semicolons or the commas of
// "0,0 1,2" say otherwise, and a row inside nested brackets may run over several lines.
#pragma once

#include <span>
#include <vector>

#include "ktour/problem.hpp"
#include "read/tour_line.hpp"

namespace ktour {

class RowSplitter {
public:
    struct Row {
        std::size_t begin = 0;
        std::size_t size = 0;
        /// Whether a list of rows closed just before it.
        bool starts_list = false;
    };

    /// Finds the rows that end on this line, and forgets those before.
    void split(const TourLine& line);
    /// Forgets the brackets that are open.
    void reset();

    [[nodiscard]] std::span<const Row> rows() const { return rows_; }
    /// Step numbers, or the constants of StepGrid.
    [[nodiscard]] std::span<const int> cells(const Row& row) const {
        return {&cells_[row.begin], row.size};
    }
    [[nodiscard]] bool has_open_row() const { return row_begin_ < cells_.size(); }
    /// Whether the line closed a list of rows.
    [[nodiscard]] bool closed_list() const { return closed_list_; }
    /// Reads the rows as coordinates, if they show that they are or `expected` says so.
    [[nodiscard]] bool read_pairs(bool expected, std::vector<Square>& squares) const;

private:
    void split_structured(Tokens tokens);
    void add_cell(const Token& token);
    void end_row();

    std::vector<int> cells_;
    std::vector<Row> rows_;
    std::size_t row_begin_ = 0;
    int depth_ = 0;
    bool after_close_ = false;
    bool closed_list_ = false;
    bool written_as_pairs_ = false;
};

}  // namespace ktour
