// The order in which the sweep retires vertices, and a quick guess at what that order costs.
#pragma once

#include <cstdint>
#include <vector>

#include "run/halt.hpp"
#include "sweep/cycle_graph.hpp"

namespace ktour {

/// An edge, seen from the end that is retired first.
struct Onward {
    /// The other end's turn. The hub's comes after all the others.
    int to;
    bool odd;
    friend auto operator<=>(const Onward&, const Onward&) = default;
};

/// A vertex, known from here on by its turn.
struct Turn {
    std::vector<Onward> onward;
    int edges = 0;
    int phase = 0;
    std::int64_t across = 0;
    Colour colour = Colour::light;
    /// The mirror, if any, under which all that is left after this turn is its own image.
    int mirror = -1;
};

/// From bounds on each frontier vertex's degree alone; good to a factor of a few on rectangles.
struct RoughCost {
    int frontier = 0;
    double counters = 0;
    double profiles = 0;
    double peak_counters = 0;
    double peak_profiles = 0;

    /// Finding and booking a block costs about as much as the steps of so many counters.
    static constexpr double counters_per_profile = 24;

    /// In units of one counter's step.
    [[nodiscard]] double work() const { return counters + counters_per_profile * profiles; }
};

struct SweepOrder {
    /// The last is the hub's, which has no edges if the graph has no hub, and is never taken.
    std::vector<Turn> turns;
    /// Symmetries of the board, on turns.
    std::vector<std::vector<int>> mirrors;
    bool needs_odd = false;
    RoughCost cost;

    [[nodiscard]] int hub() const { return static_cast<int>(turns.size()) - 1; }
};

/// The cheapest order. The same on every machine: checkpoints and shards rest on it.
/// If every order is too wide, it has no turns and an infinite cost. Throws Halted.
[[nodiscard]] SweepOrder choose_order(const CycleGraph& graph, const MoveGraph& moves,
                                      const Halt& halt = Halt());

}  // namespace ktour
