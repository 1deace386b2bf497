#include "sweep/route/pruning.hpp"

#include <cmath>

#include "sweep/kernel/pairings.hpp"
#include "sweep/route/lattice.hpp"

namespace ktour {
namespace {

/// The sums of one group at one stage.
struct StageSums {
    double counters = 0;
    double profiles = 0;
    /// The counters of this stage's inputs, once for each transition that they take.
    double transfers = 0;
};

double block_size(int ends) { return static_cast<double>(pairings[std::min(ends, max_slots)]); }

void follow_backwards(const ReachedLeg& reached, int other_ends, Lattice& lattice,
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
                sums[s].transfers += (slots_in(static_cast<Slots>(lanes)) +
                                      slots_in(static_cast<Slots>(lanes >> 32))) *
                                     block_size(other_ends + ends[edge.from]);
            }
        }
        lattice[s - 1].swap(wanted);
    }
}

using GroupLoads = std::array<ChunkLoad, group_size>;

void weigh(const SparseRow& row, const ReachedLeg& reached, std::size_t stage_number,
           int other_ends, GroupLoads& loads, StageSums& sums) {
    const Stage& stage = reached.table.stages[stage_number];

    std::array<double, group_size> counters{};
    std::array<double, group_size> largest_tile{};
    std::array<int, group_size> profiles{};
    std::array<Lanes, max_slots + 1> with_ends{};
    for (std::size_t i = 0; i < row.states.size();) {
        std::array<double, group_size> in_tile{};
        for (const std::uint32_t end = stage.tile_end[row.states[i]];
             i < row.states.size() && row.states[i] < end; ++i) {
            const double size = block_size(other_ends + stage.ends[row.states[i]]);
            with_ends[stage.ends[row.states[i]]] |= row.lanes[i];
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
    for (int ends = 0; ends + other_ends <= max_slots; ++ends) {
        for (Lanes rest = with_ends[ends]; rest != 0; rest &= rest - 1) {
            loads[std::countr_zero(rest)].most_ends = ends + other_ends;
        }
    }
    if (stage_number == reached.leg->middle) largest_tile = {};
    for (std::size_t lane = 0; lane < loads.size(); ++lane) {
        const RoughCost cost{.counters = counters[lane], .profiles = 1.0 * profiles[lane]};
        loads[lane].work = static_cast<float>(cost.work());
        loads[lane].peak = static_cast<std::uint64_t>(counters[lane]);
        loads[lane].tile = static_cast<std::uint64_t>(largest_tile[lane]);
        sums.counters += cost.counters;
        sums.profiles += cost.profiles;
    }
}

void add_up(LiveLeg& leg, const std::vector<std::vector<StageSums>>& groups) {
    double before = 0;
    for (std::size_t s = 0; s < leg.rows.size(); ++s) {
        StageSums total;
        for (const std::vector<StageSums>& group : groups) {
            total.counters += group[s].counters;
            total.profiles += group[s].profiles;
            total.transfers += group[s].transfers;
        }
        (s == 0 ? leg.first_counters : leg.counters) += total.counters;
        (s == 0 ? leg.first_profiles : leg.profiles) += total.profiles;
        if (before > 0) leg.growth += std::log2(total.transfers / before);
        before = total.counters;
    }
    for (const ChunkLoad& load : leg.loads) {
        leg.work += load.work;
        leg.most_room = std::max(leg.most_room, static_cast<double>(load.room()));
        leg.most_least_room = std::max(
            leg.most_least_room, static_cast<double>(std::min(load.room(), load.least_room())));
    }
}

}  // namespace

std::size_t LiveLeg::bytes() const {
    std::size_t total = loads.size() * sizeof(ChunkLoad);
    for (const Rows& stage : rows) total += bytes_of(stage);
    return total;
}

std::optional<LiveLeg> Pruner::prune(const ReachedLeg& reached, const Rows& live_after,
                                     bool whole) {
    const std::vector<Stage>& stages = reached.table.stages;
    const std::size_t groups = reached.from->rows.size();
    Grant grant(&runtime_.memory);
    const DenseSet after{*reached.to, dense_words(*reached.to)};
    if (after.words == nullptr || !grant.try_to_grow(groups * group_size * sizeof(ChunkLoad)) ||
        !make_room_for(&reached)) {
        return {};
    }
    for (std::size_t group = 0; group < live_after.size(); ++group) {
        live_after[group].spread(after.row(group));
    }
    LiveLeg leg;
    leg.reached = &reached;
    leg.rows.assign(stages.size(), Rows(groups));
    leg.loads.resize(groups * group_size);
    std::vector<std::vector<StageSums>> sums(groups, std::vector<StageSums>(stages.size()));
    std::atomic<bool> fits{true};
    seats_.for_each(groups, [&](std::size_t group, std::size_t seat) {
        if (!fits) return;
        Lattice& lattice = seats_[seat].lattice;
        for_each_arrival(reached, group, lattice, after.set.touched, runtime_.arena,
                         [&](Lanes& lanes, Lanes lane, Profile to) {
                             const auto [word, bit] = after.find(to);
                             lanes ^= (*word & bit) == 0 ? lane : 0;
                         });
        const int other_ends = reached.from->ends_of_group(group);
        follow_backwards(reached, other_ends, lattice, sums[group]);
        std::array<GroupLoads, most_steps + 1> by_stage;
        const auto weigh_stage = [&](std::size_t s, std::size_t) {
            SparseRow row(lattice[s]);
            weigh(row, reached, s, other_ends, by_stage[s], sums[group][s]);
            if (!whole && s > 0) return;
            if (!grant.try_to_grow(row.bytes())) fits = false;
            leg.rows[s][group] = std::move(row);
        };
        // A small group is not worth another worker's while.
        constexpr std::size_t many_states = 1024;
        runtime_.arena.divide(
            stages.size(), weigh_stage,
            reached.from->rows[group].states.size() / many_states * stages.size() + 1);
        for (const GroupLoads& loads : std::span(by_stage).first(stages.size())) {
            for (std::size_t lane = 0; lane < group_size; ++lane)
                leg.loads[group * group_size + lane].add(loads[lane]);
        }
    });
    if (!fits) return {};
    // A chunk of up to so many counters fits the cache, and is faster as one tile.
    constexpr std::uint64_t cached_counters = 1 << 14;
    for (ChunkLoad& load : leg.loads) {
        if (load.peak <= cached_counters && runtime_.tuning.sizes == Sizes::usual)
            load.tile = load.peak;
    }
    add_up(leg, sums);
    return leg;
}

}  // namespace ktour
