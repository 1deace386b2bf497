// What reaching and pruning share: following the 64 chunks of a group through a leg at once.
#pragma once

#include <algorithm>

#include "sweep/route/pruning.hpp"

namespace ktour {

/// A whole set as plain words, for look-ups.
struct DenseSet {
    [[nodiscard]] std::span<Lanes> row(std::size_t group) const {
        return {words + group * set.states.size(), set.states.size()};
    }

    /// The word and the bit of a profile whose chunk and state the set knows.
    [[nodiscard]] std::pair<Lanes*, Lanes> find(Profile profile) const {
        const std::size_t chunk = set.chunks.find(profile.within(~set.touched));
        const std::size_t state = set.states.find(profile.within(set.touched));
        return {&words[chunk / group_size * set.states.size() + state],
                Lanes{1} << chunk % group_size};
    }

    const ProfileSet& set;
    Lanes* words;
};

inline void follow_forwards(const ReachedLeg& reached, std::size_t group, Lattice& lattice) {
    const std::vector<Stage>& stages = reached.table.stages;
    lattice.resize(stages.size());
    lattice[0].resize(stages[0].states.size());
    reached.from->rows[group].spread(lattice[0]);
    for (std::size_t s = 1; s < stages.size(); ++s) {
        lattice[s].resize(stages[s].states.size());
        for (std::size_t state = 0; state < lattice[s].size(); ++state) {
            Lanes lanes = 0;
            for (const Transition& edge : stages[s].into(state)) lanes |= lattice[s - 1][edge.from];
            lattice[s][state] = lanes;
        }
    }
}

/// Follows a group through the leg, and calls `visit(word, lane bit, next profile)` for each
/// profile at its end. Idle workers may take some of the words.
template <class Visit>
void for_each_arrival(const ReachedLeg& reached, std::size_t group, Lattice& lattice,
                      Slots next_touched, Arena& arena, const Visit& visit) {
    // With half of their lanes set, so many take about a third of a millisecond.
    constexpr std::size_t states_per_piece = 1024;
    follow_forwards(reached, group, lattice);
    std::vector<Handover> chunks;
    const ProfileIndex& index = reached.from->chunks;
    for (std::size_t c = group * group_size;
         c < std::min(index.size(), (group + 1) * group_size) && index[c] != Profile::none(); ++c) {
        chunks.emplace_back(*reached.leg, index[c]);
    }
    std::vector<Lanes>& last = lattice.back();
    const auto visit_piece = [&](std::size_t piece, std::size_t) {
        const std::size_t end = std::min(last.size(), (piece + 1) * states_per_piece);
        for (std::size_t state = piece * states_per_piece; state < end; ++state) {
            for (Lanes rest = last[state]; rest != 0; rest &= rest - 1) {
                const int lane = std::countr_zero(rest);
                visit(last[state], Lanes{1} << lane,
                      arrival(chunks[lane], reached.handovers[state], next_touched).profile);
            }
        }
    };
    arena.divide((last.size() + states_per_piece - 1) / states_per_piece, visit_piece);
}

}  // namespace ktour
