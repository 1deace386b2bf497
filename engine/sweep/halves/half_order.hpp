// The turns of one half: its own vertices, and the edges inside the cut that it decides.
#pragma once

#include "problem/square_orders.hpp"
#include "sweep/halves/cut.hpp"

namespace ktour {

struct HalfOutline {
    /// All squares, of which the half retires the first few.
    SquareOrder squares;
    int retired = 0;
    /// The last phase before the base.
    int base_phase = 0;
    /// Edges inside the cut, to be decided just before the base, and at the very end. Each list is
    /// its own mirror image.
    std::vector<Edge> before_base;
    std::vector<Edge> after_base;
};

[[nodiscard]] Half make_half(const CycleGraph& graph, const MoveGraph& moves,
                             const HalfOutline& outline, const std::optional<VertexMap>& mirror);

}  // namespace ktour
