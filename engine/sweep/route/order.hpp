// The order in which the sweep retires vertices, and a quick guess at what that order costs.
#pragma once

#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

#include "problem/cycle_graph.hpp"
#include "problem/square_orders.hpp"
#include "runtime/runtime.hpp"

namespace ktour {

/// An edge, seen from the end that is retired first.
struct Onward {
    /// The other end's turn. The hub's comes after all the others.
    int to;
    bool odd;
    bool required = false;
    /// Known only in the order of a whole graph, and left out of comparisons.
    EdgeId edge = -1;

    [[nodiscard]] auto key() const { return std::tuple(to, odd, required); }
    friend auto operator<=>(const Onward& a, const Onward& b) { return a.key() <=> b.key(); }
    friend bool operator==(const Onward& a, const Onward& b) { return a.key() == b.key(); }
};

/// An edge as a number, for digests.
[[nodiscard]] constexpr std::uint64_t edge_code(int to, bool odd, bool required) {
    return 2 * static_cast<std::uint64_t>(to) + (odd ? 1 : 0) +
           (required ? std::uint64_t{1} << 32 : 0);
}

/// A vertex, known from here on by its turn. The turn decides its onward edges and retires it.
struct Turn {
    std::vector<Onward> onward;
    int edges = 0;
    int phase = 0;
    std::int64_t across = 0;
    Colour colour = Colour::light;
    /// The mirror, if any, under which all that is left after this turn is its own image.
    int mirror = -1;
    /// If set, this turn is no vertex. It decides some edges of that later turn's vertex, which
    /// stays in the frontier.
    std::optional<int> on_behalf_of{};
    /// The vertex's square, or the first of them on a folded board.
    Cell cell = 0;
};

/// From bounds on each frontier vertex's degree alone; good to a factor of a few on rectangles.
struct RoughCost {
    int frontier = 0;
    double counters = 0;
    double profiles = 0;
    double peak_counters = 0;
    double peak_profiles = 0;
    double last_counters = 0;

    /// Finding and booking a block costs about as much as the steps of so many counters.
    static constexpr double counters_per_profile = 24;

    /// In units of one counter's step.
    [[nodiscard]] double work() const { return counters + counters_per_profile * profiles; }
};

struct SweepOrder {
    /// The last is the hub's, which has no edges if the graph has no hub, and is never taken.
    std::vector<Turn> turns;
    /// The flips of the board but for the identity, on turns.
    std::vector<std::vector<int>> mirrors;
    /// How many turns are taken. The vertices of the others stay in the frontier for good.
    int taken = 0;
    /// Of the whole graph, of which the turns may cover a part. The hub is no vertex here.
    int vertices = 0;
    int odd_edges = 0;
    bool needs_odd = false;
    bool has_two_colours = true;
    RoughCost cost;

    [[nodiscard]] int hub() const { return static_cast<int>(turns.size()) - 1; }
};

/// The memory for a graph's cycle graph and for the orders that are tried on it. Throws OutOfReach.
[[nodiscard]] Grant grant_for_orders(const MoveGraph& moves, Memory& memory);
[[nodiscard]] Bytes bytes_for_orders(double squares, double moves);

/// An order for this graph that has no turns yet.
[[nodiscard]] SweepOrder empty_order(const CycleGraph& graph, const MoveGraph& moves);

/// Takes the vertices as their squares come. Throws Halted.
[[nodiscard]] SweepOrder make_order(const CycleGraph& graph, const MoveGraph& moves,
                                    const SquareOrder& squares, const Halt& halt);

/// The cost of the first `turns` turns. Throws Halted.
[[nodiscard]] RoughCost rough_cost(const SweepOrder& order, int turns, const Halt& halt);

/// Whether a kind of square order is so wide that it is not worth laying out.
[[nodiscard]] bool is_far_too_wide(const MoveGraph& moves, int kind);

/// A later candidate must cost less than this part of an earlier one, so that rounding never
/// decides between them.
inline constexpr double clearly_cheaper = 0.99;

/// The cheapest order. The same on every machine: shards rest on it. If `stages` has a number for
/// each vertex, those with the lower numbers come first. If every order is too wide, it has no
/// turns and an infinite cost. Throws Halted.
[[nodiscard]] SweepOrder choose_order(const CycleGraph& graph, const MoveGraph& moves,
                                      Runtime& runtime, std::span<const int> stages = {});

/// The turns that are in the frontier once so many are taken, in the order of their slots. The
/// parity slot, if any, comes after these.
[[nodiscard]] std::vector<int> frontier_after(const SweepOrder& order, int turns);

}  // namespace ktour
