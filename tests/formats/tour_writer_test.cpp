#include "write/tour_writer.hpp"

#include <algorithm>
#include <random>

#include "ktour/boards.hpp"
#include "support.hpp"

namespace ktour {
namespace {

using Path = std::vector<Square>;

Path path_of(const Verdict& verdict) {
    Path path;
    for (const Visit& visit : verdict.drawing.path) path.push_back(visit.square);
    return path;
}

std::string listing(TourFormat format, const Board& board, const std::vector<Path>& tours,
                    Piece piece = {}) {
    const Problem problem{board, piece};
    const TourLayout lay_out = make_tour_layout(format, problem);
    TourFrame frame(format, problem);
    std::string out;
    for (const Path& tour : tours) {
        std::string record;
        lay_out(tour, record);
        frame.add(record, out);
    }
    frame.finish(Outcome::complete, out);
    return out;
}

struct Ring {
    Ring() { board.add_hole({1, 1}); }
    Board board{3, 3};
    Path tour = path_of(verdicts("1 4 7\n6 # 2\n3 8 5\n").at(0));

    [[nodiscard]] std::string as(TourFormat format, std::size_t copies) const {
        return listing(format, board, std::vector(copies, tour));
    }
};

TEST(TourWriter, WritesGridsExactly) {
    for (const auto& [name, format] : {std::pair("tours/plain.txt", TourFormat::grid),
                                       std::pair("tours/boxed.txt", TourFormat::boxed)}) {
        const std::string text = sample(name);
        const Path tour = path_of(verdicts(text).at(0));
        EXPECT_EQ(listing(format, Board(5, 6), {tour, tour}), text + '\n' += text);
        EXPECT_EQ(listing(format, Board(5, 6), {}), "");
    }
}

TEST(TourWriter, WritesLinesExactly) {
    const Ring ring;
    EXPECT_EQ(ring.as(TourFormat::moves, 1), "a3 c2 a1 b3 c1 a2 c3 b1\n");
    const std::string header = "tour,a3,b3,c3,a2,b2,c2,a1,b1,c1\n";
    EXPECT_EQ(ring.as(TourFormat::csv, 0), header);
    EXPECT_EQ(ring.as(TourFormat::csv, 2), header + "1,1,4,7,6,,2,3,8,5\n2,1,4,7,6,,2,3,8,5\n");
    EXPECT_EQ(ring.as(TourFormat::jsonl, 1),
              R"({"format":1,"rows":3,"cols":3,"holes":["b2"],"piece":[1,2],)"
              R"("moves":["a3","c2","a1","b3","c1","a2","c3","b1"],"closed":true})"
              "\n");
}

// A walk that never returns to a square is a tour of the board whose other squares are holes.
Path random_walk(int rows, int cols, Piece piece, std::mt19937& random) {
    Path path{{static_cast<int>(random() % rows), static_cast<int>(random() % cols)}};
    for (int misses = 0; misses < 40; ++misses) {
        Square leap{piece.a, piece.b};
        if (random() % 2 == 0) std::swap(leap.row, leap.col);
        const Square next{path.back().row + (random() % 2 == 0 ? leap.row : -leap.row),
                          path.back().col + (random() % 2 == 0 ? leap.col : -leap.col)};
        if (!Board(rows, cols).contains(next) || std::ranges::count(path, next) > 0) continue;
        path.push_back(next);
        misses = 0;
    }
    return path;
}

void expect_round_trip(const Board& board, Piece piece, const Path& path) {
    std::vector<Path> tours{path};
    if (path.size() > 1) tours.insert(tours.end(), {Path(path.rbegin(), path.rend()), path});
    for (const TourFormat format : {TourFormat::grid, TourFormat::boxed, TourFormat::moves,
                                    TourFormat::csv, TourFormat::jsonl}) {
        const std::string text = listing(format, board, tours, piece);
        for (const bool given : {true, false}) {
            if (!given && format == TourFormat::moves && board.has_holes()) continue;
            std::vector<Path> read;
            for (const Verdict& verdict :
                 verdicts(text, {given ? std::optional(board) : std::nullopt, piece})) {
                ASSERT_TRUE(verdict.is_tour) << verdict.text << '\n' << text;
                read.push_back(path_of(verdict));
            }
            ASSERT_TRUE(read == tours) << text;
        }
    }
}

TEST(TourWriter, EveryTextFormatReadsBack) {
    std::mt19937 random(1);
    const std::vector<Piece> pieces{{1, 2}, {0, 1}, {1, 1}, {1, 3}, {0, 2}};
    for (int round = 0; round < 1500 && !HasFailure(); ++round) {
        const Piece piece = pieces[round % pieces.size()];
        const int rows = static_cast<int>(1 + random() % (round % 2 == 0 ? 4 : 12));
        Board board(rows, static_cast<int>(1 + random() % (round % 7 == 0 ? 40 : 5)));
        const Path path = random_walk(rows, board.cols(), piece, random);
        for (int i = 0; i < rows * board.cols(); ++i) {
            const Square square{i / board.cols(), i % board.cols()};
            if (std::ranges::count(path, square) == 0) board.add_hole(square);
        }
        expect_round_trip(board, piece, path);
    }
}

TEST(TourWriter, LargeBoardsReadBack) {
    for (const int cols : {1, 2, 32, 512, 1024}) {
        Path snake;
        for (int i = 0; i < 1024; ++i) {
            const int row = i / cols;
            snake.push_back({row, row % 2 == 0 ? i % cols : cols - 1 - i % cols});
        }
        expect_round_trip(Board(1024 / cols, cols), {0, 1}, snake);
    }
}

TEST(Svg, DrawsOneTourOrASheet) {
    const Ring ring;
    EXPECT_TRUE(mentions(ring.as(TourFormat::svg, 0),
                         "<title>no knight's tour of 3x3 with 1 hole</title>"));
    EXPECT_TRUE(mentions(ring.as(TourFormat::svg, 1), "\"M24 24L120 72M120 72L24 120"));
    EXPECT_TRUE(mentions(ring.as(TourFormat::svg, max_svg_tours), ">tour 500</text>"));
    EXPECT_TRUE(mentions(refusal([&] { return ring.as(TourFormat::svg, max_svg_tours + 1); }),
                         "at most 500"));
}

TEST(Svg, MarksTheBadStep) {
    EXPECT_TRUE(mentions(verdicts_svg(verdicts(sample("tours/bad-move.txt"))),
                         R"(d="M24 168L216 120" fill="none" stroke="#d0261c")"));
}

TEST(Svg, HeatMapShowsEveryDigitAndEscapesItsTitle) {
    Board board(2, 2);
    board.add_hole({1, 1});
    const std::vector<std::string> counts{"0", "524486", std::string(400, '9'), "ignored"};
    const std::string picture = heat_map_svg(board, counts, "<a> & \"b\"\x01");
    EXPECT_TRUE(mentions(picture, "<title>&lt;a&gt; &amp; &quot;b&quot;\\x01</title>"));
    EXPECT_TRUE(mentions(picture, ">524,486<"));
    EXPECT_FALSE(mentions(picture, "nan"));
    EXPECT_TRUE(mentions(refusal([&] { return heat_map_svg(Board(3, 3), counts, ""); }), "each"));
}

}  // namespace
}  // namespace ktour
