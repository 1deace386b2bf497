#include "sweep/pass/position.hpp"

namespace ktour {
namespace {

Cell cell_of(const SweepOrder& order, int turn) {
    return turn == order.hub() ? hub_cell : order.turns[turn].cell;
}

/// Without its slots.
Position decided_by(const SweepOrder& order, int turns) {
    Position position;
    for (const Turn& turn : std::span(order.turns).first(turns)) {
        if (!turn.on_behalf_of) {
            position.finished.push_back(turn.cell);
            continue;
        }
        for (const Onward edge : turn.onward) {
            position.moves.emplace_back(
                std::minmax({cell_of(order, *turn.on_behalf_of), cell_of(order, edge.to)}));
        }
    }
    std::ranges::sort(position.finished);
    std::ranges::sort(position.moves);
    return position;
}

std::vector<Cell> frontier_cells(const SweepOrder& order, int turns) {
    std::vector<Cell> cells;
    for (const int turn : frontier_after(order, turns)) cells.push_back(cell_of(order, turn));
    if (order.needs_odd) cells.push_back(parity_cell);
    return cells;
}

}  // namespace

Position position_of(const Source& source, const SweepOrder& order) {
    Position position = decided_by(order, source.turn);
    const std::vector<Cell> frontier = frontier_cells(order, source.turn);
    for (const std::size_t place : source.to_frontier)
        position.slots.push_back(place < frontier.size() ? frontier[place] : no_cell);
    while (!position.slots.empty() && position.slots.back() == no_cell) position.slots.pop_back();
    return position;
}

std::optional<Source> source_at(const Position& position, std::shared_ptr<const Blocks> blocks,
                                const SweepOrder& order) {
    // Only one number of turns can decide as many things.
    int turns = 0;
    for (std::size_t decided = 0;
         decided < position.finished.size() + position.moves.size() && turns < order.taken;
         ++turns) {
        decided += order.turns[turns].on_behalf_of ? order.turns[turns].onward.size() : 1;
    }
    const Position own = decided_by(order, turns);
    if (own.finished != position.finished || own.moves != position.moves ||
        position.slots.size() > max_slots) {
        return {};
    }
    Source source{std::move(blocks), turns};
    source.to_frontier.fill(retired);
    const std::vector<Cell> frontier = frontier_cells(order, turns);
    for (std::size_t slot = 0; slot < position.slots.size(); ++slot) {
        if (position.slots[slot] == no_cell) continue;
        const auto place = std::ranges::find(frontier, position.slots[slot]);
        if (place == frontier.end()) return {};
        source.to_frontier[slot] = static_cast<std::uint8_t>(place - frontier.begin());
    }
    return source;
}

// A vertex comes the later, the more of the positions have yet to finish it.
SweepOrder order_through(std::span<const Position> positions, const CycleGraph& graph,
                         const MoveGraph& moves, Runtime& runtime) {
    std::vector<int> stages(graph.size + 1, static_cast<int>(positions.size()));
    for (const Position& position : positions) {
        for (SquareId square = 0; square < moves.size(); ++square) {
            if (std::ranges::binary_search(position.finished, moves.cell(square)))
                --stages[graph.vertex_of[square]];
        }
    }
    return choose_order(graph, moves, runtime, stages);
}

}  // namespace ktour
