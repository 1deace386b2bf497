// What reaching and pruning share: following the 64 chunks of a group through a leg at once.
#pragma once

#include <algorithm>

#include "sweep/route/pruning.hpp"

namespace ktour {

using Lattice = decltype(Pruner::Tables::lattice);

/// A whole set as plain words, for look-ups.
struct DenseSet {
    explicit DenseSet(const ProfileSet& of) : set(of), words(bytes(of) / sizeof(Lanes)) {}

    [[nodiscard]] static Bytes bytes(const ProfileSet& of) {
        return of.rows.size() * of.states.size() * sizeof(Lanes);
    }

    [[nodiscard]] std::span<Lanes> row(std::size_t group) {
        return std::span(words).subspan(group * set.states.size(), set.states.size());
    }

    /// The word and the bit of a profile whose chunk and state the set knows.
    [[nodiscard]] std::pair<Lanes*, Lanes> find(Profile profile) {
        const std::size_t chunk = set.chunks.find(profile.within(~set.touched));
        const std::size_t state = set.states.find(profile.within(set.touched));
        return {&words[chunk / group_size * set.states.size() + state],
                Lanes{1} << chunk % group_size};
    }

    const ProfileSet& set;
    std::vector<Lanes> words;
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
/// profile at its end.
template <class Visit>
void for_each_arrival(const ReachedLeg& reached, std::size_t group, Slots next_touched,
                      Lattice& lattice, Visit visit) {
    follow_forwards(reached, group, lattice);
    std::vector<Handover> chunks;
    const ProfileIndex& index = reached.from->chunks;
    for (std::size_t c = group * group_size;
         c < std::min(index.size(), (group + 1) * group_size) && index[c] != Profile::none(); ++c) {
        chunks.emplace_back(*reached.leg, index[c]);
    }
    std::vector<Lanes>& last = lattice.back();
    for (std::size_t state = 0; state < last.size(); ++state) {
        for (Lanes rest = last[state]; rest != 0; rest &= rest - 1) {
            const int lane = std::countr_zero(rest);
            visit(last[state], Lanes{1} << lane,
                  arrival(chunks[lane], reached.handovers[state], next_touched).profile);
        }
    }
}

}  // namespace ktour
