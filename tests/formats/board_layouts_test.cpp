// Random boards in every layout, with titles, sizes and labels around them.
#include "ktour/boards.hpp"
#include "random_text.hpp"

namespace ktour {
namespace {

std::string packed(const std::vector<Cells>& rows, Random& random) {
    const auto [before, after] = one_of<std::pair<const char*, const char*>>(
        random, {{"", ""}, {"", ""}, {"  ", ""}, {"|", "|"}, {"\"", "\","}});
    std::string text = random_title(random);
    for (const Cells& row : rows)
        text += fmt::format("{}{}{}\n", before, fmt::join(row, ""), after);
    return text;
}

TEST(Layouts, ABoardIsReadRightlyOrRefused) {
    Random random(81);
    Score score;
    for (int round = 0; round < rounds(2000) && !HasFailure(); ++round) {
        const bool is_packed = random.below(4) == 0;
        const auto [square, hole, is_named] = one_of<std::tuple<std::string, std::string, bool>>(
            random, {{".", "#", false},
                     {".", "#", false},
                     {"0", "-", false},
                     {"_", "*", false},
                     {"o", "█", false},
                     {"x", ".", true},
                     {"0", "1", true},
                     {is_packed ? "." : "__", is_packed ? "X" : "##", is_packed}});
        Board board(between(random, 3, 7), between(random, 3, 7));
        std::vector<Square> squares;
        squares.reserve(board.squares());
        std::vector<Cells> rows(board.rows(), Cells(board.cols(), square));
        for (int cell = 0; cell < board.rows() * board.cols(); ++cell)
            squares.push_back({cell / board.cols(), cell % board.cols()});
        shuffle(squares, random);
        const auto mark = [&](const std::string& symbol) {
            const Square last = squares.back();
            squares.pop_back();
            rows[last.row][last.col] = symbol;
            return last;
        };
        // A whole row of dashes at the top could be a border.
        for (int holes = between(random, 0, std::min(3, board.cols() - 1)); holes > 0; --holes)
            board.add_hole(mark(hole));
        if (random.below(2) == 0) {
            board.add_clue(mark("S"), 1);
            if (random.below(2) == 0) board.add_clue(mark("E"), board.squares());
        }
        if (const int step = between(random, 2, board.squares() - 1); !is_packed && round % 2 == 0)
            board.add_clue(mark(std::to_string(step)), step);
        const std::string text = is_packed ? packed(rows, random) : random_grid(rows, random);
        SCOPED_TRACE(text);
        score.add([&] {
            std::istringstream in(text);
            EXPECT_EQ(board_lines(
                          read_board(in, "in.txt", is_named ? std::optional(hole) : std::nullopt)),
                      board_lines(board));
        });
    }
}

TEST(Layouts, AFramedColumnOfCluesIsReadAsItIsLogged) {
    Board board(24, 1);
    for (int row = 0; row < board.rows(); ++row) board.add_clue({row, 0}, row * 7 % 24 + 1);
    std::istringstream in(fmt::format("{}\n", fmt::join(board_lines(board), "\n")));
    EXPECT_TRUE(read_board(in, "in.txt", {}) == board);
}

}  // namespace
}  // namespace ktour
