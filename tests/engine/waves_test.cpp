#include "sweep/waves.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "support/problems.hpp"

namespace ktour::test {
namespace {

TEST(Waves, OnlyOneBenchIsAsLargeAsAnOutsizeBin) {
    std::vector<BinNeeds> bins(101, {10, 1});
    bins.front() = {1000, 10};
    EXPECT_EQ(whole_wave(bins, 1).benches, (std::vector<Bytes>{1000}));
    EXPECT_EQ(whole_wave(bins, 3).benches, (std::vector<Bytes>{1000, 10, 10}));
}

TEST(Waves, TakeEveryBinAndNeverOutgrowTheRoom) {
    Random random(21);
    for (int round = 0; round < 500; ++round) {
        std::vector<BinNeeds> bins(between(random, 1, 60));
        for (BinNeeds& bin : bins) {
            bin = {1 + random.below(Bytes{2} << random.below(12)), 1.0 * between(random, 0, 50)};
        }
        std::ranges::sort(bins, std::greater(), &BinNeeds::room);
        const int threads = between(random, 1, 9);
        const Bytes room = bins.front().room + random.below(3 * bins.front().room);
        for (std::span<const BinNeeds> rest = bins; !rest.empty();) {
            const Wave wave = next_wave(rest, threads, room);
            ASSERT_TRUE(wave.bins > 0 && wave.bins <= rest.size());
            EXPECT_LE(wave.room(), room);
            EXPECT_LE(std::ssize(wave.benches), threads);
            EXPECT_EQ(wave.benches.at(0), rest.front().room);
            rest = rest.subspan(wave.bins);
        }
    }
}

}  // namespace
}  // namespace ktour::test
