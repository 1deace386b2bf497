#include "search/ending_table.hpp"

#include <gtest/gtest.h>

#include <set>

#include "runtime/arena.hpp"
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
        for (std::size_t i = 0; i < ends.size(); ++i) ends[i] = static_cast<SquareId>(3 * i);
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

constexpr std::uint64_t most = EndingTable::most_tries;

TEST(EndingTable, ABucketAnswersOnlyToTheKeysThatItHolds) {
    const std::vector<EndingKey> keys = different_keys(400);
    EndingTable::Bucket bucket{};
    for (const EndingKey& key : keys) EXPECT_FALSE(EndingTable::read(bucket, key));
    // The dearest ending stays, and each of the others replaces the one before.
    for (std::size_t written = 0; written < keys.size(); ++written) {
        EndingTable::write(bucket, keys[written], {most - 2 * written, most - written});
        for (std::size_t asked = 0; asked < keys.size(); ++asked) {
            ASSERT_EQ(EndingTable::read(bucket, keys[asked]).has_value(),
                      asked == written || asked == 0);
        }
        EXPECT_EQ(EndingTable::read(bucket, keys[written])->tours, most - 2 * written);
        EXPECT_EQ(EndingTable::read(bucket, keys[written])->tries, most - written);
        EXPECT_EQ(keys[written].pairing >> EndingKey::pairing_bits, 0U);
    }
}

TEST(EndingTable, NothingIsWrittenThatWouldWrap) {
    const EndingKey key = different_keys(1).front();
    EndingTable::Bucket bucket{};
    EndingTable::write(bucket, key, {1, most + 1});
    EXPECT_FALSE(EndingTable::read(bucket, key));
    for (EndingTable::Entry& entry : bucket.entries) entry.head = UINT32_MAX - 1;
    EndingTable::write(bucket, key, {1, 1});
    EXPECT_FALSE(EndingTable::read(bucket, key));
}

TEST(EndingTable, GrowsWithinItsBudgetAndForgetsNothing) {
    constexpr Bytes budget = 7'000'000;
    const std::vector<EndingKey> keys = different_keys(3000);
    EndingTable table(budget);
    const auto remembered = [&] {
        return std::ranges::count_if(keys, [&](const EndingKey& key) {
            return EndingTable::read(table.bucket_for(key), key).has_value();
        });
    };
    for (const EndingKey& key : keys) EndingTable::write(table.bucket_for(key), key, {1, 1});
    const auto before = remembered();
    EXPECT_GT(before, 2500);
    EXPECT_FALSE(table.wants_to_grow());
    table.note_expanded(budget);
    for (Arena arena(3); table.wants_to_grow();) table.grow(arena, Halt());
    EXPECT_EQ(remembered(), before);
    EXPECT_LE(table.bytes(), budget);
    EXPECT_GT(table.bytes(), budget / 10 * 9);
}

TEST(EndingTable, ThreadsThatFightOverOneBucketNeverReadAMixture) {
    const std::vector<EndingKey> keys = different_keys(4);
    EndingTable::Bucket entry{};
    std::atomic<int> hits{0};
    std::atomic<int> wrong{0};
    Arena(4).for_each(4, [&](std::size_t seed, Arena::Context&) {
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
