// The steps by which a particle, which is one partial tour, crosses a graph.
//
// A step decides up to five edges of one vertex. It takes each set of them in proportion to a guess
// at the ways to finish the tour from there. The guess is a product over the vertices, by how many
// edges each still lacks, and so a step's chances depend only on what its own vertices lack. They
// are worked out once, as a table. A poor guess costs precision, but gives no bias.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "problem/free_graph.hpp"
#include "sampling/chances.hpp"

namespace ktour::sampling {

/// A vertex's place in a particle, from before its first step until after its last.
using Slot = std::uint16_t;

struct Cell {
    /// The other end of its path; the slot itself if it has no edge.
    Slot mate = 0;
    std::uint16_t lacks = 0;
};

/// What taking a set of edges does. Two edges of a vertex act as one between their other ends. With
/// no edge, all slots are `idle_slot`.
struct Change {
    Slot from = 0;
    Slot to = 0;
    /// The vertex in the middle of two edges.
    Slot through = 0;
    std::uint16_t odd = 0;
};

/// Its mate is the next slot, which is as idle, so that joining it to itself changes nothing.
inline constexpr Slot idle_slot = 0;
inline constexpr Slot idle_slots = 2;

struct Step {
    /// The vertex and the other ends of its edges. Their row of the table is the sum of what each
    /// lacks times its stride, plus `first_row`.
    std::array<Slot, most_parties> slots{};
    std::array<std::uint16_t, most_parties> strides{};
    int parties = 0;
    std::ptrdiff_t first_row = 0;
    std::array<Change, choices.size()> changes{};
    std::array<EdgeId, most_parties> edges{};
};

/// The steps between two draws of the particles that go on.
struct Stage {
    std::size_t first_step = 0;
    std::size_t steps = 0;
    /// The vertices that get a slot before it.
    std::vector<std::pair<Slot, Cell>> newcomers{};
    /// Whether no later stage has a newcomer; whether none has an odd edge.
    bool has_all_vertices = false;
    bool settles_parity = false;
};

/// For each end of each free edge: how keen the other end is on that edge, as its odds.
using Odds = std::vector<double>;

/// Throws Halted.
[[nodiscard]] Odds odds_of(const FreeGraph& graph, const Halt& halt);

struct Course {
    /// The order has every vertex that needs an edge, but for the hub. Throws Halted and
    /// OutOfReach.
    Course(const FreeGraph& graph, const Odds& odds, std::span<const Vertex> order,
           Runtime& runtime, const Halt& halt);

    Grant grant;
    std::vector<Step> steps;
    std::vector<Stage> stages;
    std::vector<Chances> rows;
    std::size_t slots = idle_slots;
    bool needs_odd = false;
    /// The binary logarithm of the number of cycles, if every particle's weight were to stay 1.
    double bits = 0;
};

}  // namespace ktour::sampling
