#include "loop/progress.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "methods/search_share.hpp"
#include "support/problems.hpp"

namespace ktour::test {
namespace {

/// Feeds the meter a run of 100 s that began at `first`, and gains only once in `step` seconds.
void expect_eta_within(double factor, Pace pace, int step, double first) {
    ProgressMeter meter;
    for (int second = 0; second < 100; ++second) {
        const int gained = second - second % step;
        Status status{.progress = {std::lerp(first, 1.0, gained / 100.0)}};
        meter.complete(status, Seconds(second), pace);
        if (second < 20) continue;
        const double ratio = (second + status.progress.remaining.value().count()) / 100;
        EXPECT_LT(std::max(ratio, 1 / ratio), factor) << step << " at " << second;
    }
}

TEST(Progress, TheEtaFollowsASteadyRunAndAFitfulOne) {
    for (const double first : {0.0, 0.6}) {
        expect_eta_within(1.001, Pace::steady, 1, first);
        expect_eta_within(1.001, Pace::fitful, 1, first);
        expect_eta_within(1.5, Pace::fitful, 10, first);
    }
}

TEST(Progress, AForecastGivesTheEtaUntilTheRunHasShownItsSpeed) {
    ProgressMeter meter;
    meter.expect(Seconds(50));
    const auto eta = [&](Status::Phase phase, int second) {
        Status status{.phase = phase, .progress = {second / 100.0}};
        meter.complete(status, Seconds(second), Pace::steady);
        return status.progress.remaining.value().count();
    };
    EXPECT_DOUBLE_EQ(eta(Status::Phase::planning, 0), 50);
    EXPECT_DOUBLE_EQ(eta(Status::Phase::sweeping, 0), 50);
    for (int second = 1; second < 60; ++second) (void)eta(Status::Phase::sweeping, second);
    EXPECT_NEAR(eta(Status::Phase::sweeping, 60), 40, 5);
}

TEST(Progress, ASearchQuickensLessInASmallerTable) {
    EXPECT_LT(power_of_quickening(1e10, Bytes{1} << 34), 0.5);
    EXPECT_GT(power_of_quickening(1e10, Bytes{1} << 20), 0.8);
}

TEST(Progress, AListingGoesByItsSampleAtFirstAndByItsTasksAtLast) {
    EXPECT_NEAR(share_of_listing(0.001, {30, 3}, {100, 10}), 0.3, 0.01);
    EXPECT_LT(share_of_listing(0.001, {300, 30}, {100, 10}), 0.8);
    EXPECT_NEAR(share_of_listing(0.99, {30, 3}, {100, 10}), 0.99, 0.02);
}

}  // namespace
}  // namespace ktour::test
