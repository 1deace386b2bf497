// The recursive edits against the definition: unrank, edit the pairing, rank.
#include "sweep/block_edits.hpp"

#include <gtest/gtest.h>

#include "support/problems.hpp"

namespace ktour::test {
namespace {

using Block = std::vector<std::uint64_t>;

const BlockEdits<std::uint64_t, 1> edits(1, 64);

Block random_block(int ends, Random& random) {
    Block block(pairings[ends]);
    for (std::uint64_t& counter : block) counter = random.below(1'000'000);
    return block;
}

std::uint64_t rank_after(const Pairing& pairing, int ends, int new_ends,
                         const std::function<int(int)>& map) {
    Pairing result{};
    for (int x = 0; x < ends; ++x) {
        if (map(x) >= 0) result[map(x)] = static_cast<std::int8_t>(map(pairing[x]));
    }
    return rank_of(result, new_ends);
}

void check_move(int ends, int from, int to, Random& random) {
    const Block in = random_block(ends, random);
    Block out = random_block(ends, random);
    const Write write = random.below(2) == 0 ? Write::add : Write::assign;
    Block expected = write == Write::add ? out : Block(out.size());
    for (std::uint64_t rank = 0; rank < in.size(); ++rank) {
        expected[rank_after(pairing_of(rank, ends), ends, ends,
                            [&](int x) { return after_move(x, from, to); })] += in[rank];
    }
    edits.move(write, out.data(), in.data(), ends, from, to);
    EXPECT_TRUE(out == expected) << ends << " ends, " << from << " to " << to;
}

void check_join_and_insert(int ends, int i, int j, Random& random) {
    const auto rest = [&](int x) {
        return x == i || x == j ? -1 : x - (x > i ? 1 : 0) - (x > j ? 1 : 0);
    };
    const Block large = random_block(ends, random);
    const Block small = random_block(ends - 2, random);
    Block joined(small.size());
    Block inserted(large.size());
    Residue closed;
    for (std::uint64_t rank = 0; rank < large.size(); ++rank) {
        Pairing pairing = pairing_of(rank, ends);
        if (pairing[i] == j) {
            inserted[rank] = small[rank_after(pairing, ends, ends - 2, rest)];
            closed += Residue(large[rank]);
            continue;
        }
        pairing[pairing[i]] = pairing[j];
        pairing[pairing[j]] = pairing[i];
        joined[rank_after(pairing, ends, ends - 2, rest)] += large[rank];
    }
    SCOPED_TRACE(testing::Message() << ends << " ends, " << i << " and " << j);
    Block out = small;
    edits.join(Write::assign, out.data(), large.data(), ends, i, j);
    EXPECT_TRUE(out == joined);
    EXPECT_EQ(edits.cycles_closed(large.data(), ends, i, j), closed);
    out = large;
    edits.insert(Write::assign, out.data(), small.data(), ends, i, j);
    EXPECT_TRUE(out == inserted);
}

TEST(BlockEdits, MatchTheirDefinition) {
    Random random(9);
    for (int ends = 4; ends <= 14; ends += 2) {
        for (int j = 1; j < ends; ++j) {
            for (int i = 0; i < j; ++i) {
                // Two levels of recursion are slow to check, so those are sampled.
                if (ends == 14 && (sanitized || random.below(j >= 11 ? 6 : 25) != 0)) continue;
                check_move(ends, i, j, random);
                check_move(ends, j, i, random);
                check_join_and_insert(ends, i, j, random);
            }
        }
    }
}

}  // namespace
}  // namespace ktour::test
