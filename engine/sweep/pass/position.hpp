// What a layer is, in terms of the board alone: the moves that are decided, and the square in each
// slot. It says nothing of the order or the legs that led there, so any others can go on from it.
#pragma once

#include "sweep/pass/source.hpp"

namespace ktour {

/// What a slot may hold beside a square.
inline constexpr Cell hub_cell = -1;
inline constexpr Cell parity_cell = -2;
inline constexpr Cell no_cell = -3;

struct Position {
    /// The squares all of whose moves are decided, and any other moves that are. Both ascend.
    std::vector<Cell> finished;
    std::vector<std::pair<Cell, Cell>> moves;
    std::vector<Cell> slots;
};

[[nodiscard]] Position position_of(const Source& source, const SweepOrder& order);

/// Nothing if the order does not pass through that position.
[[nodiscard]] std::optional<Source> source_at(const Position& position,
                                              std::shared_ptr<const Blocks> blocks,
                                              const SweepOrder& order);

/// The cheapest order of a whole graph that passes through these positions. Throws Halted.
[[nodiscard]] SweepOrder order_through(std::span<const Position> positions, const CycleGraph& graph,
                                       const MoveGraph& moves, Runtime& runtime);

}  // namespace ktour
