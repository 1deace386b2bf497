// Giving work away and handing it back, forced at every opportunity.
#include <gtest/gtest.h>

#include <latch>
#include <numeric>

#include "runtime/arena.hpp"
#include "support/problems.hpp"
#include "support/process.hpp"

namespace ktour::test {
namespace {

/// Every kind of tree and of walk: with and without a table, of one word and more, with clues.
std::vector<Job> jobs_of_every_kind() {
    Problem distinct = closed_tours(6, 6);
    distinct.convention = Convention::distinct;
    Problem puzzle{Board(5, 6)};
    puzzle.board.add_clue({0, 0}, 9);
    puzzle.board.add_clue({2, 2}, 19);
    // A corridor of forced moves that ends in a room, where the choices are.
    const auto corridor = [](int length) {
        Problem problem{Board(4, length), {0, 1}};
        for (int row = 1; row < 4; ++row) {
            for (int col = 5; col < length; ++col) problem.board.add_hole({row, col});
        }
        problem.from = Square{0, length - 1};
        return problem;
    };
    std::vector<Job> jobs{{{Board(3, 7)}, {.method = Method::naive}}};
    for (const Problem& problem :
         {Problem{Board(5, 6)}, closed_tours(6, 6), distinct, puzzle, corridor(60), corridor(140),
          Problem{.board = Board(5, 6), .to = Square{4, 5}}}) {
        jobs.push_back({problem, {.method = Method::search}});
    }
    return jobs;
}

Tuning restless(Random& random) {
    return {.sharing = Sharing::always, .nodes_per_poll = between(random, 1, 5)};
}

void expect_the_same_when_stolen(Job job, Random& random) {
    SCOPED_TRACE(trace(job.problem));
    job.options.threads = 1;
    const Report alone = run_job(job);
    const Tours tours = list_by(job.problem, job.options);
    for (const Sharing sharing : {Sharing::always, Sharing::when_idle}) {
        job.options.threads = between(random, 1, 6);
        job.options.split_depth = between(random, 0, 2);
        job.tuning = restless(random);
        job.tuning.sharing = sharing;
        const Report stolen = run_job(job);
        EXPECT_EQ(stolen.answer.value().count, alone.answer.value().count);
        EXPECT_EQ(stolen.tries, alone.tries);
        EXPECT_TRUE(list_by(job.problem, job.options, job.tuning) == tours);
    }
}

TEST(Stealing, AtEveryOpportunityGivesTheSameCountsAndTours) {
    Random random(30);
    for (const Job& job : jobs_of_every_kind()) expect_the_same_when_stolen(job, random);
    for (int round = 0; round < rounds(100); ++round) {
        Problem problem = random_board_problem(random);
        add_ends_or_convention(problem, random);
        expect_the_same_when_stolen({problem, {.method = Method::search}}, random);
    }
}

// A node that gave a branch away has only a part of its count, and must stay out of the table.
TEST(Stealing, LeavesNoPartialCountInTheTable) {
    for (const int nodes : {2, 7, 30, 200}) {
        const Job job{closed_tours(6, 7),
                      {.threads = 1 + nodes % 3, .split_depth = 0},
                      {.sharing = Sharing::always, .nodes_per_poll = nodes}};
        EXPECT_EQ(run_job(job).answer.value().count, 1'067'638) << nodes;
    }
}

TEST(Stealing, AStopAtEveryPollResumesToTheRightTotal) {
    Random random(31);
    for (Job job : jobs_of_every_kind()) {
        SCOPED_TRACE(trace(job.problem));
        const Report whole = run_job(job);
        const Folder folder;
        job.options.checkpoint = folder / "saved";
        job.options.split_depth = 0;
        // Every run is one poll long, and later ones poll less often so that the test ends soon.
        job.tuning = {.halt_at_first_poll = true};
        Report last;
        int runs = 0;
        for (; !last.answer; ++runs) {
            job.tuning.nodes_per_poll = 1 + runs / 10 * runs;
            job.options.threads = between(random, 1, 3);
            last = run_job(job);
        }
        EXPECT_GT(runs, 1);
        EXPECT_EQ(last.answer->count, whole.answer.value().count);
        EXPECT_EQ(last.tries, whole.tries);
    }
}

TEST(Stealing, AnIdleWorkerTakesWhatARunningTaskGivesAway) {
    Arena arena(2);
    std::latch taken(1);
    arena.for_each(1, [&](std::size_t, Arena::Context& context) {
        ASSERT_TRUE(context.should_share());
        context.give_away([&](Arena::Context& thief) {
            EXPECT_FALSE(thief.should_share());
            taken.count_down();
        });
        taken.wait();
    });
    EXPECT_EQ(arena.loads()[0].steals + arena.loads()[1].steals, 1U);
}

TEST(Stealing, AnExceptionInAStolenTaskReachesTheCaller) {
    Arena arena(3, Sharing::always);
    const auto give_trouble = [](std::size_t, Arena::Context& context) {
        context.give_away([](Arena::Context&) { throw std::range_error("trouble"); });
    };
    EXPECT_THROW(arena.for_each(50, give_trouble), std::range_error);
    std::atomic<std::size_t> sum{0};
    arena.for_each(50, [&](std::size_t item, Arena::Context&) { sum += item; });
    EXPECT_EQ(sum, 1225U);
}

}  // namespace
}  // namespace ktour::test
