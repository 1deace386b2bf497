#include "loop/progress.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "support/problems.hpp"

namespace ktour::test {
namespace {

/// Feeds the meter a run of 100 s that began at `first` and whose time grows as `power`.
void expect_eta_within(double factor, Pace pace, double power, double first) {
    ProgressMeter meter;
    for (int second = 0; second < 100; ++second) {
        Status status{.progress = {first + (1 - first) * std::pow(second / 100.0, 1 / power)}};
        meter.complete(status, Seconds(second), pace);
        if (second < 20) continue;
        const double ratio = status.progress.remaining.value().count() / (100 - second);
        EXPECT_LT(std::max(ratio, 1 / ratio), factor) << power << " at " << second;
    }
}

TEST(Progress, TheEtaFollowsASteadyRunAndOneThatSpeedsUp) {
    for (const double first : {0.0, 0.6}) {
        expect_eta_within(1.001, Pace::steady, 1, first);
        expect_eta_within(1.001, Pace::quickening, 1, first);
        // A straight line would be ten times too high here.
        expect_eta_within(2, Pace::quickening, 0.5, first);
    }
}

}  // namespace
}  // namespace ktour::test
