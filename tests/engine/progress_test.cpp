#include "count/progress.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "support/problems.hpp"

namespace ktour::test {
namespace {

/// Feeds the meter a run of 100 s that began at `first` and whose time grows as `power`.
void expect_right_eta(Pace pace, double power, double first) {
    const Problem problem{Board(5, 5)};
    ProgressMeter meter(Terms(problem, make_instance(problem), Method::search));
    for (int second = 0; second < 100; ++second) {
        Status status{.progress = {first + (1 - first) * std::pow(second / 100.0, 1 / power)}};
        meter.complete(status, 0, Seconds(second), pace);
        if (second < 10) continue;
        EXPECT_NEAR(status.progress.remaining.value().count(), 100 - second, 0.01) << power;
    }
}

TEST(Progress, TheEtaFollowsASteadyRunAndOneThatSpeedsUp) {
    for (const double first : {0.0, 0.6}) {
        expect_right_eta(Pace::steady, 1, first);
        for (const double power : {0.35, 0.6, 1.0})
            expect_right_eta(Pace::quickening, power, first);
    }
}

}  // namespace
}  // namespace ktour::test
