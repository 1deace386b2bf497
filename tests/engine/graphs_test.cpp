// Any piece, surface, box or graph, with given moves and symmetries.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <fstream>
#include <numeric>
#include <sstream>

#include "ktour/boards.hpp"
#include "ktour/shards.hpp"
#include "stored/problem_json.hpp"
#include "support/problems.hpp"
#include "terms/terms.hpp"

namespace ktour::test {
namespace {

template <class Adjacent>
Board graph_of(int size, const Adjacent& adjacent) {
    Graph graph;
    for (int b = 0; b < size; ++b) {
        graph.names.push_back(std::to_string(b));
        for (int a = 0; a < b; ++a) {
            if (adjacent(a, b)) graph.edges.emplace_back(a, b);
        }
    }
    return Board::of_graph(graph);
}

/// Hypercubes and complete graphs of one or two parts; nothing for any other name.
std::optional<Board> named_graph(const std::string& name) {
    if (name[0] == 'Q')
        return graph_of(1 << std::stoi(name.substr(1)), [](int a, int b) {
            return std::has_single_bit(static_cast<unsigned>(a ^ b));
        });
    if (name[0] != 'K' || std::ranges::count(name, ',') > 1) return {};
    const int first = std::stoi(name.substr(1));
    if (name.find(',') == std::string::npos) return graph_of(first, [](int, int) { return true; });
    return graph_of(first + std::stoi(name.substr(name.find(',') + 1)),
                    [&](int a, int b) { return a < first && b >= first; });
}

TEST(Graphs, EveryQuickPublishedCountIsMatched) {
    std::ifstream table(KTOUR_DATA "/other-counts.tsv");
    std::string line;
    std::getline(table, line);
    int checked = 0;
    while (std::getline(table, line)) {
        std::string board, piece, surface, closure, convention, symmetry, value;
        std::istringstream(line) >> board >> piece >> surface >> closure >> convention >>
            symmetry >> value;
        const std::optional<Board> drawn = piece == "-" ? named_graph(board) : parse_board(board);
        if (!drawn || piece.starts_with("bishop")) continue;
        Json json = to_json(Problem{*drawn});
        json.update(
            {{"surface", surface}, {"closed", closure == "closed"}, {"convention", convention}});
        if (symmetry != "-") json["symmetry"] = symmetry;
        Problem problem = problem_from(Json::parse(json.dump()));
        if (piece != "-") problem.piece = parse_compound(piece);
        const int side = std::min(drawn->rows(), drawn->cols());
        const bool dense = piece == "-" || piece == "rook" || piece == "queen";
        const int most = dense                                   ? 12
                         : surface == "torus" || drawn->is_box() ? 36
                         : side <= 6                             ? 200
                                                                 : 64;
        if (drawn->squares() > most / (slow_build ? 2 : 1) && symmetry == "-") continue;
        EXPECT_EQ(count(problem).count, value) << line;
        ++checked;
    }
    EXPECT_GT(checked, slow_build ? 200 : 350);
}

TEST(Graphs, AllMethodsAgreeWithTheNaiveOne) {
    Random random(50);
    int with_tours = 0;
    for (int round = 0; round < rounds(1500); ++round) {
        const Problem problem = random_general_problem(random);
        SCOPED_TRACE(trace(problem));
        const BigCount count = count_by(problem, Method::naive, 1);
        with_tours += count > 0 ? 1 : 0;
        const Options search{
            .method = Method::search, .threads = 2, .split_depth = between(random, 0, 5)};
        ASSERT_EQ(run_job({problem, search}).answer.value().count, count);
        if (!sweep_obstacle(problem, make_instance(problem), {})) {
            ASSERT_EQ(count_by(problem, Method::sweep, 1), count);
            ASSERT_EQ(count_by(problem, round % 4 == 0 ? Method::halves : Method::automatic, 1),
                      count);
        }
        if (count > 300) continue;
        const Tours tours = list_by(problem, search);
        ASSERT_EQ(tours.size(), count);
        ASSERT_TRUE(std::ranges::all_of(
            tours, [&](const auto& tour) { return is_wanted_tour(problem, tour); }));
        if (problem.convention == Convention::distinct) continue;
        ASSERT_TRUE(list_by(problem, {.method = Method::naive, .threads = 1}) == tours);
    }
    EXPECT_GT(with_tours, rounds(500));
}

TEST(Graphs, TheMethodsAgreeBeyondOneWordOfVertices) {
    Random random(51);
    for (const int size : {63, 64, 65, 130, 200}) {
        // A ring with a few short chords, which make triangles and odd cycles.
        const Board ring = graph_of(size, [&](int a, int b) {
            return b - a == 1 || b - a == size - 1 || (b - a < 4 && random.below(size) < 2);
        });
        for (const Closure closure : {Closure::closed, Closure::open}) {
            const Problem problem{.board = ring, .closure = closure};
            const BigCount count = count_by(problem, Method::naive);
            EXPECT_GT(count, 0);
            EXPECT_EQ(count_by(problem, Method::search), count) << size;
            EXPECT_EQ(count_by(problem, Method::sweep), count) << size;
        }
    }
}

TEST(Graphs, HalvesTakeRequiredMovesAndSurfaces) {
    Random random(52);
    for (int round = 0; round < rounds(60); ++round) {
        Problem problem{.board = Board(between(random, 7, 9), between(random, 3, 4),
                                       random.below(2) == 0 ? Surface::plane : Surface::cylinder),
                        .closure = static_cast<Closure>(random.below(3))};
        problem.piece = parse_compound(random.below(2) == 0 ? "king" : "knight");
        const MoveGraph graph(problem);
        const Link link = graph.links()[random.below(graph.links().size())];
        const Symmetry& flip = graph.flips()[random.below(graph.flips().size())];
        for (const Link& each : {link, image_of(link, flip)})
            problem.required.push_back({graph.place(each.first), graph.place(each.second)});
        EXPECT_EQ(count_by(problem, Method::halves), count_by(problem, Method::sweep))
            << trace(problem);
    }
}

TEST(Graphs, ShapesAreCountedByTheirSymmetries) {
    const Problem wazir{Board(6, 6), {0, 1}, Closure::closed, Convention::distinct};
    std::map<int, BigCount> by_order;
    const Report report = run_job({wazir, {.method = Method::sweep}});
    for (const ShapeCount& shape : report.answer.value().shapes)
        by_order[shape.order] += shape.count;
    // OEIS A209077.
    EXPECT_EQ(by_order, (std::map<int, BigCount>{{1, 121}, {2, 24}, {4, 4}}));
    const Problem tiny{Board(2, 2), {0, 1}, Closure::closed, Convention::distinct};
    EXPECT_EQ(run_job({tiny, {.method = Method::sweep}}).answer.value().shapes.at(0).symmetries,
              "all");
}

TEST(Graphs, DistinctToursGoByAutomorphismsAndShifts) {
    const auto distinct = [](const Board& board) {
        return count({board, {0, 1}, Closure::closed, Convention::distinct}).count;
    };
    EXPECT_EQ(distinct(named_graph("Q4").value()), "9");
    EXPECT_EQ(distinct(named_graph("K6").value()), "1");
    EXPECT_EQ(distinct(Board::box(2, 2, 2)), "1");
    EXPECT_THROW((void)distinct(named_graph("K12").value()), Error);
}

TEST(Graphs, ShardsKeepTheWholeProblem) {
    Random random(53);
    for (int round = 0; round < rounds(60); ++round) {
        const Problem problem = random_general_problem(random);
        std::stringstream records;
        for (const int index : {1, 2})
            records << shard_record_text(problem, run_job({problem, {.shard = {index, 2}}}))
                    << '\n';
        EXPECT_EQ(merge(read_shard_records(records, "records")).answer.value().count,
                  count_by(problem, Method::naive))
            << trace(problem);
    }
}

TEST(Graphs, WhatCannotBeIsRefusedOrProved) {
    Problem problem{Board(5, 6)};
    problem.required = {{{0, 0}, {0, 1}}};
    EXPECT_THROW(check_problem(problem), Error);
    problem.forbidden = problem.required = {{{0, 0}, {1, 2}}};
    EXPECT_EQ(count(problem).method, Method::automatic);
    EXPECT_EQ(count(problem).count, "0");
    EXPECT_THROW(check_problem({.board = Board(5, 6), .symmetry = NamedSymmetry::diagonal}), Error);
    EXPECT_EQ(count({.board = Board(6, 6), .closure = Closure::strictly_open}).count, "5927856");
}

}  // namespace
}  // namespace ktour::test
