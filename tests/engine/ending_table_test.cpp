#include "search/ending_table.hpp"

#include <gtest/gtest.h>

#include <set>

#include "run/arena.hpp"
#include "support/problems.hpp"

namespace ktour::test {
namespace {

/// Different nodes with up to the most ends, of which many differ in nothing but their pairing.
std::vector<EndingKey> different_keys(std::size_t count) {
    Random random(22);
    std::set<Fragments<1>::Mates> seen;
    std::vector<EndingKey> keys;
    while (keys.size() < count) {
        std::vector<SquareId> ends(2 * random.below(EndingKey::most_ends / 2 + 1));
        for (std::size_t i = 0; i < ends.size(); ++i)
            ends[i] = static_cast<SquareId>(4 * i + i % 4);
        random.shuffle(ends);
        Fragments<1> node{};
        node.planes.live = Bitboard<1>::of(63);
        for (std::size_t i = 0; i < ends.size(); ++i) {
            node.planes.ends |= Bitboard<1>::of(ends[i]);
            node.mates[ends[i]] = static_cast<std::uint8_t>(ends[i ^ 1]);
        }
        if (seen.insert(node.mates).second) keys.emplace_back(node);
    }
    return keys;
}

TEST(EndingTable, AnEntryAnswersOnlyToItsOwnKey) {
    const std::vector<EndingKey> keys = different_keys(400);
    EndingTable::Entry entry{};
    for (const EndingKey& key : keys) EXPECT_FALSE(EndingTable::read(entry, key));
    for (std::size_t written = 0; written < keys.size(); ++written) {
        EndingTable::write(entry, keys[written], {INT32_MAX - written, INT32_MAX});
        for (std::size_t asked = 0; asked < keys.size(); ++asked) {
            ASSERT_EQ(EndingTable::read(entry, keys[asked]).has_value(), asked == written);
        }
        EXPECT_EQ(EndingTable::read(entry, keys[written])->tours, INT32_MAX - written);
        EXPECT_EQ(EndingTable::read(entry, keys[written])->tries, INT32_MAX);
    }
}

TEST(EndingTable, NothingIsWrittenThatWouldWrap) {
    const EndingKey key = different_keys(1).front();
    EndingTable::Entry entry{};
    EndingTable::write(entry, key, {1, std::uint64_t{1} << 31});
    EXPECT_FALSE(EndingTable::read(entry, key));
    entry.head = UINT32_MAX - 1;
    EndingTable::write(entry, key, {1, 1});
    EXPECT_FALSE(EndingTable::read(entry, key));
}

TEST(EndingTable, ThreadsThatFightOverOneEntryNeverReadAMixture) {
    const std::vector<EndingKey> keys = different_keys(3);
    EndingTable::Entry entry{};
    std::atomic<int> hits{0};
    std::atomic<int> wrong{0};
    Arena(4).for_each(4, [&](std::size_t seed, int) {
        Random random(seed);
        for (int round = 0; round < rounds(400'000); ++round) {
            const std::size_t pick = random.below(keys.size());
            if (const std::optional<Ending> ending = EndingTable::read(entry, keys[pick])) {
                ++hits;
                if (ending->tours != pick || ending->tries != pick + 10) ++wrong;
            } else {
                EndingTable::write(entry, keys[pick], {pick, pick + 10});
            }
        }
    });
    EXPECT_GT(hits, 0);
    EXPECT_EQ(wrong, 0);
}

}  // namespace
}  // namespace ktour::test
