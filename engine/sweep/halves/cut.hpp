// Cutting a board into two halves that can be swept without each other.
//
// The cut is a band of vertices that no edge crosses. The upper half retires the vertices above it
// and the lower half those below, so both end with the cut as their frontier. Each edge inside the
// cut is decided by one of the halves.
//
// Both halves finish some vertices of the cut early. Counts that differ in how those vertices'
// moves are shared between the halves are independent from that point on. The layer there is the
// base.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "sweep/route/order.hpp"

namespace ktour {

/// A count is usually sliced on so many vertices. They give up to 81 slices: enough for checkpoints
/// and shards, and few enough that planning each costs little.
inline constexpr std::size_t usual_sliced = 4;

enum class Side { upper, lower };

struct Half {
    SweepOrder order;
    /// How many turns lead to the base.
    int base = 0;
    /// The turn of each vertex that this half knows, the hub included.
    std::vector<int> turn_of;

    /// The slot of a vertex in the layer after so many turns; nothing if it has had no edge yet.
    [[nodiscard]] std::vector<std::optional<int>> slots_of(const std::vector<Vertex>& vertices,
                                                           int turns) const;
};

/// A symmetry of the graph: the image of each vertex, the hub included.
using VertexMap = std::vector<Vertex>;

struct Cut {
    std::array<Half, 2> halves;
    /// With the hub, if there is one, in the order of the upper half's slots.
    std::vector<Vertex> vertices;
    /// Those that both halves have finished at their bases.
    std::vector<Vertex> early;
    /// A symmetry that keeps each half. Layers are then folded by it, as in a whole sweep.
    std::optional<VertexMap> mirror;
    /// A symmetry that exchanges the halves. They then have one base, and differ only in the edges
    /// that it leaves in place, which the upper half decides last.
    std::optional<VertexMap> flip;
    /// The vertices of those edges.
    std::vector<Vertex> lopsided;

    /// Rough costs, in units of one counter's step.
    double base_work = 0;
    double slice_work = 0;
    /// The part of `slice_work` that is the join's.
    double join_work = 0;
    /// Joining a counter costs each half about as much as so many of its steps.
    static constexpr double steps_per_join = 2;

    [[nodiscard]] const Half& operator[](Side side) const { return halves[static_cast<int>(side)]; }
    /// The side whose base this side starts from.
    [[nodiscard]] Side base_of(Side side) const { return flip ? Side::upper : side; }
    [[nodiscard]] std::vector<Side> sides_with_a_base() const {
        return flip ? std::vector{Side::upper} : std::vector{Side::upper, Side::lower};
    }
    /// The most ends of a block that has a partner in the other half.
    [[nodiscard]] int most_ends() const;
    /// The wider of the halves' rough costs in each respect.
    [[nodiscard]] RoughCost peak() const;
};

/// The cheapest cut; nothing if the graph is too small or too wide for one, or is no board. The
/// same on every machine: slices and shards rest on it. Throws Halted.
[[nodiscard]] std::optional<Cut> choose_cut(const CycleGraph& graph, const MoveGraph& moves,
                                            const Halt& halt = Halt());

}  // namespace ktour
