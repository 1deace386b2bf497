// The layouts of graphs that are bare rows. Each gives nothing for rows that are not of its kind,
// and may throw Objection.
#pragma once

#include "read/graph_builder.hpp"
#include "read/graph_rows.hpp"

namespace ktour {

/// The rows of a graph without those around it. There is at least one.
struct GraphBody {
    GraphRows rows;
    /// The row just above them, if there is one.
    const GraphRow* header = nullptr;
    /// Whether the user has named the layout, which settles its doubts.
    bool is_named = false;
    /// Whether the reading will be taken only if it matches a line of sizes.
    bool is_sized = false;
};

using GraphReading = std::optional<Reading<FoundGraph>>;

/// Whether the cell is a usual heading for a column of vertices.
[[nodiscard]] bool names_an_end(std::string_view cell);

[[nodiscard]] GraphReading as_edges(const GraphBody& body);
/// Each row is a vertex and then its neighbours.
[[nodiscard]] GraphReading as_adjacency(const GraphBody& body);
/// Each row is only the neighbours, and its place is its vertex.
[[nodiscard]] GraphReading as_bare_adjacency(const GraphBody& body);
[[nodiscard]] GraphReading as_matrix(const GraphBody& body);

}  // namespace ktour
