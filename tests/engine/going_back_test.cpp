// The way back through a sweep: samples, counts by move and by start, and single tours.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "ktour/tours.hpp"
#include "support/problems.hpp"
#include "sweep/backward/unranking.hpp"
#include "terms/terms.hpp"

namespace ktour::test {
namespace {

Tours sample_of(const Problem& problem, std::uint64_t size, std::uint64_t seed,
                const Options& options = {}) {
    Tours tours;
    (void)sample_tours(
        problem, size, seed,
        [&](Tour tour) { return !tours.emplace_back(tour.begin(), tour.end()).empty(); }, options);
    return tours;
}

/// How many standard deviations the chi-squared statistic lies above its mean.
double unevenness(const Tours& all, const Tours& sample) {
    std::vector<double> drawn(all.size());
    for (const std::vector<Square>& tour : sample) {
        const auto place = std::ranges::lower_bound(all, tour);
        if (place == all.end() || *place != tour) return INFINITY;
        ++drawn[place - all.begin()];
    }
    const auto cells = static_cast<double>(all.size());
    const double mean = static_cast<double>(sample.size()) / cells;
    double statistic = 0;
    for (const double times : drawn) statistic += (times - mean) * (times - mean) / mean;
    return (statistic - (cells - 1)) / std::sqrt(2 * cells);
}

std::vector<Problem> listable_problems() {
    Problem holes{Board(5, 5)};
    holes.board.add_hole({0, 0});
    Problem through{Board(5, 5)};
    through.required = {{{2, 2}, {0, 1}}};
    return {
        {Board(4, 5)},
        closed_tours(3, 12),
        {.board = Board(5, 5), .from = Square{0, 0}},
        {.board = Board(5, 6), .from = Square{0, 0}, .to = Square{4, 5}},
        holes,
        through,
        {.board = Board(6, 6), .closure = Closure::closed, .symmetry = NamedSymmetry::half_turn},
        {Board(4, 4), {0, 1}, Closure::strictly_open}};
}

TEST(GoingBack, SamplesAreEven) {
    for (const Problem& problem : listable_problems()) {
        const Tours all = list_by(problem, {});
        EXPECT_LT(unevenness(all, sample_of(problem, (slow_build ? 3 : 10) * all.size(), 7)), 4)
            << trace(problem);
    }
}

// The same test must fail for a walk that takes each way on as often, whatever lies beyond it.
TEST(GoingBack, ASampleThatIgnoresTheWeightsIsUneven) {
    Random random(70);
    for (const Problem& problem : listable_problems()) {
        const Tours all = list_by(problem, {});
        Tours sample;
        while (sample.size() < 10 * all.size()) {
            std::span<const std::vector<Square>> rest = all;
            for (std::size_t step = 0; rest.size() > 1; ++step) {
                const auto square = [&](const std::vector<Square>& tour) { return tour[step]; };
                std::vector<decltype(rest)> ways;
                for (; !rest.empty(); rest = rest.subspan(ways.back().size()))
                    ways.emplace_back(std::ranges::equal_range(rest, square(rest[0]), {}, square));
                rest = ways[random.below(ways.size())];
            }
            sample.push_back(rest[0]);
        }
        EXPECT_GT(unevenness(all, sample), 4) << trace(problem);
    }
}

TEST(GoingBack, ShapesAreSampledEvenly) {
    const Problem shapes{Board(4, 4), {0, 1}, Closure::closed, Convention::distinct};
    // Of its two shapes, the H has two images and the other four.
    int with_half_turn = 0;
    for (const std::vector<Square>& tour : sample_of(shapes, 2000, 3)) {
        std::vector<Square> turned = tour;
        for (Square& square : turned) square = {3 - square.row, 3 - square.col};
        with_half_turn += moves_of(shapes, turned) == moves_of(shapes, tour) ? 1 : 0;
    }
    EXPECT_NEAR(with_half_turn, 1000, 100);
}

TEST(GoingBack, EveryNumberGivesAnotherCycleEvenWithFewLayersKept) {
    for (const Problem& problem : {closed_tours(6, 6), closed_tours(3, 16), Problem{Board(5, 5)}}) {
        Runtime runtime({.threads = 2, .memory = 6 << 20});
        Rewind rewind(make_instance(problem), runtime);
        auto cycles = cycles_by_number(rewind, [](const BigCount& count) {
            std::vector<BigCount> numbers(count.get_ui());
            std::iota(numbers.begin(), numbers.end(), 0);
            return numbers;
        });
        for (std::vector<EdgeId>& cycle : cycles) std::ranges::sort(cycle);
        EXPECT_EQ(std::set(cycles.begin(), cycles.end()).size(),
                  count_by(problem, Method::search) / make_instance(problem).directions());
    }
}

TEST(GoingBack, ASeedFixesTheSampleAtAnyThreadsAndBudget) {
    for (const Problem& problem : {closed_tours(6, slow_build ? 7 : 10), Problem{Board(3, 300)}}) {
        const Tours tours = sample_of(problem, 20, 9, {.threads = 1});
        EXPECT_TRUE(std::ranges::all_of(
            tours, [&](const auto& tour) { return is_wanted_tour(problem, tour); }));
        EXPECT_TRUE(sample_of(problem, 20, 9, {.threads = 5, .memory = 16 << 20}) == tours);
        EXPECT_FALSE(sample_of(problem, 20, 10) == tours);
    }
}

TEST(GoingBack, SamplesOfAnyProblemAreAmongItsTours) {
    Random random(71);
    for (int round = 0; round < rounds(300); ++round) {
        const Problem problem = random_general_problem(random);
        SCOPED_TRACE(trace(problem));
        if (sweep_obstacle(problem, make_instance(problem), {})) continue;
        const Tours tours = sample_of(problem, 5, round, {.threads = 1});
        ASSERT_EQ(tours.size(), count_by(problem, Method::search, 1) > 0 ? 5U : 0U);
        for (const std::vector<Square>& tour : tours) ASSERT_TRUE(is_wanted_tour(problem, tour));
    }
    Problem puzzle{Board(5, 5)};
    puzzle.board.add_clue({2, 2}, 13);
    EXPECT_THROW((void)sample_of(puzzle, 1, 1), Error);
}

TEST(GoingBack, CountsByMoveAndByStartAreThoseOfTheListedTours) {
    Random random(72);
    for (int round = 0; round < rounds(250); ++round) {
        Problem problem = random_general_problem(random);
        if (problem.convention == Convention::distinct ||
            count_by(problem, Method::search, 1) > 2000)
            continue;
        SCOPED_TRACE(trace(problem));
        const Tours tours = list_by(problem, {.threads = 1});
        std::map<Move, int> uses;
        for (const std::vector<Square>& tour : tours) {
            for (const Move move : moves_of(problem, tour)) ++uses[move];
        }
        const auto answer_of = [&] {
            const bool sweeps =
                round % 4 > 0 && !sweep_obstacle(problem, make_instance(problem), {});
            return run_job(
                       {problem, {.method = sweeps ? Method::sweep : Method::search, .threads = 1}})
                .answer.value();
        };
        problem.breakdown = Breakdown::by_move;
        for (const auto& [move, count] : answer_of().by_move) ASSERT_EQ(count, uses[move]);
        if (problem.from || problem.convention == Convention::undirected) continue;
        problem.breakdown = Breakdown::by_start;
        const std::vector<BigCount> by_start = answer_of().by_start;
        ASSERT_EQ(
            by_start,
            run_job({problem, {.method = Method::naive, .threads = 1}}).answer.value().by_start);
    }
}

TEST(GoingBack, LargeBlocksAndLongCountersGoBackToo) {
    for (Problem problem : {closed_tours(slow_build ? 6 : 7, 8), Problem{Board(4, 40)}}) {
        problem.breakdown = Breakdown::by_move;
        const Answer answer = run_job({problem, {.method = Method::sweep}}).answer.value();
        const MoveCount& middle = answer.by_move[answer.by_move.size() / 2];
        problem.breakdown = Breakdown::none;
        problem.required = {middle.move};
        EXPECT_EQ(count_by(problem, Method::sweep), middle.count);
    }
}

TEST(GoingBack, EveryRectangleGetsOneTourOrAReason) {
    Random random(73);
    for (int round = 0; round < rounds(400); ++round) {
        const int side = between(random, 3, round % 2 == 0 ? 6 : 24);
        const Board board(side, between(random, side, round % 10 == 0 ? 400 : 30));
        Problem problem{.board = board,
                        .closure = round % 3 == 0 ? Closure::closed : Closure::open};
        (round % 5 == 0 ? problem.to : problem.from) =
            Square{between(random, 0, side - 1), between(random, 0, board.cols() - 1)};
        std::vector<Square> found;
        const Report report =
            find_tour(problem, [&](Tour tour) { found.assign(tour.begin(), tour.end()); });
        if (found.empty()) {
            EXPECT_EQ(report.answer.value().count, 0);
            EXPECT_EQ(count(problem).count, "0") << trace(problem);
        } else {
            EXPECT_TRUE(is_wanted_tour(problem, found)) << trace(problem);
        }
    }
    const Problem ladder{Board(2, 512), {0, 1}};
    int tours = 0;
    (void)find_tour(ladder, [&](Tour tour) {
        tours += is_wanted_tour(ladder, {tour.begin(), tour.end()}) ? 1 : 0;
    });
    EXPECT_EQ(tours, 1);
}

}  // namespace
}  // namespace ktour::test
