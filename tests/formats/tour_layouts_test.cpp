// Random tours in every layout, with titles, sizes and labels around them.
#include "ktour/boards.hpp"
#include "random_text.hpp"

namespace ktour {
namespace {

using Squares = std::vector<Square>;

std::vector<Cells> grid_of(const Board& board, const Squares& tour, int first) {
    std::vector<Cells> rows(board.rows(), Cells(board.cols(), "#"));
    for (const Square square : tour) rows[square.row][square.col] = std::to_string(first++);
    return rows;
}

std::string listed(Cells names, Random& random) {
    const std::size_t style = random.below(8);
    if (style == 0) {
        for (std::size_t step = 0; step + 1 < names.size(); ++step)
            names[step] += " -> " + names[step + 1];
        names.pop_back();
    }
    const std::string lead =
        text_of(random, {"{0}. {1}", "Step {0}: {1}", "{0}: {1}", "goes on to {1}"});
    for (std::size_t step = 0; style == 1 && step < names.size(); ++step)
        names[step] = fmt::format(fmt::runtime(lead), step + 1, names[step]);
    const std::string between = style < 3 ? "\n" : text_of(random, {" ", ", ", " -> ", " - "});
    const std::size_t wrap = style == 3 ? test::between(random, 3, 10) : names.size();
    const auto [before, after] =
        style < 5
            ? std::pair("", "")
            : one_of<std::pair<const char*, const char*>>(
                  random,
                  {{"[", "]"}, {"Route found: ", ""}, {"path = [", "]"}, {"Tour 1: ", " (12 ms)"}});
    std::string text = random_title(random) + before;
    for (std::size_t step = 0; step < names.size(); ++step)
        text += (step == 0 ? "" : step % wrap == 0 ? "\n" : between) + names[step];
    return text + after + "\n" + text_of(random, {"", "", "Done.\n", "\nTime: 3 s\n"});
}

/// `options` gets the board, if the layout needs that.
std::string written(const Board& board, const Squares& tour, VerifyOptions& options,
                    Random& random) {
    const std::size_t notation = board.graph() ? 0 : random.below(5);
    const int first = between(random, 0, 1);
    options.board = board.graph() || notation == 2 || random.below(2) == 0 ? std::optional(board)
                                                                           : std::nullopt;
    if (notation > 2) return random_grid(grid_of(board, tour, first), random);
    Cells names;
    for (const Square square : tour) {
        names.push_back(notation == 0 ? square_name(square, board)
                        : notation == 1
                            ? fmt::format("({}, {})", square.row + first, square.col + first)
                            : std::to_string(square.row * board.cols() + square.col + first));
    }
    return listed(names, random);
}

/// The knight's graph of 4x5, with such names.
Board knights_graph(const std::string& pattern, int first) {
    Graph graph;
    for (int b = 0; b < 20; ++b) {
        graph.names.push_back(fmt::format(fmt::runtime(pattern), b + first));
        for (int a = 0; a < b; ++a) {
            if (std::abs((a / 5 - b / 5) * (a % 5 - b % 5)) == 2) graph.edges.emplace_back(a, b);
        }
    }
    return Board::of_graph(graph);
}

bool is_passed(const std::string& text, const VerifyOptions& options) {
    try {
        return std::ranges::all_of(verdicts(text, options), &Verdict::is_tour);
    } catch (const Error&) {
        return false;
    }
}

TEST(Layouts, ATourIsReadRightlyOrRefusedAndASpoiltOneNeverPasses) {
    Random random(80);
    Score score;
    for (const Board& board :
         {Board(3, 4), Board(4, 5), Board(5, 5), Board(6, 5), Board(3, 8), knights_graph("{}", 0),
          knights_graph("{}", 1), knights_graph("<b>&{}</b>", 1)}) {
        (void)sample_tours({board}, rounds(250), 1, [&](Tour drawn) {
            Squares tour(drawn.begin(), drawn.end());
            VerifyOptions options;
            const std::string good = written(board, tour, options, random);
            score.add([&] {
                const std::vector<Verdict> all = verdicts(good, options);
                EXPECT_TRUE(all.size() == 1 && all[0].is_tour &&
                            std::ranges::equal(all[0].drawing.path, tour, {}, &Visit::square))
                    << good << all[0].text;
            });
            // Neighbouring steps are of different colours.
            Squares spoilt = tour;
            const std::size_t step = 1 + random.below(tour.size() - 3);
            std::swap(spoilt[step], spoilt[step + 1]);
            if (random.below(2) == 0) spoilt[step] = tour[step];
            const std::string bad = written(board, spoilt, options, random);
            EXPECT_FALSE(is_passed(bad, options)) << bad;
            if (board.graph()) return !HasFailure();

            std::vector<Cells> rows = grid_of(board, tour, 1);
            rows.emplace(rows.begin() + between(random, 0, board.rows()), board.cols(),
                         text_of(random, {".", "--", "__", "0", "-1"}));
            const std::string with_a_row_more = random_grid(rows, random);
            EXPECT_FALSE(is_passed(with_a_row_more, {})) << with_a_row_more;
            return !HasFailure();
        });
    }
}

}  // namespace
}  // namespace ktour
