// The orders in which a sweep might cross the board. The sweep picks one by its cost.
#pragma once

#include <cstdint>
#include <vector>

#include "problem/move_graph.hpp"

namespace ktour {

struct OrderedSquare {
    SquareId square;
    /// The squares of one phase follow each other, and touch about half of the frontier at most.
    int phase;
    /// Sorts the frontier across the line, such that a mirror image comes out reversed. The middle
    /// of the line is 0, which no square has.
    std::int64_t across;
};

using SquareOrder = std::vector<OrderedSquare>;

inline constexpr int square_order_kinds = 16;

/// The same kind of order, starting from the last line.
constexpr int from_the_other_end(int kind) { return kind ^ 4; }

/// The kind below 8 goes along the longer side. This one goes by rows, or by columns, whatever the
/// sides are.
[[nodiscard]] int kind_along(const MoveGraph& graph, int kind, bool by_rows);

/// How many squares a line of that order has, on average.
[[nodiscard]] int mean_line(const MoveGraph& graph, int kind);

/// One of the orders: by rows or columns, from either end, with four ways to take a line.
[[nodiscard]] SquareOrder square_order(const MoveGraph& graph, int kind);

}  // namespace ktour
