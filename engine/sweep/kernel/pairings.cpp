#include "sweep/kernel/pairings.hpp"

#include <mutex>
#include <numeric>

#include "runtime/digest.hpp"
#include "sweep/kernel/block_edits.hpp"

namespace ktour {
namespace {

template <class Map>
Pairing relabelled(const Pairing& pairing, int ends, Map map) {
    Pairing result{};
    for (int x = 0; x < ends; ++x) result[map(x)] = static_cast<std::int8_t>(map(pairing[x]));
    return result;
}

void pair_up(Pairing& pairing, int a, int b) {
    pairing[a] = static_cast<std::int8_t>(b);
    pairing[b] = static_cast<std::int8_t>(a);
}

Slots first_ends(int ends) { return static_cast<Slots>((std::uint64_t{1} << ends) - 1); }

int take_highest(Slots& left) {
    const int end = max_slots - 1 - std::countl_zero(left);
    left ^= slot_bit(end);
    return end;
}

}  // namespace

std::uint64_t rank_of(const Pairing& pairing, int ends) {
    std::uint64_t rank = 0;
    for (Slots left = first_ends(ends); ends > 0; ends -= 2) {
        const Slots partner = slot_bit(pairing[take_highest(left)]);
        rank = rank * (ends - 1) + std::popcount(left & (partner - 1));
        left ^= partner;
    }
    return rank;
}

Pairing pairing_of(std::uint64_t rank, int ends) {
    Pairing pairing{};
    for (Slots left = first_ends(ends); ends > 0; ends -= 2) {
        const int highest = take_highest(left);
        Slots rest = left;
        for (std::uint64_t skip = rank / pairings[ends - 2]; skip > 0; --skip) rest &= rest - 1;
        rank %= pairings[ends - 2];
        pair_up(pairing, highest, __builtin_ctz(rest));
        left ^= slot_bit(pairing[highest]);
    }
    return pairing;
}

std::uint64_t digest_of_ranks() {
    constexpr std::uint64_t witnesses = 16;
    Digest digest;
    for (int ends = 2; ends <= max_slots; ends += 2) {
        for (std::uint64_t rank = 0; rank < pairings[ends];
             rank += pairings[ends] / witnesses + 1) {
            const Pairing pairing = pairing_of(rank, ends);
            digest.add(std::as_bytes(std::span(pairing)));
        }
    }
    return digest.value();
}

const PairingTables& PairingTables::get() {
    static const PairingTables tables;
    return tables;
}

PairingTables::PairingTables() {
    for (int ends = 2; ends <= most_ends; ends += 2) {
        add_moves(ends);
        for (int j = 1; j < ends; ++j) {
            for (int i = 0; i < j; ++i) add_pair(ends, i, j);
        }
    }
}

// A move by one place swaps two ends; a longer one is a shorter one and then such a swap.
void PairingTables::add_moves(int ends) {
    auto& offsets = moves_[ends / 2];
    for (int distance = 1; distance < ends; ++distance) {
        for (int from = 0; from < ends; ++from) {
            for (const int to : {from - distance, from + distance}) {
                if (to < 0 || to >= ends) continue;
                const int before = to < from ? to + 1 : to - 1;
                offsets[from][to] = static_cast<std::uint32_t>(ranks_.size());
                for (std::uint64_t rank = 0; rank < pairings[ends]; ++rank) {
                    if (distance > 1) {
                        ranks_.push_back(
                            Rank{move(ends, from, before)[move(ends, before, to)[rank]]});
                        continue;
                    }
                    const Pairing old = relabelled(pairing_of(rank, ends), ends,
                                                   [&](int x) { return after_move(x, to, from); });
                    ranks_.push_back(static_cast<Rank>(rank_of(old, ends)));
                }
            }
        }
    }
}

void PairingTables::add_pair(int ends, int i, int j) {
    const auto around = [&](int x) { return x + (x >= i ? 1 : 0) + (x + 1 >= j ? 1 : 0); };
    std::vector<Rank> joins;
    pairs_[ends / 2][i][j] = static_cast<std::uint32_t>(ranks_.size());
    for (std::uint64_t rank = 0; rank < pairings[ends - 2]; ++rank) {
        Pairing rest = relabelled(pairing_of(rank, ends - 2), ends - 2, around);
        pair_up(rest, i, j);
        ranks_.push_back(static_cast<Rank>(rank_of(rest, ends)));
        for (int x = 0; x < ends - 2; ++x) {
            Pairing cut = rest;
            pair_up(cut, i, around(x));
            pair_up(cut, j, rest[around(x)]);
            joins.push_back(static_cast<Rank>(rank_of(cut, ends)));
        }
    }
    joins_[ends / 2][i][j] = static_cast<std::uint32_t>(ranks_.size());
    ranks_.insert(ranks_.end(), joins.begin(), joins.end());
}

const std::vector<std::uint32_t>& reversal_table(int ends) {
    static std::array<std::once_flag, most_reversed_ends / 2 + 1> built;
    static std::array<std::vector<std::uint32_t>, most_reversed_ends / 2 + 1> tables;
    std::vector<std::uint32_t>& table = tables[ends / 2];
    std::call_once(built[ends / 2], [&] {
        // Each end in turn moves to the front. That is ten times as fast as ranking pairings.
        const BlockEdits<std::uint32_t, 1> edits(1, 32);
        table.resize(pairings[ends]);
        std::iota(table.begin(), table.end(), 0);
        std::vector<std::uint32_t> moved(table.size());
        for (int end = 1; end < ends; ++end) {
            edits.move(Write::assign, moved.data(), table.data(), ends, end, 0);
            table.swap(moved);
        }
    });
    return table;
}

}  // namespace ktour
