
#include <algorithm>
#include <random>

#include "ktour/boards.hpp"
#include "support.hpp"

namespace ktour {
namespace {

Board read(const std::string& text, const std::optional<std::string>& hole = {}) {
    std::istringstream in(text);
    return read_board(in, "in.txt", hole);
}

std::string why(const std::string& text, const std::optional<std::string>& hole = {}) {
    return refusal([&] { return read(text, hole); });
}

std::string joined(const Board& board, const char* line_end = "/") {
    std::string text;
    for (const std::string& line : board_lines(board)) text += line + line_end;
    return text;
}

/// The board that was read, or the reason that none was.
std::string outcome(const std::string& text, const std::optional<std::string>& hole = {}) {
    const std::string reason = why(text, hole);
    return reason == "(accepted)" ? joined(read(text, hole)) : reason;
}

Board holed_sample() {
    Board board(5, 6);
    board.add_hole({0, 0});
    board.add_hole({2, 3});
    return board;
}

TEST(BoardReader, ReadsTheSamplesWithHoles) {
    for (const std::string name :
         {"holes.txt", "holes-packed.txt", "holes-stars.txt", "holes-spreadsheet.csv"}) {
        EXPECT_EQ(read(sample("boards/" + name)), holed_sample()) << name;
    }
    EXPECT_TRUE(mentions(why(sample("boards/x-and-dot.txt")), "give --hole '.' or --hole 'x'"));
    EXPECT_EQ(read(sample("boards/x-and-dot.txt"), "."), holed_sample());
    Board with_start = holed_sample();
    with_start.add_clue({4, 5}, 1);
    EXPECT_EQ(read(sample("boards/zeros-and-start.txt")), with_start);
}

TEST(BoardReader, ReadsTheSamplesWithClues) {
    Board many(5, 6);
    many.add_clue({1, 3}, 22);
    many.add_clue({3, 4}, 9);
    EXPECT_EQ(read(sample("boards/clues-many-answers.txt")), many);
    Board few(5, 6);
    const std::vector<Visit> clues{{{0, 3}, 13}, {{1, 4}, 1},  {{1, 5}, 8},
                                   {{4, 0}, 30}, {{4, 4}, 24}, {{4, 5}, 19}};
    for (const Visit& clue : clues) few.add_clue(clue.square, clue.step);
    EXPECT_EQ(read(sample("boards/clues.txt")), few);
}

TEST(BoardReader, ReadsUsualLayouts) {
    for (const char* text : {
             "My 3x3 board, no. 2\n---------\n# . .\n. 5 .\n. . .\n",
             "# a comment\n#..\n.5.\n// another\n...\n\nDrawn in 2024\n",
             "3x3\n#..\r.5.\r...",
             "Br\xe9sil \x96 1\n#\u00a0.\u00a0.\n. 5 .\n. . .\n",
             "棋盘\n█ · ·\n· 5 ·\n· · ·\n",
             "```text\n# . .\n\n. 5 .\n\n. . .\n```\n",
             "sep=;\n\"#\";\"\";\"\"\n;5.0;\n;;\n",
             "Title,,,\n,,,\n#,.,.,\n.,5,.,\n.,.,.,\n,,,\n",
             "#\t\t\n\t5\t\n\t\t\n",
             "+---+---+---+\n| # |   |   |\n+---+---+---+\n|   | 5 |   |\n|   |   |   |\n",
             "┌─────┐\n│# . .│\n│. 5 .│\n│. . .│\n└─────┘\n",
             "3 3\n#..\n.5.\n...\n",
             "3 x 3\n# . .\n. 5 .\n. . .\n",
             "# -----\n# Board\n#\n# . .\n. 5 .\n. . .\n",
             "|#..|\n|.5.|\n|...|\n",
             "| |a|b|c|\n|-|:-:|--|-|\n|3|#|.|.|\n|2|.|5|.|\n|1|.|.|.|\n",
             "3 | # . .\n2 | . 5 .\n1 | . . .\n",
             "3 # . .\n2 . 5 .\n1 . . .\n  a b c\n",
             "  0 1 2\n0 # . .\n1 . 5 .\n2 . . .\n",
             "[[-1, 0, 0], [0, 5, 0], [0, 0, 0]]",
             "[[-1  0  0]\n [ 0  5  0]\n [ 0  0  0]]",
             "## .. ..\n.. 05 ..\n.. .. ..\n",
             "  . .\n. 5 .\n. . .\n",
             " ..\n.5.\n...\n",
             "## __ __\n__ 5 __\n__ __ __\n",
             "| ## | -- | -- |\n| -- |  5 | -- |\n| -- | -- | -- |\n",
             "board = [\"#..\", \".5.\", \"...\"]",
             "[-1 0 0; 0 5 0; 0 0 0]",
             "|1|2|3|\n|---|---|---|\n|#|.|.|\n|.|5|.|\n|.|.|.|\n",
             ",#,.,.\n,.,5,.\n,.,.,.\n",
         }) {
        EXPECT_EQ(outcome(text), "# . ./. 5 ./. . ./") << text;
    }
    EXPECT_EQ(read(widened(sample("boards/holes.txt"), 2, false, true)), holed_sample());
}

TEST(BoardReader, TakesWhatRaggedRowsLackAsHoles) {
    EXPECT_EQ(outcome("...\n..\n.\n"), ". . ./. . #/. # #/");
    EXPECT_EQ(outcome(". . . .\n.     .\n  . .\n"), ". . . ./. # # ./# . . #/");
    EXPECT_TRUE(mentions(why("  .\n . .\n. . .\n"), "does not line up"));
}

TEST(BoardReader, TakesTheHoleThatIsNamed) {
    EXPECT_EQ(outcome("🌲..\n...\n", "🌲"), "# . ./. . ./");
    EXPECT_EQ(outcome("wxx\nxxx\n", "w"), "# . ./. . ./");
    EXPECT_EQ(outcome(".##\n###\n", "."), "# . ./. . ./");
    EXPECT_EQ(outcome("011\n111\n", "0"), "# . ./. . ./");
    EXPECT_EQ(outcome(",x,x\nx,x,x\n", " "), "# . ./. . ./");
    EXPECT_TRUE(mentions(why("0 1 1\n1 1 1\n"), "--hole"));
    EXPECT_TRUE(mentions(why(".x\n..\n", "X"), "cannot both be squares"));
    EXPECT_TRUE(mentions(why("..\n", "ab"), "one character"));
}

TEST(BoardReader, ReadsALegendOrAsksForIt) {
    const auto with = [](const std::string& text, BoardLegend legend, const char* hole = "#") {
        legend.piece = Mover(0, 1);
        std::string lines;
        std::istringstream in(text);
        const std::string cause =
            refusal([&] { lines = joined(read_board(in, "in.txt", hole, legend)); });
        return lines.empty() ? cause : lines;
    };
    EXPECT_EQ(with("S.#\n..E\n", {}), "1 . #/. . 5/");
    EXPECT_EQ(with("201\n003\n", {"2", "3"}, "1"), "1 . #/. . 5/");
    EXPECT_EQ(with("A.#\n..B\n", {"A", "B"}), "1 . #/. . 5/");
    EXPECT_EQ(with("2 1 0\n0 0 0\n", {}), "2 1 ./. . ./");
    for (const char* const text :
         {"1 0 0\n0 0 2\n", "2 . . .\n. . . .\n. . . 3\n", "2 0 2\n0 0 0\n"})
        EXPECT_TRUE(mentions(with(text, {}), "--start-symbol"));
    EXPECT_TRUE(mentions(with("2 0\n0 0\n", {"2", "3"}), "has '3' 0 times"));
    EXPECT_TRUE(mentions(with("2 0\n0 0\n", {"2", "2"}), "different symbols"));
}

TEST(BoardReader, NamesBadClues) {
    EXPECT_EQ(why(". 4 .\n. . 4\n"), "in.txt, line 2: clue 4 is repeated: it is also on line 1");
    EXPECT_EQ(why("# . .\n. . 6\n"), "in.txt, line 2: clue '6' is past the last step, which is 5");
    EXPECT_EQ(why(". . .\n. #4 .\n"), "in.txt, line 2: clue 4 is on a hole");
    EXPECT_TRUE(mentions(why(". 99999999999999999999 ."), "past the last step"));
}

TEST(BoardReader, RefusesWhatItCouldMisread) {
    EXPECT_EQ(why(" \n"), "in.txt: the file is empty");
    EXPECT_TRUE(mentions(why("just words\n"), "no board found"));
    EXPECT_TRUE(mentions(why("###\n###\n"), "no squares"));
    EXPECT_TRUE(mentions(why("2 4 7\n. . . .\n. . . .\n"), "line 1: these numbers could be"));
    EXPECT_TRUE(mentions(why("2 3 6\n. . .\n. . .\n"), "line 1: these numbers could be"));
    EXPECT_TRUE(mentions(why("#N/A,,\n,#,\n,,\n"), "line 1: '#N/A' is a spreadsheet's error"));
    EXPECT_TRUE(mentions(why(". . oops . .\n. . . . .\n"), "line 1: this looks like a row"));
    EXPECT_TRUE(mentions(why("..Q..\n.....\n"), "line 1: this looks like a row"));
    EXPECT_TRUE(mentions(why(". . . .\n. .. .\n"), "line 2"));
    EXPECT_TRUE(mentions(why(". . . .\n. ... .\n"), "line 2: '...'"));
    EXPECT_TRUE(mentions(why("..12..\n......\n"), "digits that touch"));
    EXPECT_TRUE(mentions(why("..\n..\n\n..\n..\n"), "line 4: a second board"));
    EXPECT_TRUE(mentions(why("3 . .\n2 . .\n1 . .\n"), "labels or clues"));
    EXPECT_TRUE(mentions(why("#,,\n,\n,,\n"), "line 2: the row has 2 cells"));
    EXPECT_TRUE(mentions(why(". .   . .\n. .   . .\n"), "a gap runs down"));
    EXPECT_TRUE(mentions(why("Title,,\n,,\n#,,\n"), "line 2: this empty row"));
    EXPECT_TRUE(mentions(why(std::string(1'000'001, '.')), "too large"));
}

TEST(BoardReader, ReadsBackWhatIsLogged) {
    std::mt19937 random(1);
    for (int round = 0; round < 5000; ++round) {
        const unsigned longest = round % 2 == 0 ? 3 : 12;
        const int rows = static_cast<int>(1 + random() % longest);
        Board board(rows, static_cast<int>(1 + random() % longest));
        std::vector<Square> squares;
        for (int i = 0; i < rows * board.cols(); ++i) {
            const Square square{i / board.cols(), i % board.cols()};
            if (random() % 4 == 0) {
                board.add_hole(square);
            } else {
                squares.push_back(square);
            }
        }
        if (squares.empty()) continue;
        if (round % 5 != 0) std::ranges::shuffle(squares, random);
        const auto rarity = 1 + random() % 4;
        for (int step = 1; step <= std::ssize(squares); ++step) {
            if (random() % rarity == 0) board.add_clue(squares[step - 1], step);
        }
        ASSERT_EQ(outcome(joined(board, "\n")), joined(board));
    }
}

}  // namespace
}  // namespace ktour
