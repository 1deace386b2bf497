// Particles: estimates of counts, and nearly uniform tours.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "ktour/estimate.hpp"
#include "ktour/tours.hpp"
#include "sampling/chances.hpp"
#include "sampling/ladder.hpp"
#include "support/problems.hpp"
#include "terms/terms.hpp"

namespace ktour::test {
namespace {

using sampling::Real;

SampledCount sampled(const Problem& problem, Precision precision, const Options& options = {}) {
    return estimate_count(problem, precision, options).count.value();
}

/// How many standard errors it is too high.
double deviation(const SampledCount& count, const BigCount& exact) {
    return Real(1 - exact / Real(count.value)).get_d() / count.relative_error;
}

Tours approximate(const Problem& problem, std::uint64_t size, std::uint64_t seed, int threads = 2) {
    Tours tours;
    const auto keep = [&](Tour tour) {
        return !tours.emplace_back(tour.begin(), tour.end()).empty();
    };
    (void)sample_tours(problem, size, seed, keep, {.threads = threads}, Uniformity::approximate);
    return tours;
}

TEST(Sampling, ATableDrawsEachChoiceByItsWeightAndNoneThatIsImpossible) {
    using namespace sampling;
    // The vertex needs two of three edges, and the last neighbour is full.
    const Party exit{2, 2, {1, 1, 1}, {1, 3, 1}};
    const std::array parties{Party{2, 2, {1, 1, 1}, {1, 0, 0}}, exit, exit,
                             Party{2, 2, {1, 1, 1}, {1, 1, 1}}, Party{0, 0, {1, 1, 1}, {1, 1, 1}}};
    std::array<Chances, 1> rows;
    const double bits = tabulate(parties, rows);
    EXPECT_DOUBLE_EQ(rows[0].gain * std::exp2(bits), 9 + 3 + 3);
    constexpr std::uint32_t draws = 1 << 16;
    std::map<std::pair<int, int>, double> shares;
    for (std::uint32_t draw = 0; draw < draws; ++draw) {
        const auto [first, second] = choices[rows[0].draw(draw * (draws + 1))];
        shares[{first, second}] += 1.0 / draws;
    }
    EXPECT_EQ(shares.size(), 3U);
    EXPECT_NEAR((shares[{2, 1}]), 0.6, 1e-3);
    EXPECT_NEAR((shares[{3, 1}]), 0.2, 1e-3);
}

TEST(Sampling, AnyProblemIsEstimatedWithinItsErrorAndNoneWithoutToursHasAnEstimate) {
    Random random(81);
    int estimates = 0;
    for (int round = 0; round < rounds(400); ++round) {
        const Problem problem = random_general_problem(random);
        SCOPED_TRACE(trace(problem));
        if (sweep_obstacle(problem, make_instance(problem), {}) && problem.symmetry) continue;
        const BigCount exact = count_by(problem, Method::search, 1);
        // The budget keeps short the runs that are in vain.
        const Estimate result = estimate_count(problem, {0.02, static_cast<std::uint64_t>(round)},
                                               {.threads = 1, .memory = 512 << 10});
        if (result.proof) {
            ASSERT_EQ(exact, result.proof->tours);
            continue;
        }
        ASSERT_EQ(result.count.value().is_reliable, exact > 0) << result.count->trouble;
        if (exact == 0) continue;
        ++estimates;
        ASSERT_LT(std::abs(result.count->mean - exact.get_d()), 5 * result.count->standard_error);
    }
    EXPECT_GT(estimates, rounds(400) / 10);
}

TEST(Sampling, TheErrorsOfPublishedBoardsAreNeitherTooSmallNorTooLarge) {
    double squares = 0;
    int boards = 0;
    for (const auto& [problem, count] : published_counts()) {
        if (count < 1e6 || problem.board.squares() > (slow_build ? 50 : 200)) continue;
        const double own =
            deviation(sampled(problem, {0.05, static_cast<std::uint64_t>(++boards)}), count);
        EXPECT_LT(std::abs(own), 5) << trace(problem);
        squares += own * own;
    }
    EXPECT_NEAR(squares / boards, 1, 5 * std::sqrt(2.0 / boards));
}

TEST(Sampling, ASeedFixesTheEstimateAtAnyThreadsAndItsPrecisionIsReached) {
    const Problem problem{Board(7, 8, Surface::cylinder)};
    const SampledCount alone = sampled(problem, {0.01, 5}, {.threads = 1});
    EXPECT_LE(alone.relative_error, 0.01);
    EXPECT_GT(alone.relative_error, 0.008);
    EXPECT_EQ(sampled(problem, {0.01, 5}, {.threads = 7}).mean, alone.mean);
    EXPECT_NE(sampled(problem, {0.01, 6}).mean, alone.mean);
}

TEST(Sampling, ACountBeyondADoubleHasItsValueAndItsRelativeError) {
    if (slow_build) GTEST_SKIP() << "it takes a second at full speed";
    const Problem problem = closed_tours(5, 300);
    const Estimate result = estimate_count(problem, {0.1});
    EXPECT_LT(std::abs(deviation(result.count.value(), count_by(problem, Method::sweep))), 5);
    const auto json = nlohmann::json::parse(estimate_json(problem, result));
    EXPECT_TRUE(json["count"].is_null() && json["estimate"]["mean"].is_null());
    EXPECT_EQ(json["estimate"]["value"], result.count->value);
}

TEST(Sampling, ARoughEstimateIsOfTheTotalWhateverTheBreakdown) {
    if (slow_build) GTEST_SKIP() << "a rough estimate has two seconds";
    for (const Breakdown breakdown : {Breakdown::none, Breakdown::by_move, Breakdown::by_start}) {
        Problem problem = closed_tours(6, 7);
        problem.breakdown = breakdown;
        EXPECT_LT(
            std::abs(deviation(estimate(problem).count.value(), count_by(problem, Method::sweep))),
            5);
    }
    Problem puzzle{Board(6, 6)};
    puzzle.board.add_clue({2, 2}, 13);
    EXPECT_LT(std::abs(deviation(estimate(puzzle).count.value(), count_by(puzzle, Method::search))),
              5);
}

/// One run in a hundred has nearly all of the mean, however many particles it has.
class Erratic final : public sampling::Estimator {
public:
    [[nodiscard]] Bytes bytes_for(std::size_t /*particles*/) const override { return 0; }
    [[nodiscard]] sampling::Reading run(std::size_t /*particles*/, std::uint64_t seed,
                                        const Halt& /*halt*/) const override {
        return {std::pow(Noise(seed).fraction(0), 100)};
    }
};

TEST(Sampling, ErraticRunsGetNoError) {
    Runtime runtime({});
    const Erratic erratic;
    sampling::Ladder ladder(erratic, {}, runtime, runtime.halt);
    while (!ladder.is_finished()) ladder.advance(runtime.halt);
    EXPECT_FALSE(ladder.best());
    EXPECT_EQ(ladder.trouble(), "runs of 1,048,576 particles differ too much to tell an error");
}

TEST(Sampling, ApproximateToursUseEachMoveAsOftenAsAllToursDo) {
    const std::uint64_t size = slow_build ? 300 : 4000;
    for (Problem problem :
         {closed_tours(6, 7), Problem{.board = Board(5, 6), .closure = Closure::strictly_open},
          Problem{.board = Board(6, 8),
                  .closure = Closure::closed,
                  .symmetry = NamedSymmetry::half_turn}}) {
        std::map<Move, double> uses;
        for (const std::vector<Square>& tour : approximate(problem, size, 1)) {
            ASSERT_TRUE(is_wanted_tour(problem, tour));
            for (const Move move : moves_of(problem, tour)) ++uses[move];
        }
        problem.breakdown = Breakdown::by_move;
        const Answer answer = run_job({problem, {.method = Method::sweep}}).answer.value();
        for (const auto& [move, count] : answer.by_move) {
            const double share = count.get_d() / answer.count.get_d();
            const double expected = share * static_cast<double>(size);
            EXPECT_NEAR(uses[move], expected, 4.5 * std::sqrt(expected * (1 - share)) + 1)
                << trace(problem);
        }
    }
}

TEST(Sampling, ApproximateToursOfAnyProblemAreAmongItsToursAndASeedFixesThem) {
    Random random(82);
    for (int round = 0; round < rounds(200); ++round) {
        const Problem problem = random_general_problem(random);
        SCOPED_TRACE(trace(problem));
        if (sweep_obstacle(problem, make_instance(problem), {}) ||
            count_by(problem, Method::search, 1) == 0)
            continue;
        const Tours tours = approximate(problem, 3, round, 1);
        ASSERT_EQ(tours.size(), 3U);
        for (const std::vector<Square>& tour : tours) ASSERT_TRUE(is_wanted_tour(problem, tour));
        ASSERT_TRUE(approximate(problem, 3, round, 4) == tours);
    }
}

}  // namespace
}  // namespace ktour::test
