// The lines of a graph file as rows of cells: edges, lists of neighbours or the rows of a matrix.
#pragma once

#include "read/words.hpp"

namespace ktour {

struct GraphRow {
    LineNumber line = 0;
    /// Only a spreadsheet has empty ones.
    std::vector<std::string> cells{};
    /// Whether a colon or a bracket sets the first cell apart.
    bool keyed = false;
    /// Whether separators part the cells, and spaces do not.
    bool in_sheet = false;
};

using GraphRows = std::span<const GraphRow>;

/// Without comments, rules, and the data that follows an edge in brackets. Throws Objection for an
/// arrow, and for a spreadsheet's error value.
[[nodiscard]] std::vector<GraphRow> graph_rows(std::span<const Line> lines);

}  // namespace ktour
