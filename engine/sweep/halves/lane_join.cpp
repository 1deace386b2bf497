#include "sweep/halves/lane_join.hpp"

#include <mutex>
#include <numeric>
#include <vector>

#include "runtime/machine.hpp"
#include "sweep/kernel/block_edits.hpp"

namespace ktour {
namespace {

constexpr std::size_t lanes = 8;
/// Half of one counter's lanes: an AVX2 register, or two of any processor's.
using FourLanes [[gnu::vector_size(32)]] = std::uint64_t;

struct alignas(64) LaneCounter {
    FourLanes low;
    FourLanes high;
};

using LaneSums = std::array<Wide, lanes>;
using TopJoins = std::array<const std::uint32_t*, LaneJoiner::most_ends / 2 + 1>;

/// For each end j below the top, and each rank of the ends other than those two: the ends - 2 ranks
/// that give it when the top end meets end j.
const std::vector<std::uint32_t>& top_join_table(int ends) {
    constexpr std::size_t sizes = LaneJoiner::most_ends / 2 + 1;
    static std::array<std::once_flag, sizes> built;
    static std::array<std::vector<std::uint32_t>, sizes> tables;
    std::vector<std::uint32_t>& table = tables[ends / 2];
    std::call_once(built[ends / 2], [&] {
        const BlockEdits<std::uint32_t, 1> edits(1, 32);
        const std::size_t part = pairings[ends - 2];
        std::vector<std::uint32_t> ranks(pairings[ends]);
        std::vector<std::uint32_t> moved(part);
        std::iota(ranks.begin(), ranks.end(), 0);
        table.resize(pairings[ends] * (ends - 2));
        for (int j = 0; j < ends - 1; ++j) {
            // End j takes the place of the top end's partner, as in BlockEdits::join.
            for (int other = 0; other < ends - 2; ++other) {
                const int partner = other + (other >= j ? 1 : 0);
                edits.move(Write::assign, moved.data(), &ranks[partner * part], ends - 2,
                           j - (j > partner ? 1 : 0), other);
                for (std::size_t r = 0; r < part; ++r)
                    table[(j * part + r) * (ends - 2) + other] = moved[r];
            }
        }
    });
    return table;
}

/// `spare` has room for a block of every smaller size.
template <int Ends>
[[gnu::always_inline]] inline void join_lanes(const LaneCounter* a, const LaneCounter* b,
                                              LaneCounter* spare, const TopJoins& tables,
                                              LaneSums& sums) {
    if constexpr (Ends <= 4) {
        // With four ends, a pairing makes one loop with either of the other two.
        constexpr std::size_t count = pairings[Ends];
        std::array<LaneCounter, count> partners{b[0]};
        if constexpr (Ends == 4) {
            for (std::size_t r = 0; r < count; ++r) {
                const LaneCounter& x = b[(r + 1) % count];
                const LaneCounter& y = b[(r + 2) % count];
                partners[r] = {x.low + y.low, x.high + y.high};
            }
        }
        for (std::size_t lane = 0; lane < lanes / 2; ++lane) {
            Wide low = 0;
            Wide high = 0;
            for (std::size_t r = 0; r < count; ++r) {
                low += Wide{a[r].low[lane]} * partners[r].low[lane];
                high += Wide{a[r].high[lane]} * partners[r].high[lane];
            }
            sums[lane] += low;
            sums[lanes / 2 + lane] += high;
        }
    } else {
        constexpr std::size_t part = pairings[Ends - 2];
        const std::uint32_t* ranks = tables[Ends / 2];
#pragma GCC unroll 1
        for (int j = 0; j < Ends - 1; ++j, a += part) {
            for (std::size_t r = 0; r < part; ++r, ranks += Ends - 2) {
                FourLanes low = b[ranks[0]].low;
                FourLanes high = b[ranks[0]].high;
#pragma GCC unroll 16
                for (int x = 1; x < Ends - 2; ++x) {
                    low += b[ranks[x]].low;
                    high += b[ranks[x]].high;
                }
                spare[r].low = low;
                spare[r].high = high;
            }
            join_lanes<Ends - 2>(a, spare, spare + part, tables, sums);
        }
    }
}

template <int Ends>
[[gnu::always_inline]] inline void join_any(int ends, const LaneCounter* a, const LaneCounter* b,
                                            LaneCounter* spare, const TopJoins& tables,
                                            LaneSums& sums) {
    if (ends == Ends) return join_lanes<Ends>(a, b, spare, tables, sums);
    if constexpr (Ends > 2) join_any<Ends - 2>(ends, a, b, spare, tables, sums);
}

LaneSums join_portable(int ends, const LaneCounter* a, const LaneCounter* b, LaneCounter* spare,
                       const TopJoins& tables) {
    LaneSums sums{};
    join_any<LaneJoiner::most_ends>(ends, a, b, spare, tables, sums);
    return sums;
}

KTOUR_AVX2 LaneSums join_avx2(int ends, const LaneCounter* a, const LaneCounter* b,
                              LaneCounter* spare, const TopJoins& tables) {
    LaneSums sums{};
    join_any<LaneJoiner::most_ends>(ends, a, b, spare, tables, sums);
    return sums;
}

/// Two blocks and the spare room, in counters.
std::size_t batch_size(int ends) { return 2 * pairings[ends] + 2 * pairings[ends - 2]; }

}  // namespace

/// Pairs of blocks of one size that wait for the lanes to fill.
struct LaneJoiner::Batch {
    Batch(int ends, std::byte* room) : memory(room) {
        for (int fewer = ends; fewer > 4; fewer -= 2)
            tables[fewer / 2] = top_join_table(fewer).data();
    }

    std::byte* memory;
    TopJoins tables{};
    std::array<Posting, lanes> postings{};
    std::size_t filled = 0;
};

LaneJoiner::LaneJoiner(CpuPath cpu, std::byte* room) : cpu_(cpu), room_(room) {}
LaneJoiner::LaneJoiner(LaneJoiner&&) noexcept = default;
LaneJoiner::~LaneJoiner() = default;

Bytes LaneJoiner::bytes_for(int ends) {
    Bytes bytes = 0;
    for (int k = 2; k <= std::min(ends, most_ends); k += 2)
        bytes += batch_size(k) * sizeof(LaneCounter);
    return bytes;
}

void LaneJoiner::add(const std::uint64_t* a, const std::uint64_t* b, int ends, Posting posting) {
    std::unique_ptr<Batch>& batch = batches_[ends / 2];
    if (!batch) batch = std::make_unique<Batch>(ends, room_ + bytes_for(ends - 2));
    auto* const lane = reinterpret_cast<std::uint64_t*>(batch->memory) + batch->filled;
    const std::size_t count = pairings[ends];
    for (std::size_t r = 0; r < count; ++r) {
        lane[r * lanes] = a[r];
        lane[(count + r) * lanes] = b[r];
    }
    batch->postings[batch->filled] = posting;
    if (++batch->filled == lanes) flush(ends);
}

// Lanes that are not filled hold earlier blocks, whose sums are ignored.
void LaneJoiner::flush(int ends) {
    Batch& batch = *batches_[ends / 2];
    auto* const a = reinterpret_cast<LaneCounter*>(batch.memory);
    const auto join = cpu_ == CpuPath::avx2 ? join_avx2 : join_portable;
    const LaneSums sums = join(ends, a, a + pairings[ends], a + 2 * pairings[ends], batch.tables);
    for (std::size_t lane = 0; lane < batch.filled; ++lane) {
        const auto [account, shift] = batch.postings[lane];
        if (sums[lane] != 0) accounts[account] += big(sums[lane]) << shift;
    }
    batch.filled = 0;
}

void LaneJoiner::settle() {
    for (int ends = 2; ends <= most_ends; ends += 2) {
        if (batches_[ends / 2] && batches_[ends / 2]->filled > 0) flush(ends);
    }
}

}  // namespace ktour
