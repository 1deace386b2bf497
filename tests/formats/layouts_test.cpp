// Random tours and boards in every layout, with titles, sizes and labels around them.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ktour/boards.hpp"
#include "run/random.hpp"
#include "support.hpp"

namespace ktour {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::string laid_out(Rows rows, Random& random) {
    const std::vector<std::array<const char*, 3>> styles{{"", " ", ""},     {"", ",", ""},
                                                         {"", "\t", ""},    {"| ", " | ", " |"},
                                                         {"[", ", ", "],"}, {"", ";", ""}};
    const auto& [before, between, after] = styles[random.below(styles.size())];
    const std::size_t height = rows.size();
    const std::size_t width = rows[0].size();
    if (random.below(4) == 0) {
        std::vector<std::string> files{""};
        while (files.size() <= width)
            files.emplace_back(1, static_cast<char>('a' + files.size() - 1));
        for (std::size_t row = 0; row < height; ++row)
            rows[row].insert(rows[row].begin(), std::to_string(height - row));
        rows.insert(random.below(2) == 0 ? rows.begin() : rows.end(), files);
    }
    const std::vector<std::string> headings{"",
                                            "A knight's tour\n",
                                            "# saved today\n\n",
                                            fmt::format("{}x{}\n", height, width),
                                            fmt::format("{} {}\n", height, width),
                                            "7\n",
                                            "Start: (0, 0)\n"};
    std::string text = headings[random.below(headings.size())];
    for (const auto& row : rows)
        text += fmt::format("{}{:>2}{}\n", before, fmt::join(row, between), after);
    return text + std::array{"", "\nDone.\n", "Time: 3 s\n"}[random.below(3)];
}

Rows grid_of(const Board& board, const std::vector<Square>& tour) {
    Rows rows(board.rows(), std::vector<std::string>(board.cols(), "#"));
    for (std::size_t step = 0; step < tour.size(); ++step)
        rows[tour[step].row][tour[step].col] = std::to_string(step + 1);
    return rows;
}

std::string listed(const Board& board, const std::vector<Square>& tour, Random& random) {
    const bool pairs = random.below(2) == 0;
    std::vector<std::string> names;
    names.reserve(tour.size());
    for (const Square square : tour)
        names.push_back(pairs ? fmt::format("({}, {})", square.row, square.col)
                              : square_name(square, board));
    return fmt::format("{}{}\n", std::array{"", "Tour 1:\n"}[random.below(2)],
                       fmt::join(names, std::array{" ", ", ", " -> ", "\n",
                                                   pairs ? "\nthen to " : ""}[random.below(5)]));
}

/// Nothing if it is refused.
std::optional<bool> passes(const std::string& text, const std::vector<Square>& tour) {
    try {
        const std::vector<Verdict> all = verdicts(text);
        if (!std::ranges::all_of(all, &Verdict::is_tour)) return false;
        EXPECT_TRUE(all.size() == 1 &&
                    std::ranges::equal(all[0].drawing.path, tour, {}, &Visit::square))
            << text;
        return true;
    } catch (const Error&) {
        return {};
    }
}

TEST(Layouts, ATourIsReadRightlyOrRefusedAndASpoiltOneNeverPasses) {
    Random random(80);
    int read = 0;
    int written = 0;
    for (const Board& board : {Board(3, 4), Board(4, 5), Board(5, 5), Board(6, 5), Board(3, 8)}) {
        (void)sample_tours({board}, 150, 1, [&](Tour drawn) {
            std::vector<Square> tour(drawn.begin(), drawn.end());
            const auto write = [&] {
                return random.below(2) == 0 ? laid_out(grid_of(board, tour), random)
                                            : listed(board, tour, random);
            };
            const std::string good = write();
            EXPECT_NE(passes(good, tour), false) << good;
            read += passes(good, tour).has_value() ? 1 : 0;
            ++written;

            Rows blanked = grid_of(board, tour);
            std::ranges::fill(blanked[random.below(blanked.size())],
                              std::array{".", "--", "0", "-1"}[random.below(4)]);
            const std::string without_a_row = laid_out(blanked, random);
            EXPECT_NE(passes(without_a_row, tour), true) << without_a_row;

            // Neighbouring steps are of different colours.
            const std::size_t step = 1 + random.below(tour.size() - 3);
            std::swap(tour[step], tour[step + 1]);
            const std::string swapped = write();
            EXPECT_NE(passes(swapped, tour), true) << swapped;
            return true;
        });
    }
    EXPECT_GT(read, written * 9 / 10);
}

TEST(Layouts, ABoardIsReadRightlyOrRefused) {
    Random random(81);
    int read = 0;
    for (int round = 0; round < 600; ++round) {
        Board board(3 + static_cast<int>(random.below(5)), 3 + static_cast<int>(random.below(5)));
        Rows rows(board.rows(), std::vector<std::string>(board.cols(), "."));
        for (int mark = 1; mark <= 4; ++mark) {
            const Square square{static_cast<int>(random.below(board.rows())),
                                static_cast<int>(random.below(board.cols()))};
            std::string& cell = rows[square.row][square.col];
            if (cell != ".") continue;
            cell = mark % 2 == 0 ? "#" : mark == 1 && round % 2 == 0 ? "S" : std::to_string(mark);
            mark % 2 == 0 ? board.add_hole(square) : board.add_clue(square, mark);
        }
        const std::string text = laid_out(rows, random);
        std::istringstream in(text);
        const std::string outcome =
            refusal([&] { EXPECT_TRUE(read_board(in, "in.txt") == board) << text; });
        read += outcome == "(accepted)" ? 1 : 0;
    }
    EXPECT_GT(read, 400);
}

}  // namespace
}  // namespace ktour
