// Cuts the lines of a board into cells, without yet deciding what their symbols mean.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "read/board_text.hpp"
#include "read/line_reader.hpp"

namespace ktour {

/// The cell that stands where a drawing leaves room for none. It is always a hole.
inline constexpr std::string_view outside_cell = " ";

struct CellRow {
    std::vector<std::string_view> cells;  ///< empty where two separators meet
    std::int64_t line = 0;
    bool after_title = false;
};

struct CellGrid {
    std::vector<CellRow> rows;
    /// Whether each character is a cell, with nothing between.
    bool packed = false;
};

/// The cells, without any labels of rows and columns. They point into `text`.
[[nodiscard]] CellGrid board_cells(BoardText& text, const LineReader& source);

}  // namespace ktour
