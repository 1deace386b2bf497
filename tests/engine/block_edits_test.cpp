// The recursive edits against the definition: unrank, edit the pairing, rank.
#include "sweep/kernel/block_edits.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "support/problems.hpp"

namespace ktour::test {
namespace {

using Word = std::uint32_t;
using Block = std::vector<Word>;

const BlockEdits<Word, 1> edits(1, 32);

/// A block and the ranks at which it is not zero. Up to 14 ends that is all of them; the definition
/// is too slow for more, and the edits are linear, so a larger block has some thousands.
struct Sample {
    Sample(int ends, Random& random) : block(pairings[ends]) {
        if (ends <= 14) {
            ranks.resize(block.size());
            std::iota(ranks.begin(), ranks.end(), 0);
        } else {
            ranks = {0, block.size() - 1};
            while (ranks.size() < 5000) ranks.push_back(random.below(block.size()));
            std::ranges::sort(ranks);
            ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
        }
        for (const std::uint64_t rank : ranks)
            block[rank] = static_cast<Word>(1 + random.below(1'000'000));
    }

    Block block;
    std::vector<std::uint64_t> ranks;
};

/// `map` gives each end's new number, or -1 if it goes.
std::uint64_t rank_after(const Pairing& pairing, int ends, int new_ends,
                         const std::function<int(int)>& map) {
    Pairing result{};
    for (int x = 0; x < ends; ++x) {
        if (map(x) >= 0) result[map(x)] = static_cast<std::int8_t>(map(pairing[x]));
    }
    return rank_of(result, new_ends);
}

void check_move(int ends, int from, int to, Random& random) {
    const Sample in(ends, random);
    Block out = Sample(ends, random).block;
    const Write write = random.below(2) == 0 ? Write::add : Write::assign;
    Block expected = write == Write::add ? out : Block(out.size());
    for (const std::uint64_t rank : in.ranks) {
        expected[rank_after(pairing_of(rank, ends), ends, ends,
                            [&](int x) { return after_move(x, from, to); })] += in.block[rank];
    }
    edits.move(write, out.data(), in.block.data(), ends, from, to);
    EXPECT_TRUE(out == expected) << ends << " ends, " << from << " to " << to;
}

void check_join_and_insert(int ends, int i, int j, Random& random) {
    const auto rest = [&](int x) {
        return x == i || x == j ? -1 : x - (x > i ? 1 : 0) - (x > j ? 1 : 0);
    };
    const Sample large(ends, random);
    Block joined(pairings[ends - 2]);
    Block paired(joined.size());
    Block inserted(large.block.size());
    Residue closed;
    for (const std::uint64_t rank : large.ranks) {
        const Word counter = large.block[rank];
        Pairing pairing = pairing_of(rank, ends);
        if (pairing[i] == j) {
            inserted[rank] = paired[rank_after(pairing, ends, ends - 2, rest)] = counter;
            closed += Residue(counter);
            continue;
        }
        pairing[pairing[i]] = pairing[j];
        pairing[pairing[j]] = pairing[i];
        joined[rank_after(pairing, ends, ends - 2, rest)] += counter;
    }
    SCOPED_TRACE(testing::Message() << ends << " ends, " << i << " and " << j);
    Block out = paired;
    edits.join(Write::assign, out.data(), large.block.data(), ends, i, j);
    EXPECT_TRUE(out == joined);
    EXPECT_EQ(edits.cycles_closed(large.block.data(), ends, i, j), closed);
    out = large.block;
    edits.insert(Write::assign, out.data(), paired.data(), ends, i, j);
    EXPECT_TRUE(out == inserted);
}

void check_all_edits(int ends, int i, int j, Random& random) {
    check_move(ends, i, j, random);
    check_move(ends, j, i, random);
    check_join_and_insert(ends, i, j, random);
}

void check_renumbering(const std::vector<int>& numbers, Random& random) {
    const auto ends = static_cast<int>(numbers.size());
    Sample in(ends, random);
    Block expected(in.block.size());
    for (const std::uint64_t rank : in.ranks) {
        expected[rank_after(pairing_of(rank, ends), ends, ends,
                            [&](int x) { return numbers[x]; })] = in.block[rank];
    }
    Block other(expected.size());
    Word* block = in.block.data();
    Word* spare = other.data();
    EndNumbers target{};
    std::ranges::copy(numbers, target.begin());
    edits.renumber(block, spare, ends, target);
    EXPECT_TRUE(std::equal(expected.begin(), expected.end(), block)) << ends;
}

TEST(BlockEdits, MatchTheirDefinition) {
    Random random(9);
    for (int ends = 4; ends <= 14; ends += 2) {
        for (int j = 1; j < ends; ++j) {
            for (int i = 0; i < j; ++i) {
                // Two levels of recursion are slow to check, so those are sampled.
                if (ends == 14 && (slow_build || random.below(j >= 11 ? 6 : 25) != 0)) continue;
                check_all_edits(ends, i, j, random);
            }
        }
    }
}

// The top end takes other code at every level of the recursion.
TEST(BlockEdits, MatchTheirDefinitionUpToTheMostEnds) {
    Random random(10);
    for (int ends = 16; ends <= (slow_build ? 16 : 18); ends += 2) {
        check_all_edits(ends, between(random, 0, ends - 3), ends - 1, random);
        check_all_edits(ends, between(random, 0, 5), between(random, 6, ends - 2), random);
    }
}

template <class Out, class In>
void check_narrow_input(int ends, Random& random) {
    const int i = between(random, 0, ends - 2);
    const int j = between(random, i + 1, ends - 1);
    // A join adds up to `ends` of them.
    const std::uint64_t most = std::min<std::uint64_t>(std::numeric_limits<In>::max(),
                                                       std::numeric_limits<Out>::max() / ends);
    std::vector<In> narrow(pairings[ends]);
    for (In& counter : narrow) counter = static_cast<In>(most - random.below(most));
    const std::vector<std::uint64_t> wide(narrow.begin(), narrow.end());
    const BlockEdits<Out, 1> own(1, 8 * sizeof(Out));
    const BlockEdits<std::uint64_t, 1> plain(1, 64);
    const auto expect_same = [&](const auto& edit) {
        std::vector<Out> out(wide.size(), 1);
        std::vector<std::uint64_t> expected(wide.size(), 1);
        edit(own, out.data(), narrow.data());
        edit(plain, expected.data(), wide.data());
        EXPECT_TRUE(std::ranges::equal(out, expected)) << ends << " ends, " << i << " and " << j;
    };
    for (const Write write : {Write::assign, Write::add}) {
        expect_same([&](auto& by, auto* out, auto* in) { by.keep(write, out, in, ends); });
        expect_same([&](auto& by, auto* out, auto* in) { by.move(write, out, in, ends, i, j); });
        expect_same([&](auto& by, auto* out, auto* in) { by.move(write, out, in, ends, j, i); });
        expect_same([&](auto& by, auto* out, auto* in) { by.join(write, out, in, ends, i, j); });
        expect_same([&](auto& by, auto* out, auto* in) { by.insert(write, out, in, ends, i, j); });
    }
    EXPECT_EQ(own.cycles_closed(narrow.data(), ends, i, j),
              plain.cycles_closed(wide.data(), ends, i, j));
}

TEST(BlockEdits, GiveTheSameFromNarrowerWords) {
    Random random(12);
    for (int round = 0; round < rounds(30); ++round) {
        const int ends = 2 * between(random, 2, 6);
        check_narrow_input<std::uint16_t, std::uint16_t>(ends, random);
        check_narrow_input<std::uint32_t, std::uint16_t>(ends, random);
        check_narrow_input<std::uint64_t, std::uint16_t>(ends, random);
        check_narrow_input<std::uint64_t, std::uint32_t>(ends, random);
    }
}

TEST(Residue, AShiftIsAProductWithAPowerOfTwo) {
    Random random(13);
    for (unsigned bits = 0; bits < 200; ++bits) {
        const std::uint64_t number = random.below(Residue::modulus);
        EXPECT_EQ(big(Residue(number).shifted(bits).value()),
                  BigCount((big(number) << bits) % big(Residue::modulus)));
    }
}

TEST(BlockEdits, MirrorAndRenumberUpToTheMostEnds) {
    Random random(11);
    for (int ends = 2; ends <= (slow_build ? 14 : 18); ends += 2) {
        std::vector<int> numbers(ends);
        std::iota(numbers.rbegin(), numbers.rend(), 0);
        // As a mirror does where two ends lie on its axis.
        std::swap(numbers[ends / 2 - 1], numbers[ends / 2]);
        check_renumbering(numbers, random);
        random.shuffle(numbers);
        if (ends <= 16) check_renumbering(numbers, random);
    }
}

}  // namespace
}  // namespace ktour::test
