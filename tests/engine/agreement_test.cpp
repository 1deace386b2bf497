// The methods against each other, on seeded random problems.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "support/problems.hpp"

namespace ktour::test {
namespace {

Options random_search(Random& random) {
    Options options{.method = Method::search, .threads = between(random, 1, 8)};
    if (random.below(4) > 0) options.split_depth = between(random, 0, 12);
    return options;
}

void expect_search_matches_naive(const Problem& problem, Random& random, const BigCount& count) {
    const Options options = random_search(random);
    EXPECT_EQ(run_job({problem, options}).answer.value().count, count);
    const Tours tours = list_by(problem, options);
    EXPECT_EQ(tours.size(), count);
    EXPECT_EQ(std::ranges::adjacent_find(tours), tours.end());
    EXPECT_TRUE(std::ranges::all_of(
        tours, [&](const auto& tour) { return is_wanted_tour(problem, tour); }));
    const Tours naive = list_by(problem, {.method = Method::naive, .threads = 2});
    // The methods may let different members speak for a class.
    if (problem.convention == Convention::distinct) {
        EXPECT_EQ(naive.size(), tours.size());
    } else {
        EXPECT_TRUE(naive == tours);
    }
}

TEST(Agreement, AllMethodsOnBoardsWithHolesEndsAndLeapers) {
    Random random(1);
    int with_tours = 0;
    for (int round = 0; round < rounds(500); ++round) {
        Problem problem = random_board_problem(random);
        add_ends_or_convention(problem, random);
        SCOPED_TRACE(trace(problem));
        const BigCount count = count_by(problem, Method::naive);
        with_tours += count > 0 ? 1 : 0;
        EXPECT_EQ(count_by(problem, Method::sweep, between(random, 1, 8)), count);
        EXPECT_EQ(count_by(problem, Method::halves, between(random, 1, 8)), count);
        EXPECT_EQ(count_by(problem, Method::automatic), count);
        expect_search_matches_naive(problem, random, count);
    }
    EXPECT_GT(with_tours, rounds(200));
}

TEST(Agreement, SearchAndNaiveWithClues) {
    Random random(2);
    int with_tours = 0;
    for (int round = 0; round < rounds(300); ++round) {
        Problem problem = random_board_problem(random);
        const Tours tours = list_by(problem, {});
        if (tours.empty()) continue;
        std::vector<Square> tour = tours[random.below(tours.size())];
        if (problem.closure == Closure::closed)
            std::ranges::rotate(tour, tour.begin() + between(random, 0, 2));
        if (random.below(6) == 0) std::swap(tour[0], tour[random.below(tour.size())]);
        for (int clues = between(random, 1, 4); clues > 0; --clues) {
            const int step = between(random, 1, problem.board.squares());
            problem.board.add_clue(tour[step - 1], step);
        }
        if (random.below(4) == 0) problem.to = tour.back();
        SCOPED_TRACE(trace(problem));
        const BigCount count = count_by(problem, Method::naive);
        with_tours += count > 0 ? 1 : 0;
        expect_search_matches_naive(problem, random, count);
    }
    EXPECT_GT(with_tours, rounds(150));
}

TEST(Agreement, SearchAndSweepOnRectanglesOfEveryParity) {
    Random random(3);
    for (int round = 0; round < rounds(120); ++round) {
        const int width = between(random, 3, 6);
        Problem problem{Board(width, between(random, 4, (slow_build ? 36 : 41) / width))};
        if (random.below(2) == 0) problem = transposed(problem);
        if (random.below(4) == 0) problem.closure = Closure::closed;
        add_ends_or_convention(problem, random);
        EXPECT_EQ(count_by(problem, Method::sweep, 1 + round % 8),
                  run_job({problem, random_search(random)}).answer.value().count)
            << trace(problem);
    }
}

TEST(Agreement, SearchAndSweepOnBoardsOfEveryBitboardWidth) {
    for (const int length : {30, 60, 100, 200}) {
        // A ladder has few wazir tours however long it is.
        Problem problem{Board(2, length), {0, 1}};
        problem.from = Square{0, length / 3};
        const BigCount count = count_by(problem, Method::sweep);
        EXPECT_GT(count, 0);
        EXPECT_EQ(count_by(problem, Method::search), count) << length;
    }
}

TEST(Agreement, CountsByStartAreTheCountsFromEachSquare) {
    Random random(4);
    for (int round = 0; round < rounds(60); ++round) {
        Problem problem = random_board_problem(random);
        const Board& board = problem.board;
        if (round % 4 == 0 && !board.is_hole({0, 0})) problem.to = Square{0, 0};
        SCOPED_TRACE(trace(problem));
        Problem numbered = problem;
        numbered.closure = Closure::open;
        std::vector<BigCount> expected(static_cast<std::size_t>(board.rows()) * board.cols());
        for (const auto& tour : list_by(numbered, {.method = Method::naive})) {
            const bool wanted = is_wanted_tour(problem, tour) &&
                                (problem.closure == Closure::open || tour.size() > 2);
            if (wanted) ++expected[tour[0].row * board.cols() + tour[0].col];
        }
        for (const Method method :
             {Method::automatic, Method::search, Method::sweep, Method::halves, Method::naive}) {
            EXPECT_EQ(run_job({by_start(problem), {.method = method}}).answer.value().by_start,
                      expected)
                << name(method);
        }
    }
}

/// The least of a tour's images, reversals and, if closed, starts, each moved to the corner.
std::vector<Square> least_form(std::vector<Square> tour, Closure closure) {
    std::set<std::vector<Square>> forms;
    for (int image = 0; image < 8; ++image) {
        for (Square& square : tour)
            square = image == 4 ? Square{square.col, square.row} : Square{square.col, -square.row};
        const int top = std::ranges::min(tour, {}, &Square::row).row;
        const int left = std::ranges::min(tour, {}, &Square::col).col;
        for (Square& square : tour) square = {square.row - top, square.col - left};
        for (int direction = 0; direction < 2; ++direction) {
            std::ranges::reverse(tour);
            if (closure == Closure::closed)
                std::ranges::rotate(tour, std::ranges::min_element(tour));
            forms.insert(tour);
        }
    }
    return *forms.begin();
}

TEST(Agreement, DistinctToursAreTheClassesOfTheFullList) {
    Random random(5);
    for (int round = 0; round < rounds(250); ++round) {
        Problem problem = random_board_problem(random);
        problem.convention = Convention::undirected;
        SCOPED_TRACE(trace(problem));
        const auto classes = [&] {
            std::set<std::vector<Square>> forms;
            for (const auto& tour : list_by(problem, {}))
                forms.insert(least_form(tour, problem.closure));
            return forms;
        };
        const auto all = classes();
        problem.convention = Convention::distinct;
        EXPECT_TRUE(classes() == all);
        EXPECT_EQ(count_by(problem, Method::search), all.size());
        EXPECT_EQ(count_by(problem, Method::sweep), all.size());
        EXPECT_EQ(count_by(problem, Method::halves), all.size());
    }
}

// These have tours that a quarter-turn keeps, down to the smallest folded board.
TEST(Agreement, DistinctToursOfSquareBoards) {
    for (const int side : {2, 4, 5, 6}) {
        for (const Closure closure : {Closure::open, Closure::closed}) {
            for (const Piece piece : {Piece{}, Piece{0, 1}}) {
                Problem problem{Board(side, side), piece, closure, Convention::distinct};
                if (side == 5 && closure == Closure::closed) problem.board.add_hole({2, 2});
                EXPECT_EQ(count_by(problem, Method::sweep), count_by(problem, Method::search))
                    << trace(problem);
            }
        }
    }
}

}  // namespace
}  // namespace ktour::test
