#include <gtest/gtest.h>

#include "ktour/estimate.hpp"
#include "search/sampling.hpp"
#include "support/problems.hpp"

namespace ktour::test {
namespace {

TEST(Search, TheNaiveMethodTriesEveryPath) {
    class StartLog final : public Observer {
    public:
        void start_done(Square start, const BigCount& found, const BigCount& tried) override {
            starts.push_back(start);
            tours += found;
            tries += tried;
        }
        std::vector<Square> starts;
        BigCount tours, tries;
    } log;
    const Report report = run_count({Board(5, 5)}, {.method = Method::naive, .observer = &log});
    EXPECT_EQ(report.tries, 38'010'697);
    EXPECT_EQ(log.tries, report.tries);
    EXPECT_EQ(log.tours, 1728);
    EXPECT_EQ(log.starts.size(), 25U);
    EXPECT_TRUE(std::ranges::is_sorted(log.starts));
}

// The number of tries is a fingerprint of the tree.
TEST(Search, TriesDependOnNothingButTheProblem) {
    Random random(6);
    for (const Problem& problem : {Problem{Board(5, 7)}, closed_tours(6, 7), closed_tours(3, 14)}) {
        const Report first = run_job({problem, {.threads = 1, .split_depth = 0}});
        for (int round = 0; round < rounds(10); ++round) {
            Job job{problem,
                    {.threads = between(random, 1, 8), .split_depth = between(random, 0, 30)}};
            job.options.cpu = round % 2 == 0 ? CpuPath::portable : supported_cpu_paths().back();
            job.tuning.remember_endings = round % 3 != 0;
            const Report report = run_job(job);
            EXPECT_EQ(report.tries, first.tries) << trace(problem) << *job.options.split_depth;
            EXPECT_EQ(report.answer.value().count, first.answer.value().count);
            EXPECT_EQ(report.threads, job.options.threads);
        }
    }
}

TEST(Search, ALadderGoesToTheSweepAtOnce) {
    const Report report = run_job({{Board(2, 512), {0, 1}}});
    EXPECT_EQ(report.method, Method::sweep);
    EXPECT_EQ(report.answer.value().count, 523'268);
}

TEST(Search, ProofsSettleHopelessCountsWithoutATry) {
    const auto with_ends = [](int side, Square from, std::optional<Square> to) {
        return Problem{.board = Board(side, side), .from = from, .to = to};
    };
    for (const Problem& problem :
         {with_ends(8, {7, 0}, Square{0, 7}), with_ends(9, {0, 1}, {}), closed_tours(9, 9),
          closed_tours(4, 40), Problem{Board(2, 100)}, Problem{Board(12, 12), {1, 3}},
          Problem{.board = Board(40, 4), .from = Square{7, 1}}}) {
        const Report report = run_job({problem, {.method = Method::search}});
        EXPECT_EQ(report.answer.value().count, 0) << trace(problem);
        EXPECT_EQ(report.tries, 0);
    }
}

TEST(Search, ADozenCluesPruneTheChessboard) {
    Random random(7);
    for (int round = 0; round < rounds(10); ++round) {
        Problem problem{.board = Board(8, 8), .from = Square{round % 8, round / 3}};
        std::vector<Square> tour;
        for_each_tour(problem,
                      [&](Tour found) {
                          tour.assign(found.begin(), found.end());
                          return false;
                      },
                      {.threads = 1});
        problem.from.reset();
        for (int clue = 0; clue < 12; ++clue) {
            const int step = clue * 16 / 3 + between(random, 1, 4);
            problem.board.add_clue(tour[step - 1], step);
        }
        const Report report = run_job({problem});
        EXPECT_GT(report.answer.value().count, 0);
        EXPECT_LT(report.tries, 2'000'000) << trace(problem);
    }
}

TEST(Search, ASampleThatHoldsTheWholeTreeIsExact) {
    const Problem problem{Board(5, 5)};
    const Instance instance = make_instance(problem);
    const TreeSample sample =
        sample_tree(*make_tree(instance, TreeKind::pruned, reusing_root_cases(instance)), instance,
                    TreeKind::pruned, 5000, 1);
    EXPECT_EQ(sample.tours, 1728);
    EXPECT_EQ(sample.tries, run_job({problem, {.method = Method::search}}).tries);
}

}  // namespace
}  // namespace ktour::test
