// One tour of anything, by rotations and by particles.
#include <gtest/gtest.h>

#include "ktour/tours.hpp"
#include "support/problems.hpp"
#include "terms/terms.hpp"
#include "tours/finders.hpp"

namespace ktour::test {
namespace {

/// Empty if the report says that there is none.
std::vector<Square> one_tour(const Problem& problem) {
    std::vector<Square> found;
    const Report report = find_tour(
        problem, [&](Tour tour) { found.assign(tour.begin(), tour.end()); }, {.memory = 200 << 20});
    EXPECT_EQ(found.empty(), report.answer && report.answer->count == 0);
    return found;
}

Graph unjoined(int size) {
    Graph graph;
    for (int vertex = 0; vertex < size; ++vertex) graph.names.push_back(std::to_string(vertex + 1));
    return graph;
}

/// A cycle, and as many edges more.
Graph cycle_with_chords(int size, Random& random) {
    Graph graph = unjoined(size);
    for (int vertex = 0; vertex < size; ++vertex) {
        graph.edges.emplace_back(vertex, (vertex + 1) % size);
        graph.edges.emplace_back(random.below(size), random.below(size));
    }
    return graph;
}

Graph square_sums(int size) {
    Graph graph = unjoined(size);
    for (int a = 1; a <= size; ++a) {
        for (int root = 2; root * root < 2 * a; ++root) {
            if (root * root > a) graph.edges.emplace_back(a - 1, root * root - a - 1);
        }
    }
    return graph;
}

TEST(OneTour, LargeSparseGraphsAndBoxesGetOne) {
    Random random(91);
    const int size = slow_build ? 300 : 5000;
    for (const Board& board : {Board::of_graph(cycle_with_chords(size, random)),
                               Board::of_graph(square_sums(size / 5)), Board::box(8, 8, 8)}) {
        for (const Closure closure : {Closure::open, Closure::closed, Closure::strictly_open}) {
            const Problem problem{.board = board, .closure = closure};
            EXPECT_TRUE(is_wanted_tour(problem, one_tour(problem))) << board.squares();
        }
    }
}

TEST(OneTour, LongBoardsWithGivenEndsGetOneInLittleMemory) {
    for (const Problem& problem :
         {Problem{.board = Board(8, 200), .from = Square{7, 0}, .to = Square{7, 1}},
          Problem{.board = Board(3, slow_build ? 333 : 33333), .from = Square{2, 0}}}) {
        EXPECT_TRUE(is_wanted_tour(problem, one_tour(problem))) << trace(problem);
    }
}

TEST(OneTour, ASweepStillProvesThatThereIsNone) {
    // The generalised Petersen graph GP(n, 2) has no cycle if n is 5 modulo 6.
    constexpr int ring = 41;
    Graph graph = unjoined(2 * ring);
    for (int vertex = 0; vertex < ring; ++vertex) {
        graph.edges.emplace_back(vertex, (vertex + 1) % ring);
        graph.edges.emplace_back(vertex, ring + vertex);
        graph.edges.emplace_back(ring + vertex, ring + (vertex + 2) % ring);
    }
    EXPECT_TRUE(one_tour({.board = Board::of_graph(graph), .closure = Closure::closed}).empty());
    EXPECT_FALSE(one_tour({Board::of_graph(graph)}).empty());
}

// Petersen's graph has no cycle, even with a clique that is too wide to sweep for one of its
// vertices.
TEST(OneTour, TheSearchProvesThatThereIsNoneInTurnsWithTheFinders) {
    constexpr int size = 70;
    Graph graph = unjoined(size);
    graph.edges = {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 0}, {0, 5},  {1, 6}, {2, 7},
                   {3, 8}, {5, 7}, {5, 8}, {6, 8}, {4, 9}, {6, 10}, {7, 11}};
    for (int a = 9; a < size; ++a) {
        for (int b = 9; b < a; ++b) graph.edges.emplace_back(a, b);
    }
    EXPECT_TRUE(one_tour({.board = Board::of_graph(graph), .closure = Closure::closed}).empty());
}

TEST(OneTour, TheFindersFindOnlyWantedToursOfAnyProblemAndNearlyAlways) {
    Random random(92);
    int misses = 0;
    for (int round = 0; round < rounds(600); ++round) {
        const Problem problem = random_general_problem(random);
        SCOPED_TRACE(trace(problem));
        const Instance instance = make_instance(problem);
        if (sweep_obstacle(problem, instance, {})) continue;
        Runtime runtime({.threads = 1});
        const Pools pools(problem, instance, runtime);
        if (pools.is_tiny()) continue;
        Finders finders(pools, runtime);
        std::optional<std::vector<Square>> tour;
        for (int turn = 0; turn < 6 && !tour && !finders.is_hopeless(); ++turn)
            tour = finders.take_a_turn();
        const bool exists = count_by(problem, Method::search, 1) > 0;
        ASSERT_TRUE(!exists || !finders.is_hopeless());
        ASSERT_TRUE(!tour || is_wanted_tour(problem, *tour));
        misses += exists && !tour ? 1 : 0;
    }
    EXPECT_LE(misses, rounds(600) / 100 + 1);
}

}  // namespace
}  // namespace ktour::test
