// The layouts of graphs that name themselves. Each gives nothing for a file that does not, and
// throws Objection for one that does and is damaged or directed.
#pragma once

#include "read/graph_builder.hpp"
#include "read/words.hpp"

namespace ktour {

[[nodiscard]] std::optional<FoundGraph> as_tsplib(std::span<const Line> lines);
[[nodiscard]] std::optional<FoundGraph> as_dimacs(std::span<const Line> lines);

/// The lines that each hold a graph in graph6 or sparse6. All others must be titles or comments.
[[nodiscard]] std::vector<const Line*> graph6_lines(std::span<const Line> lines);
[[nodiscard]] FoundGraph from_graph6(const Line& line);

}  // namespace ktour
