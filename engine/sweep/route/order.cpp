#include "sweep/route/order.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include "ktour/system.hpp"
#include "problem/narrow_order.hpp"
#include "sweep/kernel/profile.hpp"

namespace ktour {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();
constexpr RoughCost too_wide{max_slots + 1, endless, endless, endless, endless, endless};

/// Returns each vertex's turn.
std::vector<int> take_turns(SweepOrder& order, const CycleGraph& graph, const MoveGraph& moves,
                            const SquareOrder& squares, const Halt& halt) {
    std::vector<int> turn_of(graph.size + 1, -1);
    for (const OrderedSquare& entry : squares) {
        int& turn = turn_of[graph.vertex_of[entry.square]];
        const Cell cell = moves.cell(entry.square);
        if (turn < 0) {
            turn = static_cast<int>(order.turns.size());
            order.turns.push_back({.onward = {},
                                   .phase = entry.phase,
                                   .across = entry.across,
                                   .colour = moves.colour(entry.square),
                                   .cell = cell});
        }
        order.turns[turn].cell = std::min(order.turns[turn].cell, cell);
    }
    turn_of[graph.hub()] = graph.size;
    order.turns.emplace_back();
    for (EdgeId id = 0; id < std::ssize(graph.edges); ++id) {
        const Edge& edge = graph.edges[id];
        halt.check();
        const auto [first, second] = std::minmax(turn_of[edge.a], turn_of[edge.b]);
        if (first == second) continue;
        order.turns[first].onward.push_back({second, edge.odd, edge.required, id});
        ++order.turns[first].edges;
        ++order.turns[second].edges;
    }
    for (Turn& turn : order.turns)
        std::ranges::sort(turn.onward, {},
                          [](const Onward& edge) { return std::pair(edge.key(), edge.edge); });
    return turn_of;
}

/// Marks the turns after which the vertices left, and the edges among them, are their own image.
/// That saves work only where the phases are their own images too.
void mark_mirror(SweepOrder& order, std::vector<int> image) {
    int last_unmatched = -1;
    for (int turn = 0; turn < order.hub(); ++turn) {
        for (const Onward edge : order.turns[turn].onward) {
            const auto [first, second] = std::minmax(image[turn], image[edge.to]);
            if (!std::ranges::binary_search(order.turns[first].onward,
                                            Onward{second, edge.odd, edge.required})) {
                last_unmatched = turn;
            }
        }
    }
    int reach = -1;
    for (int turn = 0; turn + 1 < order.hub(); ++turn) {
        reach = std::max(reach, image[turn]);
        const bool keeps_phase = order.turns[image[turn]].phase == order.turns[turn].phase;
        if (reach == turn && turn >= last_unmatched && keeps_phase) {
            order.turns[turn].mirror = static_cast<int>(order.mirrors.size());
        }
    }
    order.mirrors.push_back(std::move(image));
}

void use_symmetries(SweepOrder& order, const MoveGraph& moves, const std::vector<int>& turn_of,
                    const Halt& halt) {
    for (const Symmetry& symmetry : moves.flips().subspan(1)) {
        std::vector<int> image(order.turns.size(), order.hub());
        for (SquareId square = 0; square < moves.size(); ++square) {
            image[turn_of[square]] = turn_of[symmetry[square]];
        }
        halt.check();
        mark_mirror(order, std::move(image));
    }
}

SquareOrder in_stages(const SquareOrder& squares, const CycleGraph& graph,
                      std::span<const int> stages) {
    SquareOrder sorted;
    for (int stage = 0; sorted.size() < squares.size(); ++stage) {
        std::ranges::copy_if(squares, std::back_inserter(sorted), [&](const OrderedSquare& entry) {
            return stages[graph.vertex_of[entry.square]] == stage;
        });
    }
    return sorted;
}

/// Adds one layer: every mix of the degrees that each frontier vertex could have.
void add_layer(RoughCost& cost, const SweepOrder& order, const std::vector<int>& frontier,
               const std::vector<int>& seen, double share) {
    std::array<double, max_slots + 2> with_ends{1};
    int most_ends = 0;
    for (const int turn : frontier) {
        const int least = 2 - (order.turns[turn].edges - seen[turn]);
        const double even = (least <= 0 ? 1 : 0) + (seen[turn] >= 2 ? 1 : 0);
        const double odd = least <= 1 ? 1 : 0;
        for (int k = ++most_ends; k >= 0; --k) {
            with_ends[k] = with_ends[k] * even + (k > 0 ? with_ends[k - 1] * odd : 0);
        }
    }
    double counters = 0;
    double profiles = 0;
    double pairings = share;
    for (int k = 0; k <= most_ends; k += 2) {
        counters += with_ends[k] * pairings;
        profiles += with_ends[k] * share;
        pairings *= k + 1;
    }
    cost.counters += counters;
    cost.last_counters = counters;
    cost.profiles += profiles;
    cost.peak_counters = std::max(cost.peak_counters, counters);
    cost.peak_profiles = std::max(cost.peak_profiles, profiles);
}

}  // namespace

// Every square may have an edge to the hub. Beside the best order there is the one being tried,
// each with its mirrors, and the lists that make it.
Bytes bytes_for_orders(double squares, double moves) {
    constexpr double per_turn = sizeof(Turn) + 64;
    constexpr double per_edge = sizeof(Edge) + 2 * 1.5 * sizeof(Onward);
    return static_cast<Bytes>(2 * squares * per_turn + (squares + moves) * per_edge);
}

Grant grant_for_orders(const MoveGraph& moves, Memory& memory) {
    Grant grant(&memory);
    // So little is a part of the program's own memory.
    constexpr Bytes small = 1 << 20;
    const Bytes bytes = bytes_for_orders(moves.size(), static_cast<double>(moves.link_count()));
    if (bytes > small) grant.grow(bytes, "laying out the sweep");
    return grant;
}

SweepOrder empty_order(const CycleGraph& graph, const MoveGraph& moves) {
    SweepOrder order;
    order.has_two_colours = moves.has_two_colours();
    order.vertices = graph.size;
    order.needs_odd = graph.needs_odd;
    for (const Edge& edge : graph.edges) order.odd_edges += edge.odd && edge.a != edge.b ? 1 : 0;
    return order;
}

RoughCost rough_cost(const SweepOrder& order, int turns, const Halt& halt) {
    // The two colours must have equally many moves, which about a quarter of the mixes do. For a
    // few turns after a mirror, only half of those are kept.
    const double balanced = order.has_two_colours ? 0.25 : 1;
    constexpr int turns_halved = max_slots / 4;
    RoughCost cost;
    std::vector<int> seen(order.turns.size());
    std::vector<int> frontier;
    const auto meet = [&](int turn) {
        if (seen[turn]++ == 0) frontier.push_back(turn);
    };
    int last_fold = -max_slots;
    for (int turn = 0; turn < turns; ++turn) {
        halt.check();
        std::erase(frontier, turn);
        for (const Onward edge : order.turns[turn].onward) {
            meet(edge.to);
            if (const auto vertex = order.turns[turn].on_behalf_of) meet(*vertex);
        }
        cost.frontier = std::max(cost.frontier, static_cast<int>(frontier.size()));
        if (cost.frontier > max_slots) return too_wide;
        add_layer(cost, order, frontier, seen,
                  turn - last_fold <= turns_halved ? balanced / 2 : balanced);
        if (order.turns[turn].mirror >= 0) last_fold = turn;
    }
    return cost;
}

// Laying out a huge board just to find that out would take minutes.
bool is_far_too_wide(const MoveGraph& moves, int kind) {
    return mean_line(moves, kind) > 4 * max_slots;
}

SweepOrder make_order(const CycleGraph& graph, const MoveGraph& moves, const SquareOrder& squares,
                      const Halt& halt) {
    SweepOrder order = empty_order(graph, moves);
    order.taken = graph.size;
    const std::vector<int> turn_of = take_turns(order, graph, moves, squares, halt);
    if (graph.is_board) use_symmetries(order, moves, turn_of, halt);
    order.cost = rough_cost(order, order.taken, halt);
    return order;
}

SweepOrder choose_order(const CycleGraph& graph, const MoveGraph& moves, Runtime& runtime,
                        std::span<const int> stages) {
    SweepOrder best;
    best.cost = too_wide;
    const auto consider = [&](const SquareOrder& candidate) {
        const SquareOrder squares =
            stages.empty() ? candidate : in_stages(candidate, graph, stages);
        SweepOrder order = make_order(graph, moves, squares, runtime.halt);
        if (order.cost.frontier >= max_slots - 1) return;
        if (order.cost.work() < clearly_cheaper * best.cost.work()) best = std::move(order);
    };
    for (int kind = 0; kind < square_order_kinds; ++kind) {
        if (!is_far_too_wide(moves, kind)) consider(square_order(moves, kind));
    }
    // Lines suit a plain rectangle, and stored files rest on their being taken there.
    if (moves.is_plain() || moves.size() > Graph::max_vertices) return best;
    const auto search = [&](Surrounded surrounded) {
        if (const auto squares =
                narrow_order(moves, max_slots, best.cost.work(), surrounded, runtime))
            consider(*squares);
    };
    // Shards rest on the first of these, and on a search being chosen where that finds nothing.
    search(Surrounded::may_wait);
    if (best.turns.empty() && moves.size() > max_search_squares) search(Surrounded::go_first);
    return best;
}

std::vector<int> frontier_after(const SweepOrder& order, int turns) {
    std::set<int> met;
    if (order.turns.back().edges > 0) met.insert(order.hub());
    for (const Turn& turn : std::span(order.turns).first(turns)) {
        if (turn.on_behalf_of) met.insert(*turn.on_behalf_of);
        for (const Onward edge : turn.onward) {
            if (edge.to >= turns) met.insert(edge.to);
        }
    }
    std::vector<int> frontier(met.begin(), met.end());
    std::ranges::sort(frontier, {}, [&](int turn) { return order.turns[turn].across; });
    return frontier;
}

}  // namespace ktour
