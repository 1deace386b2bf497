// The layouts of a drawn board: how its rows part into cells.
#pragma once

#include "read/board_rows.hpp"

namespace ktour {

/// What a short or indented row lacks.
inline constexpr std::string_view outside_cell = " ";

struct CellRow {
    std::vector<std::string_view> cells;
    LineNumber line = 0;
    bool after_title = false;
    friend bool operator==(const CellRow&, const CellRow&) = default;
};

struct CellGrid {
    std::vector<CellRow> rows{};
    /// Whether each character is a cell.
    bool packed = false;
    friend bool operator==(const CellGrid& a, const CellGrid& b) { return a.rows == b.rows; }
};

/// Without labels or a line of sizes. Each cell is empty, a number or one symbol.
[[nodiscard]] CellGrid board_cells(const DrawnRows& drawn, const LineReader& source);

}  // namespace ktour
