#include "sweep/store/buffers.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "support/problems.hpp"

namespace ktour::test {
namespace {

TEST(Buffers, OnlyOneBufferIsAsLargeAsAnOutsizeBin) {
    std::vector<BinNeeds> bins(101, {10, 1});
    bins.front() = {1000, 10};
    EXPECT_EQ(single_round(bins, 1).buffers, (std::vector<Bytes>{1000}));
    EXPECT_EQ(single_round(bins, 3).buffers, (std::vector<Bytes>{1000, 10, 10}));
}

TEST(Buffers, TakeEveryBinAndNeverOutgrowTheRoom) {
    Random random(21);
    for (int trial = 0; trial < 500; ++trial) {
        std::vector<BinNeeds> bins(between(random, 1, 60));
        for (BinNeeds& bin : bins) {
            bin = {1 + random.below(Bytes{2} << random.below(12)), 1.0 * between(random, 0, 50)};
        }
        std::ranges::sort(bins, std::greater(), &BinNeeds::room);
        const int threads = between(random, 1, 9);
        const Bytes room = bins.front().room + random.below(3 * bins.front().room);
        for (std::span<const BinNeeds> rest = bins; !rest.empty();) {
            const Round round = next_round(rest, threads, room);
            ASSERT_TRUE(round.bins > 0 && round.bins <= rest.size());
            EXPECT_LE(round.room(), room);
            EXPECT_LE(std::ssize(round.buffers), threads);
            EXPECT_EQ(round.buffers.at(0), rest.front().room);
            rest = rest.subspan(round.bins);
        }
    }
}

}  // namespace
}  // namespace ktour::test
