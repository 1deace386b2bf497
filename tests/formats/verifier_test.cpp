#include "ktour/tours.hpp"

#include "support.hpp"

namespace ktour {
namespace {

const char* const grid = "1 8 3\n4 11 6\n7 2 9\n10 5 12\n";
const char* const moves = "a4 b2 c4 a3 b1 c3 a2 b4 c2 a1 b3 c1";
const char* const ring = "1 4 7\n6 # 2\n3 8 5\n";

/// Every verdict, or the reason that the input was refused.
std::string verdicts_of(const std::string& text, const VerifyOptions& options = {}) {
    try {
        std::string all;
        for (const Verdict& verdict : verdicts(text, options)) {
            EXPECT_EQ(verdict.is_tour, !verdict.text.starts_with("not a tour"));
            all += (all.empty() ? "" : ", then ") + verdict.text;
        }
        return all;
    } catch (const Error& error) {
        return error.what();
    }
}

Board ring_board() {
    Board board(3, 3);
    board.add_hole({1, 1});
    return board;
}

TEST(Verifier, AcceptsTheSampleTours) {
    std::istringstream table(sample("expected.tsv"));
    int checked = 0;
    for (std::string row; std::getline(table, row);) {
        if (row.find("\tverify FILE\t0\t") == std::string::npos) continue;
        EXPECT_EQ(verdicts_of(sample(row.substr(0, row.find('\t')))),
                  row.substr(row.rfind('\t') + 1))
            << row;
        ++checked;
    }
    EXPECT_EQ(checked, 15);
}

TEST(Verifier, NamesTheFaultsOfTheSamples) {
    EXPECT_EQ(verdicts_of(sample("tours/bad-move.txt")),
              "not a tour: step 11 to 12 is no knight's move (a2 to e3)");
    EXPECT_EQ(verdicts_of(sample("tours/repeated-number.txt")),
              "not a tour: 7 appears twice, 17 is missing");
    EXPECT_EQ(verdicts_of(sample("tours/short-row.txt")),
              "not a tour: row 3 is short, 25 is missing");
}

TEST(Verifier, ReadsGridsAsPeopleWriteThem) {
    const std::string plain = grid;
    for (const std::string& text : std::vector<std::string>{
             replaced(plain, "\n", "\r"),
             replaced(plain, "\n", "\n\n"),
             replaced(plain, " ", "\u00a0"),
             replaced(plain, " ", "\t\t"),
             replaced(plain, " ", ".0,"),
             replaced(plain, "11", "1.100e+01"),
             replaced(plain, "11", "**11**"),
             replaced(plain, "11", "\x1b[1;31m11\x1b[0m"),
             replaced(plain, "6\n", "6 # halfway\n// more\n"),
             "Tour 1 of 16 (4 x 3), found 2024-01-02 10:30:00\n" + plain + "Time: 0.5 s\n",
             "Caf\xe9 \x96 n\xb0 2\n=====\n" + plain,
             "# 4x3 tour\n#\n" + plain,
             "4 3\n" + plain,
             "2.\n" + plain,
             "4 x 3\n" + plain + "\n16\n",
             "```\n" + plain + "```\n",
             ",,,\n,\"1\",\"8\",\"3\",\n,4,11,6,\n,,,\n,7,2,9,\n,10,5,12,\n",
             ",0,1,2\n0,1,8,3\n1,4,11,6\n2,7,2,9\n3,10,5,12\n",
             "| |1|2|3|\n|-|:-:|-|-|\n|1|1|8|3|\n|2|4|11|6|\n|3|7|2|9|\n|4|10|5|12|\n",
             "  a b c\n4 1 8 3 4\n3 4 11 6 3\n2 7 2 9 2\n1 10 5 12 1\n  a b c\n",
             "  1 2 3\nA 1 8 3\nB 4 11 6\nC 7 2 9\nD 10 5 12\n",
             "Row 1: 1 8 3\nRow 2: 4 11 6\nRow 3: 7 2 9\nRow 4: 10 5 12\n",
             "┌──┬──┐\n│1│8│3│\n├──┼──┤\n│4│11│6│\n│7│2│9│\n│10│5│12│\n└──┴──┘\n",
             "array([[ 1.,  8.,  3.],\n [4., 11.,\n 6.],\n [7, 2, 9],\n [10, 5, 12]], dtype=int8)",
             "int tour[4][3] = {\n{1, 8, 3},\n{4, 11, 6},\n{7, 2, 9},\n{10, 5, 12},\n};",
             "{\"grid\": [[1,8,3],[4,11,6],[7,2,9],[10,5,12]]}",
         }) {
        EXPECT_EQ(verdicts_of(text), "open tour of 4x3") << text;
    }
}

TEST(Verifier, ReadsMoveListsAsPeopleWriteThem) {
    const std::string names = moves;
    for (const char* separator : {"\n", "\n\n", ",", ";", "-", " – ", "→", " => ", " to ", " N"}) {
        EXPECT_EQ(verdicts_of(replaced(names, " ", separator)), "open tour of 4x3") << separator;
    }
    EXPECT_EQ(verdicts_of("Tour 1: " + names + "."), "open tour of 4x3");
    EXPECT_EQ(verdicts_of("1. a4 2. b2 3.c4 a3\nb1 c3 a2 b4\nc2 a1 b3 c1"), "open tour of 4x3");
    const std::string pairs = "0,0 2,1 0,2 1,0 3,1 1,2 2,0 0,1 2,2 3,0 1,1 3,2";
    for (const std::string& text : std::vector<std::string>{
             pairs,
             replaced(pairs, " ", " -> "),
             replaced(pairs, " ", "; "),
             "row,col\n" + replaced(pairs, " ", "\n"),
             "[[" + replaced(pairs, " ", "], [") + "]]",
             "[" + replaced(pairs, " ", "]\n[") + "]",
             "path = [(" + replaced(pairs, " ", "),\n(") + ")]",
             "(" + replaced(pairs, " ", ") - (") + ")",
             "1,1 3,2 1,3 2,1 4,2 2,3 3,1 1,2 3,3 4,1 2,2 4,3",
         }) {
        EXPECT_EQ(verdicts_of(text), "open tour of 4x3") << text;
    }
}

TEST(Verifier, ReadsRecordsAsOtherProgramsSaveThem) {
    const std::string record =
        R"({"format":1.0,"rows":4.0,"cols":3,"moves":["a4","b2","c4","a3","b1","c3","a2","b4","c2","a1","b3","c1"]})";
    for (const std::string& text :
         {record, "{\n  \"tours\": [\n" + record + "\n  ]\n}\n",
          R"({"problem":{"rows":4},"format":1,"tours":[)" + record + "]}",
          std::string("TOUR,A4,B4,C4,A3,B3,C3,A2,B2,C2,A1,B1,C1\n1,1,8,3,4,11,6,7,2,9,10,5,12\n")})
        EXPECT_EQ(verdicts_of(text), "open tour of 4x3") << text;
}

TEST(Verifier, TellsToursApart) {
    const std::string plain = grid;
    const std::string two = "open tour of 4x3, then open tour of 4x3";
    EXPECT_EQ(verdicts_of(plain + "-----\n" + plain), two);
    EXPECT_EQ(verdicts_of(plain + "Tour 2\n" + plain), two);
    EXPECT_EQ(verdicts_of(plain + moves), two);
    EXPECT_EQ(verdicts_of(replaced(plain + plain, "\n", "\n\n")), two);
    EXPECT_EQ(verdicts_of(replaced(plain, "11", "99") + "\n" + plain),
              "not a tour: 99 is past the last step, 11 is missing, then open tour of 4x3");
    EXPECT_EQ(verdicts("Title\n" + plain + "\n" + plain).at(1).line, 7);
}

TEST(Verifier, SeesARowThatWasNeverVisited) {
    const std::string rule = "+--+--+--+\n";
    const std::string barred = "|1|8|3|\n|4|11|6|\n|7|2|9|\n|10|5|12|\n";
    const std::string boxed = rule + replaced(barred, "\n", "\n" + rule);
    const std::vector<std::string> unfinished{grid + std::string("__ __ __\n"),
                                              "_ _ _\n" + std::string(grid),
                                              barred + "|  |  |  |\n",
                                              barred + "| -- | -- | -- |\n",
                                              boxed + "|  |  |  |\n" + rule,
                                              rule + "|  |  |  |\n" + boxed,
                                              rule + "|        |\n" + boxed,
                                              boxed + "\n" + rule,
                                              rule + "\n" + boxed};
    for (const std::string& text : unfinished)
        EXPECT_TRUE(mentions(verdicts_of(text), "have no step")) << text;
    const std::string tall = rule + replaced(barred, "\n", "\n|  |  |  |\n" + rule);
    const std::vector<std::string> bordered{
        boxed,
        tall,
        "| | | |\n|---|---|---|\n" + barred,
        " __ __ __\n" + replaced(barred, "\n", "\n|__|__|__|\n"),
        "-- -- --\n" + std::string(grid) + "-- -- --\n",
        " a  b  c\n-- -- --\n" + std::string(grid)};
    for (const std::string& text : bordered)
        EXPECT_EQ(verdicts_of(text), "open tour of 4x3") << text;
    EXPECT_EQ(verdicts_of(boxed + "\n" + boxed), "open tour of 4x3, then open tour of 4x3");
}

TEST(Verifier, PassesOverOnlyAPuzzleThatIsSolved) {
    const std::string puzzle = "1 . .\n. . 6\n. . .\n. 5 .\n";
    EXPECT_EQ(verdicts_of(puzzle + "\n" + grid), "open tour of 4x3");
    EXPECT_EQ(verdicts_of(grid + ("\n" + puzzle)), "open tour of 4x3");
    EXPECT_TRUE(verdicts_of(puzzle).starts_with("not a tour"));
    EXPECT_TRUE(verdicts_of(replaced(puzzle, "6", "7") + "\n" + grid).starts_with("not a tour"));
}

TEST(Verifier, ReadsTheToursOfAGraphWhateverItsNames) {
    const Board graph =
        Board::of_graph({{"<b>&x</b>", "New York", "#1", "a,b", "->", "New", "(0,1)"},
                         {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {5, 6}}});
    for (const TourFormat format : {TourFormat::moves, TourFormat::jsonl}) {
        std::string text;
        (void)write_tours({graph}, format, 9,
                          [&](std::string_view piece) { return !text.append(piece).empty(); });
        EXPECT_EQ(verdicts_of(text, {graph}),
                  "open tour of a graph of 7 vertices, then open tour of a graph of 7 vertices")
            << text;
    }
}

TEST(Verifier, OverlooksNoStepOfAList) {
    const VerifyOptions square{
        Board::of_graph({{"A", "B", "C", "D"}, {{0, 1}, {1, 2}, {2, 3}, {0, 3}}})};
    EXPECT_EQ(verdicts_of("[(A, B), (B, C), (C, D)]", square),
              "closed tour of a graph of 4 vertices");
    EXPECT_TRUE(mentions(verdicts_of("[(A, B), (C, D)]", square), "not in the order"));
    EXPECT_TRUE(mentions(verdicts_of("A -> B -> C -> D -> X", square), "'X' is no step"));
    EXPECT_TRUE(
        verdicts_of(
            "1: 0\n2: 6\n3: 8\n4: 1\n5: 7\n6: 9\n7: 2\n8: 11\n9: 5\n10: 3\n11: 10\n12: 4\n13: 10\n",
            {Board(3, 4)})
            .starts_with("not a tour"));
    const VerifyOptions path{Board::of_graph({{"1", "2", "3", "4"}, {{0, 1}, {1, 2}, {2, 3}}})};
    EXPECT_TRUE(verdicts_of("1 4 3 2 1", path).starts_with("not a tour"));
    EXPECT_TRUE(mentions(verdicts_of("4 1 2 3 4", path), "length or its start"));
    EXPECT_EQ(verdicts_of(grid + std::string("0 0\n")), "open tour of 4x3");
    for (const char* const unknown : {"R1C1 R2C3 R3C1 R1C2", "1-1, 2-3, 3-1, 1-2, 2-4, 3-2"})
        EXPECT_TRUE(verdicts_of(unknown).starts_with("in.txt")) << verdicts_of(unknown);
}

TEST(Verifier, StopsWhenAskedTo) {
    std::istringstream in(std::string(grid) + "\n" + grid + "\n" + grid + '\0');
    int calls = 0;
    verify_tours(in, "-", {}, [&calls](const Verdict&) { return ++calls < 1; });
    EXPECT_EQ(calls, 1);
}

TEST(Verifier, TakesOnlyDeclaredHoles) {
    const std::string closed = "closed tour of 3x3 with 1 hole";
    EXPECT_EQ(verdicts_of(ring), closed);
    for (const char* mark : {".", "-1", "-"}) {
        EXPECT_TRUE(mentions(verdicts_of(replaced(ring, "#", mark)), "not a tour: b2 has no step"));
        EXPECT_EQ(verdicts_of(replaced(ring, "#", mark), {ring_board()}), closed);
    }
    EXPECT_TRUE(mentions(verdicts_of(replaced(ring, "#", "X")), "give their symbol with --hole"));
    EXPECT_EQ(verdicts_of(replaced(ring, "#", "X"), {.hole = "X"}), closed);
    const std::string list = "a3 c2 a1 b3 c1 a2 c3 b1";
    EXPECT_TRUE(mentions(verdicts_of(list), "not a tour: b2 is missing from 3x3"));
    EXPECT_EQ(verdicts_of(list, {ring_board()}), closed);
}

TEST(Verifier, ChecksTheOptions) {
    EXPECT_TRUE(mentions(verdicts_of(ring, {Board(3, 3)}), "b2 is left out"));
    EXPECT_TRUE(mentions(verdicts_of(grid, {Board(3, 4)}), "spans 4x3, but the board is 3x4"));
    Board holed(4, 3);
    holed.add_hole({3, 2});
    EXPECT_TRUE(mentions(verdicts_of(grid, {holed}), "step 12 is on the hole c1"));
    Board clued(4, 3);
    clued.add_clue({0, 0}, 1);
    EXPECT_EQ(verdicts_of(moves, {clued}), "open tour of 4x3");
    clued.add_clue({0, 1}, 7);
    EXPECT_TRUE(
        mentions(verdicts_of(moves, {clued}), "b4 is step 8 counting from 1, but its clue is 7"));
    EXPECT_TRUE(mentions(verdicts_of(grid, {.must_close = true}), "does not close: c1 to a4"));
    EXPECT_TRUE(mentions(verdicts_of(grid, {.piece = {1, 3}}), "no camel's move"));
    EXPECT_EQ(verdicts_of("1 2", {.piece = {0, 1}}), "open tour of 1x2");
    EXPECT_TRUE(
        mentions(verdicts_of(std::string(moves) + " b3"), "b3 is visited at steps 11 and 13"));
}

TEST(Verifier, RefusesWhatItCannotRead) {
    EXPECT_EQ(verdicts_of(""), "in.txt: the file is empty");
    EXPECT_TRUE(mentions(verdicts_of("Nothing here\n42\n"), "no tour found"));
    EXPECT_TRUE(mentions(verdicts_of(std::string("\x7f"
                                                 "ELF\2\1\1\0",
                                                 8)),
                         "binary"));
    EXPECT_TRUE(mentions(verdicts_of(replaced(sample("tours/plain.txt"), "14", "1A")), "line 3: "));
    EXPECT_TRUE(mentions(verdicts_of(replaced(grid, "12", "12.5")), "line 4: "));
    EXPECT_TRUE(mentions(verdicts_of(replaced(moves, "a2", "oops")), "'oops' is no step"));
    EXPECT_TRUE(mentions(verdicts_of("[[1,8,3],[4,11"), "never closed"));
    EXPECT_TRUE(mentions(verdicts_of("a1 zz99999"), "the limit is 1000000 squares"));
    EXPECT_TRUE(mentions(verdicts_of(std::string(17 << 20, '1')), "longer than 16 MiB"));
    EXPECT_TRUE(mentions(verdicts_of(R"({"format":2,"rows":1})"), "only format 1"));
    EXPECT_TRUE(
        mentions(verdicts_of(R"({"format":1,"rows":1,"cols":1,"moves":["a1")"), "cut short"));
    EXPECT_TRUE(mentions(verdicts_of("tour,a1,b1\n1,1\n"), "line 2: the row has 1 squares"));
}

}  // namespace
}  // namespace ktour
