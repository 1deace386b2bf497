// The (k-1)!! ways in which k fragment ends can belong together, ranked densely.
//
// A rank's leading digit is the partner of the highest end, and the rest is the rank of the other
// k-2 ends. So a block of counters is k-1 smaller blocks side by side, and any edit of a large
// block comes down to edits of small ones. Only those need tables, which all fit in the cache.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sweep/kernel/profile.hpp"

namespace ktour {

/// The number of pairings of each even number of ends.
inline constexpr auto pairings = [] {
    std::array<std::uint64_t, max_slots + 1> counts{1};
    for (int ends = 2; ends <= max_slots; ends += 2) counts[ends] = counts[ends - 2] * (ends - 1);
    return counts;
}();

/// The partner of each end.
using Pairing = std::array<std::int8_t, max_slots>;

[[nodiscard]] std::uint64_t rank_of(const Pairing& pairing, int ends);
[[nodiscard]] Pairing pairing_of(std::uint64_t rank, int ends);

/// A digest of how pairings are ranked, on which every stored block relies.
[[nodiscard]] std::uint64_t digest_of_ranks();

/// Where end `x` goes when end `from` is taken out and put back so as to be end `to`.
constexpr int after_move(int x, int from, int to) {
    const int without = x - (x > from ? 1 : 0);
    return x == from ? to : without + (without >= to ? 1 : 0);
}

/// A new number for each end.
using EndNumbers = std::array<std::uint8_t, max_slots>;

/// The numbers that the ends in these slots have once the slots are moved by `map`.
constexpr EndNumbers ends_after(Slots ends, const SlotMap& map) {
    const Slots moved = Profile(ends, 0).moved(map).one();
    EndNumbers numbers{};
    for (int end = 0; ends != 0; ends &= ends - 1) {
        const Slots below = slot_bit(map[std::countr_zero(ends)]) - 1;
        numbers[end++] = static_cast<std::uint8_t>(slots_in(moved & below));
    }
    return numbers;
}

/// All that a step can do to the pairings of a few ends.
class PairingTables {
public:
    using Rank = std::uint16_t;
    static constexpr int most_ends = 10;

    /// Built on first use, and constant from then on.
    static const PairingTables& get();

    /// For each new rank, the old one.
    [[nodiscard]] const Rank* move(int ends, int from, int to) const {
        return &ranks_[moves_[ends / 2][from][to]];
    }
    /// For each rank of the ends other than i < j: the rank of all the ends with i and j paired.
    [[nodiscard]] const Rank* paired(int ends, int i, int j) const {
        return &ranks_[pairs_[ends / 2][i][j]];
    }
    /// For each rank of the ends other than i < j: the ends-2 ranks that give it when i meets j.
    [[nodiscard]] const Rank* join(int ends, int i, int j) const {
        return &ranks_[joins_[ends / 2][i][j]];
    }

private:
    using Offsets =
        std::array<std::array<std::array<std::uint32_t, most_ends>, most_ends>, most_ends / 2 + 1>;

    PairingTables();
    void add_moves(int ends);
    void add_pair(int ends, int i, int j);

    std::vector<Rank> ranks_;
    Offsets moves_{};
    Offsets pairs_{};
    Offsets joins_{};
};

inline constexpr int most_reversed_ends = 16;

/// For each rank, the rank with the ends in reverse order. Built on first use.
[[nodiscard]] const std::vector<std::uint32_t>& reversal_table(int ends);

}  // namespace ktour
