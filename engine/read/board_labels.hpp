// Removes the numbers that label a board's rows and columns, which must not be read as clues.
#pragma once

#include "read/board_cells.hpp"

namespace ktour {

/// What a file shows about numbers along its edges, which may be labels or clues.
struct LabelSigns {
    bool has_files = false;
    bool framed = false;      ///< every row starts with a bar
    bool bar_inside = false;  ///< a bar follows the first cell
};

/// Whether the cells count up or down by one, to or from 0 or 1.
[[nodiscard]] bool is_counting(const std::vector<std::string_view>& cells);

/// Throws Error where the numbers could be either.
void drop_labels(CellGrid& grid, LabelSigns signs, const LineReader& source);

/// Throws Error for a short first or last row of numbers alone, which may be no row at all.
void check_outer_rows(const CellGrid& grid, const LineReader& source);

/// Removes the columns at either side in which nothing is drawn.
void drop_blank_margin(CellGrid& grid, const LineReader& source);

}  // namespace ktour
