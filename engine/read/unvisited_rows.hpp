// A search that gets stuck may leave a whole row unvisited, and that row then looks like a border.
#pragma once

#include "read/judge.hpp"
#include "read/tour_rows.hpp"

namespace ktour {

/// Adds such rows to a grid that was read from the rows from `first` on. Lines of dashes or of
/// empty cells are borders only if they frame the grid, part all its rows, underline its headings,
/// or part it from the next grid.
void add_unvisited_rows(StepGrid& grid, TourRows& rows, std::size_t first);

}  // namespace ktour
