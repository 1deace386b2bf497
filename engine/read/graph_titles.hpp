// Telling the rows of a graph from the titles, the header and the footers around them.
#pragma once

#include "ktour/boards.hpp"
#include "read/graph_rows.hpp"

namespace ktour {

struct GraphTitles {
    /// How many rows at each end are no part of the graph. At least one row lies between.
    std::size_t above = 0;
    std::size_t below = 0;
    /// Whether the first rows between share no name with the others, and so may be no edges.
    bool starts_apart = false;
};

/// Throws Objection for a row that could be either.
[[nodiscard]] GraphTitles find_titles(GraphRows rows, const GraphOptions& options);

}  // namespace ktour
