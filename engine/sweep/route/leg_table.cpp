#include "sweep/route/leg_table.hpp"

#include <algorithm>
#include <numeric>

#include "runtime/big_count.hpp"

namespace ktour {
namespace {

template <class Visit>
void for_each_successor(const Leg& leg, const Step& step, Profile state, Visit visit) {
    const auto may_take = [&](const Exit& exit) { return state.degree(exit.slot) < 2; };
    const auto take = [&](Profile profile, const Exit& exit) {
        profile = profile.plus_move(exit.slot);
        if (step.stays) profile = profile.plus_move(step.slot);
        return Profile(profile.one(), profile.two() ^ (exit.odd ? leg.parity : 0));
    };
    const auto required = std::ranges::count_if(step.exits, &Exit::required);
    const auto offer = [&](Profile next, ExitsTaken taken) {
        const auto is_required = [&](int exit) {
            return exit != no_exit && step.exits[exit].required;
        };
        if ((step.need_two & ~next.two()) == 0 &&
            (step.need_one & ~(next.one() | next.two())) == 0 &&
            (required == 0 || std::ranges::count_if(taken, is_required) == required)) {
            visit(next, taken);
        }
    };
    const int degree = state.degree(step.slot);
    const Profile rest = step.stays ? state : state.within(~slot_bit(step.slot));
    if (degree == 2 || step.stays) offer(rest, {no_exit, no_exit});
    if (degree == 2) return;
    const auto exits = static_cast<std::uint8_t>(step.exits.size());
    for (std::uint8_t i = 0; i < exits; ++i) {
        const Exit& first = step.exits[i];
        if (!may_take(first)) continue;
        if (degree == 1 || step.stays) offer(take(rest, first), {i, no_exit});
        for (std::uint8_t j = i + 1; degree == 0 && j < exits; ++j) {
            // Two parallel edges would be a cycle of two.
            if (may_take(step.exits[j]) && step.exits[j].slot != first.slot)
                offer(take(take(rest, first), step.exits[j]), {i, j});
        }
    }
}

EndPlace lowest_end(Slots among, Slots ends) {
    const int slot = std::countr_zero(ends);
    return {static_cast<std::uint8_t>(slot),
            static_cast<std::uint8_t>(slots_in(among & (slot_bit(slot) - 1)))};
}

Transition transition(std::uint32_t from, Slots before, Slots after) {
    const Slots gone = before & ~after;
    const Slots born = after & ~before;
    if (gone != 0 && born != 0) {
        return {from, Edit::move, lowest_end(before, gone), lowest_end(after, born)};
    }
    if (gone != 0) {
        return {from, Edit::join, lowest_end(before, gone), lowest_end(before, gone & (gone - 1))};
    }
    if (born != 0) {
        return {from, Edit::insert, lowest_end(after, born), lowest_end(after, born & (born - 1))};
    }
    return {from, Edit::keep, {}, {}};
}

Stage stage_of(const Leg& leg, std::size_t stage_number, std::vector<Profile> states) {
    Stage stage;
    stage.states = std::move(states);
    for (const Profile state : stage.states) {
        stage.ends.push_back(static_cast<std::uint8_t>(state.ends()));
    }
    const auto tile = [&](std::size_t state) {
        return leg.tile_of(stage.states[state], stage_number);
    };
    for (std::uint32_t end = 1; end <= stage.states.size(); ++end) {
        if (end == stage.states.size() || tile(end) != tile(end - 1))
            stage.tile_end.resize(end, end);
    }
    stage.first_transition.resize(stage.states.size() + 1);
    return stage;
}

/// What some whole tiles lead to, with their states numbered from 0.
Stage successors_of(const Leg& leg, std::size_t stage_number, const Stage& before,
                    std::span<const std::uint32_t> tiles) {
    const Step& step = leg.steps[stage_number - 1];
    ProfileIndex index;
    index.reserve(tiles.size());
    std::vector<std::pair<std::uint32_t, Transition>> found;
    for (const std::uint32_t from : tiles) {
        for_each_successor(leg, step, before.states[from], [&](Profile next, ExitsTaken taken) {
            found.emplace_back(index.add(next),
                               transition(from, before.states[from].one(), next.one()));
            found.back().second.exits = taken;
        });
    }
    Stage stage = stage_of(leg, stage_number, index.profiles());
    std::vector<std::uint32_t>& first = stage.first_transition;
    for (const auto& [to, edge] : found) ++first[to];
    std::partial_sum(first.begin(), first.end(), first.begin());
    // Filled from the back, so that a move comes first: it gains most from assigning its output.
    stage.transitions.resize(found.size());
    for (const Edit edit : {Edit::insert, Edit::join, Edit::keep, Edit::move}) {
        for (const auto& [to, edge] : found) {
            if (edge.edit == edit) stage.transitions[--first[to]] = edge;
        }
    }
    return stage;
}

Stage joined(const std::vector<Stage>& parts) {
    Stage stage;
    const auto append = [](auto& to, const auto& from) {
        to.insert(to.end(), from.begin(), from.end());
    };
    for (const Stage& part : parts) {
        const auto states = static_cast<std::uint32_t>(stage.states.size());
        const auto transitions = static_cast<std::uint32_t>(stage.transitions.size());
        for (std::size_t state = 0; state < part.states.size(); ++state) {
            stage.tile_end.push_back(states + part.tile_end[state]);
            stage.first_transition.push_back(transitions + part.first_transition[state]);
        }
        append(stage.states, part.states);
        append(stage.ends, part.ends);
        append(stage.transitions, part.transitions);
    }
    stage.first_transition.push_back(static_cast<std::uint32_t>(stage.transitions.size()));
    stage.states.shrink_to_fit();
    stage.transitions.shrink_to_fit();
    return stage;
}

/// The states of a stage in ascending order of their tiles in the next.
std::vector<std::uint32_t> by_next_tile(const Leg& leg, std::size_t next, const Stage& stage) {
    ProfileIndex index;
    for (const Profile state : stage.states) index.add(leg.tile_of(state, next));
    std::vector<Profile> tiles = index.profiles();
    std::ranges::sort(tiles);
    std::vector<std::vector<std::uint32_t>> members(tiles.size());
    for (std::uint32_t state = 0; state < stage.states.size(); ++state)
        members[index.find(leg.tile_of(stage.states[state], next))].push_back(state);
    std::vector<std::uint32_t> sorted;
    for (const Profile tile : tiles)
        std::ranges::copy(members[index.find(tile)], std::back_inserter(sorted));
    return sorted;
}

// A step keeps a state in its tile, so taking the states tile by tile finds the next ones so too,
// and workers can take different tiles.
Stage next_stage(const Leg& leg, std::size_t stage_number, const Stage& before, Arena& arena) {
    // So many take about a tenth of a millisecond.
    constexpr std::size_t states_per_piece = 512;
    const std::vector<std::uint32_t> sorted = by_next_tile(leg, stage_number, before);
    const auto tile = [&](std::size_t at) {
        return leg.tile_of(before.states[sorted[at]], stage_number);
    };
    std::vector<std::span<const std::uint32_t>> pieces;
    for (std::size_t first = 0, end = 1; end <= sorted.size(); ++end) {
        if (end == sorted.size() || (end - first >= states_per_piece && tile(end) != tile(end - 1)))
            pieces.emplace_back(&sorted[std::exchange(first, end)], sorted.data() + end);
    }
    std::vector<Stage> parts(pieces.size());
    arena.divide(pieces.size(), [&](std::size_t piece, std::size_t) {
        parts[piece] = successors_of(leg, stage_number, before, pieces[piece]);
    });
    return joined(parts);
}

// A counter is a sum of one counter from each transition, or of one for each end left by a join.
int growth_bits(const std::vector<Stage>& stages, int most_other_ends) {
    std::vector<Wide> growth(stages.front().states.size(), 1);
    Wide most = 1;
    for (const Stage& stage : std::span(stages).subspan(1)) {
        std::vector<Wide> next(stage.states.size());
        for (std::size_t state = 0; state < next.size(); ++state) {
            const int joined = std::max(1, (stage.ends[state] + most_other_ends) / 2 * 2);
            for (const Transition& edge : stage.into(state)) {
                next[state] += growth[edge.from] * (edge.edit == Edit::join ? joined : 1);
            }
            most = std::max(most, next[state]);
        }
        growth = std::move(next);
    }
    int bits = 0;
    while (Wide{1} << bits < most) ++bits;
    return bits;
}

}  // namespace

std::size_t LegTable::bytes() const {
    std::size_t total = 0;
    for (const Stage& stage : stages) {
        total += stage.states.size() * (sizeof(Profile) + 2 * sizeof(std::uint32_t) + 1) +
                 stage.transitions.size() * sizeof(Transition);
    }
    return total;
}

std::optional<LegTable> make_leg_table(const Leg& leg, const std::vector<Profile>& first_states,
                                       int most_other_ends, Grant& room, Arena& arena) {
    // While a stage is made, each state before it has up to about three successors in a hash table
    // and five transitions in two lists, all of which grow by doubling.
    constexpr Bytes per_state = 400;
    LegTable table;
    table.stages.push_back(stage_of(leg, 0, first_states));
    for (std::size_t stage = 1; stage <= leg.steps.size(); ++stage) {
        const Bytes needed = table.bytes() + per_state * table.stages.back().states.size();
        if (needed > room.bytes() && !room.try_to_grow(needed - room.bytes())) return {};
        table.stages.push_back(next_stage(leg, stage, table.stages.back(), arena));
    }
    table.growth_bits = growth_bits(table.stages, most_other_ends);
    return table;
}

}  // namespace ktour
