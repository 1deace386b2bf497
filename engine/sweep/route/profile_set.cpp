#include "sweep/route/profile_set.hpp"

#include <algorithm>
#include <ranges>

namespace ktour {
namespace {

/// And then by the profiles themselves.
template <class Key>
void sort_by(std::vector<Profile>& profiles, const Key& key) {
    std::vector<Wide> keyed;
    keyed.reserve(profiles.size());
    for (const Profile profile : profiles)
        keyed.push_back(Wide{key(profile)} << 64 | profile.bits());
    std::sort(keyed.begin(), keyed.end());
    std::ranges::transform(keyed, profiles.begin(), [](Wide both) {
        return Profile(static_cast<Slots>(both), static_cast<Slots>(both >> 32));
    });
}

}  // namespace

SparseRow::SparseRow(std::span<const Lanes> dense) {
    const std::size_t count = dense.size() - std::ranges::count(dense, Lanes{0});
    states.reserve(count);
    lanes.reserve(count);
    for (std::uint32_t state = 0; state < dense.size(); ++state) {
        if (dense[state] == 0) continue;
        states.push_back(state);
        lanes.push_back(dense[state]);
    }
}

void SparseRow::spread(std::span<Lanes> dense) const {
    std::ranges::fill(dense, 0);
    for (std::size_t i = 0; i < states.size(); ++i) dense[states[i]] = lanes[i];
}

std::size_t bytes_of(const Rows& rows) {
    std::size_t total = 0;
    for (const SparseRow& row : rows) total += row.bytes();
    return total;
}

// Beside each profile there is a key to sort it by, and up to six places in an index.
std::size_t bytes_to_make_a_set(std::size_t profiles) { return 128 * profiles; }

ProfileSet make_profile_set(const Leg& leg, std::vector<Profile> chunks,
                            std::vector<Profile> states) {
    // Both colours have equally many moves, so chunks with one surplus of light moves have their
    // states in common. Grouping them keeps the rows short and their words full.
    sort_by(chunks, [&](Profile chunk) {
        const auto moves = [](Profile part) { return part.ends() + 2 * slots_in(part.two()); };
        const int surplus = moves(chunk) - 2 * moves(chunk.within(leg.dark));
        return std::uint64_t{8} * max_slots * chunk.ends() + (4 * max_slots + surplus);
    });
    sort_by(states, [&](Profile state) { return leg.tile_of(state, 0).bits(); });

    ProfileSet set;
    set.touched = leg.touched;
    set.states.reserve(states.size());
    set.chunks.reserve(chunks.size());
    for (const Profile state : states) set.states.add(state);
    int ends = 0;
    for (const Profile chunk : chunks) {
        while (chunk.ends() != ends && set.chunks.size() % group_size != 0) set.chunks.skip();
        ends = chunk.ends();
        set.chunks.add(chunk);
    }
    set.rows.resize((set.chunks.size() + group_size - 1) / group_size);
    return set;
}

bool has_profile(const ProfileSet& set, const Rows& rows, Profile profile) {
    const std::uint32_t chunk = set.chunks.find(profile.within(~set.touched));
    const std::uint32_t state = set.states.find(profile.within(set.touched));
    if (chunk == ProfileIndex::absent || state == ProfileIndex::absent) return false;
    const SparseRow& row = rows[chunk / group_size];
    const auto found = std::ranges::lower_bound(row.states, state);
    return found != row.states.end() && *found == state &&
           (row.lanes[found - row.states.begin()] >> chunk % group_size & 1) != 0;
}

namespace {

/// Calls `visit(profile, lane bit)` for the profiles of one state in one group.
template <class Visit>
void for_each_lane(const ProfileSet& set, std::size_t group, std::uint32_t state, Lanes lanes,
                   const Visit& visit) {
    for (; lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        visit(set.chunks[group * group_size + lane] | set.states[state], Lanes{1} << lane);
    }
}

/// The places in its row that a part of a group has.
auto places_of(const SparseRow& row, std::size_t part) {
    const std::size_t own = part % parts_per_group;
    return std::views::iota(own * row.states.size() / parts_per_group,
                            (own + 1) * row.states.size() / parts_per_group);
}

}  // namespace

void for_each_profile(const ProfileSet& set, const Rows& rows, std::size_t part,
                      const std::function<void(Profile)>& visit) {
    const std::size_t group = part / parts_per_group;
    const SparseRow& row = rows[group];
    for (const std::size_t i : places_of(row, part)) {
        for_each_lane(set, group, row.states[i], row.lanes[i],
                      [&](Profile profile, Lanes) { visit(profile); });
    }
}

Rows united(const ProfileSet& set, const Rows& a, const Rows& b) {
    Rows rows;
    std::vector<Lanes> dense(set.states.size());
    for (std::size_t group = 0; group < a.size(); ++group) {
        a[group].spread(dense);
        const SparseRow& more = b[group];
        for (std::size_t i = 0; i < more.states.size(); ++i) dense[more.states[i]] |= more.lanes[i];
        rows.emplace_back(dense);
    }
    return rows;
}

Rows rows_where(const ProfileSet& set, const std::function<bool(Profile)>& wanted, Arena& arena) {
    Rows rows = set.rows;
    arena.divide(rows.size() * parts_per_group, [&](std::size_t part, std::size_t) {
        const std::size_t group = part / parts_per_group;
        SparseRow& row = rows[group];
        for (const std::size_t i : places_of(row, part)) {
            for_each_lane(set, group, row.states[i], row.lanes[i],
                          [&](Profile profile, Lanes lane) {
                              if (!wanted(profile)) row.lanes[i] ^= lane;
                          });
        }
    });
    return rows;
}

}  // namespace ktour
