#include "sweep/route/profile_passes.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "sweep/kernel/pairings.hpp"

namespace ktour {
namespace {

/// One group's lanes for every state of every stage.
using Lattice = std::vector<std::vector<Lanes>>;

/// A whole set as plain words, for look-ups.
struct DenseSet {
    DenseSet(const ProfileSet& of, const PassContext& context) : set(of) {
        context.need_room(bytes(set));
        words.resize(bytes(set) / sizeof(Lanes));
    }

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

void follow_forwards(const LegProfiles& reached, std::size_t group, Lattice& lattice) {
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
void for_each_arrival(const LegProfiles& reached, std::size_t group, Slots next_touched,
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

/// Calls `body(group, worker, lattice)` for every group.
template <class Body>
void for_each_group(const LegProfiles& reached, const PassContext& context, Body body) {
    std::vector<Lattice> lattices(context.arena.threads());
    context.arena.for_each(reached.from->rows.size(), [&](std::size_t group, Arena::Context& task) {
        context.halt.check();
        body(group, task.worker(), lattices[task.worker()]);
    });
}

std::vector<Profile> merged(const std::vector<ProfileIndex>& parts) {
    ProfileIndex all;
    for (const ProfileIndex& part : parts) {
        for (const Profile profile : part.profiles()) all.add(profile);
    }
    return all.profiles();
}

// Workers that set bits in the same words hold each other up, so each has its own if there is room.
void fill_rows(ProfileSet& set, const LegProfiles& reached, const PassContext& context) {
    const auto threads = static_cast<std::size_t>(context.arena.threads());
    const bool shared = threads > 1 && threads * DenseSet::bytes(set) > context.spare;
    std::vector<DenseSet> copies;
    while (copies.size() < (shared ? 1 : threads)) copies.emplace_back(set, context);
    for_each_group(reached, context, [&](std::size_t group, int worker, Lattice& lattice) {
        DenseSet& dense = copies[shared ? 0 : worker];
        for_each_arrival(reached, group, set.touched, lattice, [&](Lanes, Lanes, Profile to) {
            const auto [word, bit] = dense.find(to);
            if (shared) {
                std::atomic_ref(*word).fetch_or(bit, std::memory_order_relaxed);
            } else {
                *word |= bit;
            }
        });
    });
    context.arena.for_each(set.rows.size(), [&](std::size_t group, Arena::Context&) {
        const std::span<Lanes> row = copies.front().row(group);
        for (DenseSet& other : std::span(copies).subspan(1)) {
            std::ranges::transform(row, other.row(group), row.begin(), std::bit_or());
        }
        set.rows[group] = SparseRow(row);
    });
}

/// The sums of one group at one stage.
struct StageSums {
    double counters = 0;
    double profiles = 0;
    /// The counters of this stage's inputs, once for each transition that they take.
    double transfers = 0;
    double bytes = 0;
};

double block_size(int ends) { return static_cast<double>(pairings[std::min(ends, max_slots)]); }

void follow_backwards(const LegProfiles& reached, int other_ends, Lattice& lattice,
                      std::vector<StageSums>& sums) {
    std::vector<Lanes> wanted;
    for (std::size_t s = lattice.size() - 1; s > 0; --s) {
        const Stage& stage = reached.table.stages[s];
        const std::vector<std::uint8_t>& ends = reached.table.stages[s - 1].ends;
        wanted.assign(lattice[s - 1].size(), 0);
        for (std::size_t state = 0; state < lattice[s].size(); ++state) {
            if (lattice[s][state] == 0) continue;
            for (const Transition& edge : stage.into(state)) {
                const Lanes lanes = lattice[s][state] & lattice[s - 1][edge.from];
                wanted[edge.from] |= lanes;
                sums[s].transfers +=
                    std::popcount(lanes) * block_size(other_ends + ends[edge.from]);
            }
        }
        lattice[s - 1].swap(wanted);
    }
}

void weigh(const SparseRow& row, const LegProfiles& reached, std::size_t stage_number,
           int other_ends, std::span<ChunkLoad> loads, StageSums& sums) {
    const Stage& stage = reached.table.stages[stage_number];

    std::array<double, group_size> counters{};
    std::array<double, group_size> largest_tile{};
    std::array<int, group_size> profiles{};
    for (std::size_t i = 0; i < row.states.size();) {
        std::array<double, group_size> in_tile{};
        for (const std::uint32_t end = stage.tile_end[row.states[i]];
             i < row.states.size() && row.states[i] < end; ++i) {
            const double size = block_size(other_ends + stage.ends[row.states[i]]);
            for (Lanes rest = row.lanes[i]; rest != 0; rest &= rest - 1) {
                in_tile[std::countr_zero(rest)] += size;
                ++profiles[std::countr_zero(rest)];
            }
        }
        for (std::size_t lane = 0; lane < group_size; ++lane) {
            counters[lane] += in_tile[lane];
            largest_tile[lane] = std::max(largest_tile[lane], in_tile[lane]);
        }
    }
    if (stage_number == reached.leg->middle) largest_tile = {};
    for (std::size_t lane = 0; lane < loads.size(); ++lane) {
        const RoughCost cost{.counters = counters[lane], .profiles = 1.0 * profiles[lane]};
        loads[lane].work += static_cast<float>(cost.work());
        loads[lane].peak = std::max(loads[lane].peak, static_cast<std::uint64_t>(counters[lane]));
        loads[lane].tile =
            std::max(loads[lane].tile, static_cast<std::uint64_t>(largest_tile[lane]));
        sums.counters += cost.counters;
        sums.profiles += cost.profiles;
    }
}

void add_up(LegPlan& plan, const std::vector<std::vector<StageSums>>& groups) {
    double before = 0;
    for (std::size_t s = 0; s < plan.live.size(); ++s) {
        StageSums total;
        for (const std::vector<StageSums>& group : groups) {
            total.counters += group[s].counters;
            total.profiles += group[s].profiles;
            total.transfers += group[s].transfers;
            plan.whole_bytes += group[s].bytes;
        }
        (s == 0 ? plan.first_counters : plan.counters) += total.counters;
        (s == 0 ? plan.first_profiles : plan.profiles) += total.profiles;
        if (before > 0) plan.growth += std::log2(total.transfers / before);
        before = total.counters;
    }
    for (const ChunkLoad& load : plan.loads) plan.work += load.work;
}

}  // namespace

std::size_t LegPlan::bytes() const {
    std::size_t total = loads.size() * sizeof(ChunkLoad);
    for (const Rows& rows : live) total += bytes_of(rows);
    return total;
}

LegProfiles begin_leg(const Leg& leg, const ProfileSet& from) {
    const int most_ends = from.rows.empty() ? 0 : from.ends_of_group(from.rows.size() - 1);
    LegProfiles reached{
        &leg, &from, nullptr, make_leg_table(leg, from.states.profiles(), most_ends), {}};
    for (const Profile state : reached.table.stages.back().states) {
        reached.handovers.emplace_back(leg, state);
    }
    return reached;
}

ProfileSet reach(const LegProfiles& reached, const Leg& next, const PassContext& context) {
    std::vector<ProfileIndex> chunks(context.arena.threads());
    std::vector<ProfileIndex> states(context.arena.threads());
    for_each_group(reached, context, [&](std::size_t group, int worker, Lattice& lattice) {
        // On the stack while in use, or the workers' indexes would share cache lines.
        ProfileIndex my_chunks = std::move(chunks[worker]);
        ProfileIndex my_states = std::move(states[worker]);
        for_each_arrival(reached, group, next.touched, lattice, [&](Lanes, Lanes, Profile to) {
            my_chunks.add(to.within(~next.touched));
            my_states.add(to.within(next.touched));
        });
        context.need_room(my_chunks.bytes() * chunks.size() * 2);
        chunks[worker] = std::move(my_chunks);
        states[worker] = std::move(my_states);
    });

    ProfileSet set = make_profile_set(next, merged(chunks), merged(states));
    fill_rows(set, reached, context);
    return set;
}

LegPlan prune(const LegProfiles& reached, const Rows& live_after, bool whole,
              const PassContext& context) {
    DenseSet after(*reached.to, context);
    for (std::size_t group = 0; group < live_after.size(); ++group) {
        live_after[group].spread(after.row(group));
    }
    const std::vector<Stage>& stages = reached.table.stages;
    const std::size_t groups = reached.from->rows.size();
    LegPlan plan;
    plan.reached = &reached;
    plan.live.assign(stages.size(), Rows(groups));
    plan.loads.resize(groups * group_size);
    std::vector<std::vector<StageSums>> sums(groups, std::vector<StageSums>(stages.size()));
    for_each_group(reached, context, [&](std::size_t group, int, Lattice& lattice) {
        for_each_arrival(reached, group, after.set.touched, lattice,
                         [&](Lanes& lanes, Lanes lane, Profile to) {
                             const auto [word, bit] = after.find(to);
                             lanes ^= (*word & bit) == 0 ? lane : 0;
                         });
        const int other_ends = reached.from->ends_of_group(group);
        follow_backwards(reached, other_ends, lattice, sums[group]);
        for (std::size_t s = 0; s < stages.size(); ++s) {
            SparseRow row(lattice[s]);
            weigh(row, reached, s, other_ends,
                  std::span(plan.loads).subspan(group * group_size, group_size), sums[group][s]);
            sums[group][s].bytes = static_cast<double>(row.bytes());
            if (whole || s == 0) plan.live[s][group] = std::move(row);
        }
    });
    for (ChunkLoad& load : plan.loads) {
        if (load.peak <= context.one_tile_peak) load.tile = load.peak;
    }
    add_up(plan, sums);
    return plan;
}

}  // namespace ktour
