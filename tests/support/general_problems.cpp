#include <algorithm>

#include "ktour/boards.hpp"
#include "problem/instance.hpp"
#include "support/problems.hpp"

namespace ktour::test {
namespace {

Board random_graph(Random& random) {
    Graph graph;
    const int size = between(random, 1, 10);
    const int percent = between(random, 30, size > 8 ? 55 : 95);
    for (int b = 0; b < size; ++b) {
        graph.names.push_back("v" + std::to_string(b));
        for (int a = 0; a < b; ++a) {
            if (between(random, 1, 100) <= percent) graph.edges.emplace_back(a, b);
        }
    }
    return Board::of_graph(graph);
}

Problem random_board_and_piece(Random& random) {
    const std::vector<const char*> pieces{"knight",  "wazir",     "wazir", "wazir",
                                          "king",    "rook",      "queen", "knight+wazir",
                                          "0,1+0,2", "nightrider"};
    const std::size_t kind = random.below(8);
    if (kind == 0) return {random_graph(random)};
    const Surface surface = kind < 5 ? Surface::plane : static_cast<Surface>(kind - 4);
    const int rows = between(random, 1, 5);
    Problem problem{
        kind == 1 ? Board::box(between(random, 1, 3), 2, between(random, 1, 3))
                  : Board(rows, random.below(3) == 0 ? rows : between(random, 1, 6), surface)};
    problem.piece = parse_compound(pieces[random.below(pieces.size())]);
    Board& board = problem.board;
    if (random.below(4) == 0 && board.squares() > 2) {
        const Square hole{between(random, 0, board.rows() - 1),
                          between(random, 0, board.cols() - 1)};
        board.add_hole(hole);
        if (random.below(2) == 0)
            board.add_hole({board.rows() - 1 - hole.row, board.cols() - 1 - hole.col});
    }
    return problem;
}

/// A generous guess at the paths that the naive method walks.
double paths_in(const MoveGraph& graph) {
    double paths = graph.size();
    for (SquareId square = 0; square < graph.size(); ++square)
        paths *= std::max(1.0, static_cast<double>(graph.moves(square).size()) / 2.2);
    return paths;
}

void add_conditions(Problem& problem, const MoveGraph& graph, Random& random) {
    const std::vector<Link> links = graph.links();
    for (std::vector<Move>* const moves : {&problem.required, &problem.forbidden}) {
        while (!links.empty() && random.below(4) == 0) {
            const Link link = links[random.below(links.size())];
            moves->push_back({graph.place(link.first), graph.place(link.second)});
        }
    }
    if (random.below(3) == 0)
        problem.symmetry = static_cast<NamedSymmetry>(random.below(2) * random.below(6));
    if (random.below(6) > 0) return add_ends_or_convention(problem, random);
    const bool from_the_end = random.below(3) == 0;
    auto square = static_cast<SquareId>(random.below(graph.size()));
    for (int step = 0; step < 3 && !graph.moves(square).empty(); ++step) {
        problem.board.add_clue(graph.place(square), from_the_end ? graph.size() - step : step + 1);
        square = graph.moves(square)[random.below(graph.moves(square).size())];
    }
}

}  // namespace

Problem random_general_problem(Random& random) {
    for (;;) {
        Problem problem = random_board_and_piece(random);
        const MoveGraph graph(problem);
        if (paths_in(graph) > (slow_build ? 2e4 : 1e5) ||
            (graph.parts() > 1 && random.below(8) > 0))
            continue;
        problem.closure = static_cast<Closure>(random.below(3));
        try {
            add_conditions(problem, graph, random);
            check_problem(problem);
            return problem;
        } catch (const Error&) {
            continue;
        }
    }
}

}  // namespace ktour::test
