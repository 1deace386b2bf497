#include "sweep/profile_set.hpp"

#include <algorithm>
#include <tuple>

namespace ktour {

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

ProfileSet make_profile_set(const Leg& leg, std::vector<Profile> chunks,
                            std::vector<Profile> states) {
    // Both colours have equally many moves, so chunks with one surplus of light moves have their
    // states in common. Grouping them keeps the rows short and their words full.
    const auto key = [&](Profile chunk) {
        const auto moves = [](Profile part) { return part.ends() + 2 * std::popcount(part.two()); };
        return std::tuple(chunk.ends(), moves(chunk) - 2 * moves(chunk.within(leg.dark)), chunk);
    };
    std::ranges::sort(chunks, {}, key);
    std::ranges::sort(states, {},
                      [&](Profile state) { return std::pair(leg.tile_of(state, 0), state); });

    ProfileSet set;
    set.touched = leg.touched;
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

}  // namespace ktour
