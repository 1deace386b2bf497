#include <gtest/gtest.h>

#include "support/problems.hpp"

namespace ktour::test {
namespace {

template <class Select>
int check_published(Method method, Select select) {
    int checked = 0;
    for (const auto& [problem, count] : published_counts()) {
        if (!select(problem, count)) continue;
        EXPECT_EQ(count_by(problem, method), count) << trace(problem);
        EXPECT_EQ(count_by(transposed(problem), method), count) << "transposed " << trace(problem);
        ++checked;
    }
    return checked;
}

TEST(Published, TheNaiveMethodMatchesTheSmallBoards) {
    const auto small = [](const Problem& problem, const BigCount&) {
        return problem.board.squares() <= (slow_build ? 21 : 25);
    };
    EXPECT_GT(check_published(Method::naive, small), 60);
}

TEST(Published, TheSearchMatchesEveryCountBelowAHundredMillion) {
    const auto quick = [](const Problem& problem, const BigCount& count) {
        const int images = problem.convention == Convention::distinct ? 4 : 1;
        return count * images < (slow_build ? 1'000'000 : 100'000'000);
    };
    EXPECT_GT(check_published(Method::search, quick), 150);
}

// bench/published runs the others.
TEST(Published, TheSweepAndTheHalvesMatchEveryQuickCount) {
    const auto quick = [](const Problem& problem, const BigCount& count) {
        const int width = std::min(problem.board.rows(), problem.board.cols());
        const int squares = problem.board.squares();
        if (problem.piece != Piece{} || count == 0) return true;
        if (slow_build) return width <= 4 || squares <= 42;
        return width <= 5 ||
               (problem.closure == Closure::closed ? width == 6 || squares <= 56 : squares <= 54);
    };
    EXPECT_GT(check_published(Method::sweep, quick), 200);
    // The join squares the cost of long counters, and holds whole blocks of every size.
    const auto short_and_narrow = [&](const Problem& problem, const BigCount& count) {
        return quick(problem, count) && problem.board.squares() <= 100;
    };
    EXPECT_GT(check_published(Method::halves, short_and_narrow), 150);
}

}  // namespace
}  // namespace ktour::test
