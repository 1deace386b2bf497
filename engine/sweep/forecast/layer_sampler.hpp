// The size of any layer of a sweep, from a sample of its mixes. A mix is live if the rows before it
// can give it its moves, and those after it the rest. The number of ways to do the first is the sum
// of its block's counters, which tells how long they are and how many are zero.
#pragma once

#include "problem/region.hpp"
#include "sweep/forecast/mixes.hpp"
#include "sweep/route/order.hpp"

namespace ktour {

struct LayerSize {
    Amount live;
    /// As it is stored, and the usual length of its blocks' longest counters. Both are 0 unless it
    /// was weighed.
    double bytes = 0;
    double bits = 0;
};

/// Any thread may use it. A layer is named by the number of turns before it, and is not folded.
class LayerSampler {
public:
    /// For a pass that ends after so many turns. The order must outlive it. Throws Halted.
    LayerSampler(const SweepOrder& order, int last, const Halt& halt);

    [[nodiscard]] Frontier frontier(int turns) const;

    /// Those of a vertex's edges that this order has yet to decide.
    [[nodiscard]] int edges_left(int vertex, int turns) const;

    enum class Detail { counted, weighed };
    /// It is the same on every call. Throws Halted.
    [[nodiscard]] LayerSize size(int turns, int samples, Detail detail) const;

    /// How much longer counters get between two layers that are alike.
    [[nodiscard]] double bits_gained(int from, int to) const;
    /// A layer's profiles hardly depend on what is more turns away than this.
    [[nodiscard]] int horizon() const { return horizon_; }

private:
    /// One that need not be taken, between turns.
    struct FreeEdge {
        int a;
        int b;
        int turn;
    };
    struct Vertex {
        /// Its ends of free edges, as in Region.
        std::vector<int> ends;
        /// The turns that decide its required edges.
        std::vector<int> required;
        /// The edges that this order leaves to another.
        int undecided = 0;
        /// 1 or -1 by its colour; 0 if moves need not change colour.
        int sign = 0;
    };
    struct Window;

    void list_edges();
    void weigh_all_turns();
    [[nodiscard]] int moves_required(int vertex, int first, int end) const;
    [[nodiscard]] Member member(int vertex, int turns) const;
    [[nodiscard]] Member hub(int turns) const;
    [[nodiscard]] Window window(const Frontier& frontier, int turns, int first, int end) const;

    const SweepOrder& order_;
    const int last_;
    const Halt& halt_;
    const int horizon_;
    std::vector<FreeEdge> edges_;
    std::vector<Vertex> vertices_;
    /// For each turn of the hub's edges: the sign of the other end, and whether it is required.
    std::vector<std::tuple<int, int, bool>> hub_edges_;
    Region::Beliefs beliefs_;
    /// Before each turn: its first edge, and the sums over the earlier vertices and edges.
    std::vector<int> first_edge_{0};
    std::vector<int> surplus_{0};
    std::vector<double> vertex_bits_{0};
    std::vector<double> edge_bits_{0};
};

}  // namespace ktour
