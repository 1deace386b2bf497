// An order with a narrow frontier for a graph that has no lines to go by.
#pragma once

#include <optional>

#include "problem/square_orders.hpp"
#include "runtime/runtime.hpp"

namespace ktour {

/// What becomes of squares whose neighbours are all taken. They cost nothing, but fill the
/// frontier.
enum class Surrounded { may_wait, go_first };

/// The best that a beam search finds; nothing if its frontier would pass `widest`. `stake` is the
/// work of the best order known, and limits the effort. The same on every machine. Throws Halted.
[[nodiscard]] std::optional<SquareOrder> narrow_order(const MoveGraph& graph, int widest,
                                                      double stake, Surrounded surrounded,
                                                      Runtime& runtime);

}  // namespace ktour
