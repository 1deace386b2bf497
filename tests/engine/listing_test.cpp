#include <gtest/gtest.h>

#include <set>

#include "support/problems.hpp"

namespace ktour::test {
namespace {

/// Tries, not seconds, say whether a listing sank: the limit is on what comes before the first
/// tour.
void expect_prompt_tours(const Problem& problem, std::size_t wanted) {
    class Watch final : public Observer {
    public:
        void progress(const Status& status) override {
            if (tours.empty() && status.tries > 2'000'000) throw Error("no tour has turned up");
        }
        std::set<std::vector<Square>> tours;
    } watch;
    std::size_t visits = 0;
    const auto visit = [&](Tour tour) {
        watch.tours.emplace(tour.begin(), tour.end());
        return ++visits < wanted;
    };
    SCOPED_TRACE(trace(problem));
    EXPECT_EQ(run_listing(problem, visit, {.threads = 1, .observer = &watch}).outcome,
              Outcome::stopped);
    EXPECT_EQ(watch.tours.size(), wanted);
    for (const auto& tour : watch.tours) EXPECT_TRUE(is_wanted_tour(problem, tour));
}

TEST(Listing, StartsPromptlyFromRandomSquaresOfLargeBoards) {
    Random random(8);
    for (int round = 0; round < rounds(60); ++round) {
        Problem problem{Board(between(random, 5, 16), between(random, 6, 16))};
        problem.from = Square{between(random, 0, problem.board.rows() - 1),
                              between(random, 0, problem.board.cols() - 1)};
        const bool odd = problem.board.squares() % 2 == 1;
        if (odd && (problem.from->row + problem.from->col) % 2 == 1) continue;
        if (!odd && round % 3 == 0) problem.closure = Closure::closed;
        expect_prompt_tours(problem, 3);
    }
}

TEST(Listing, StartsPromptlyFromEverySquareOfAStrip) {
    for (int col = 0; col < rounds(15); ++col) {
        for (const int row : {0, 1})
            expect_prompt_tours({.board = Board(3, 30), .from = Square{row, col}}, 1);
    }
}

TEST(Listing, ReachesTheLargestBoardAndNoFurther) {
    expect_prompt_tours(closed_tours(32, 32), 2);
    EXPECT_THROW(for_each_tour(closed_tours(32, 33), [](Tour) { return false; }), Error);
}

TEST(Listing, ASingleSquareIsAnOpenTourOnly) {
    EXPECT_EQ(list_by({Board(1, 1)}, {}), (Tours{{{0, 0}}}));
    EXPECT_TRUE(list_by(closed_tours(1, 1), {}).empty());
}

}  // namespace
}  // namespace ktour::test
