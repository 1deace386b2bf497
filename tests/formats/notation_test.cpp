#include "ktour/boards.hpp"

#include "support.hpp"
#include "text/text.hpp"

namespace ktour {
namespace {

TEST(Notation, ReadsBoardSizes) {
    for (const char* text : {"6x7", "6X7", "6×7", "6*7", " 6 x 7 "}) {
        EXPECT_EQ(parse_board_size(text), (BoardSize{6, 7})) << text;
    }
    EXPECT_EQ(parse_board_size("8"), (BoardSize{8, 8}));
    EXPECT_EQ(parse_board_size("1000"), (BoardSize{1000, 1000}));
}

TEST(Notation, RefusesBadBoardSizes) {
    const auto why = [](const char* text) {
        return refusal([&] { return parse_board_size(text); });
    };
    for (const char* text : {"", "x", "6x", "6x7x8", "6.5", "1e3", "six", "6 7"}) {
        EXPECT_TRUE(mentions(why(text), "is not a board"));
    }
    for (const char* text : {"0", "0x10", "-3x4", "3x-4"})
        EXPECT_TRUE(mentions(why(text), "empty"));
    for (const char* text : {"1001", "4294967297x1", "99999999999999999999999"}) {
        EXPECT_TRUE(mentions(why(text), std::string(text) + "' is too large"));
    }
}

TEST(Notation, ReadsSquares) {
    const Board board(6, 30);
    EXPECT_EQ(parse_square("b3", board), (Square{3, 1}));
    EXPECT_EQ(parse_square("B3", board), (Square{3, 1}));
    EXPECT_EQ(parse_square("aa2", board), (Square{4, 26}));
    EXPECT_EQ(parse_square("5, 29", board), (Square{5, 29}));
    const auto why = [&](const char* text) {
        return refusal([&] { return parse_square(text, board); });
    };
    for (const char* text : {"a0", "a7", "ae1", "6,0", "-1,0", "zzzzzzzzzzzz1", "a4294967297"}) {
        EXPECT_TRUE(mentions(why(text), "off the 6x30 board"));
    }
    for (const char* text : {"", "b", "3", "3b", "1,2,3"}) {
        EXPECT_TRUE(mentions(why(text), "is not a square"));
    }
}

TEST(Notation, ReadsPieces) {
    EXPECT_EQ(parse_piece("CaMeL"), (Piece{1, 3}));
    EXPECT_EQ(parse_piece("5,2"), (Piece{2, 5}));
    EXPECT_TRUE(mentions(refusal([] { return parse_piece("0,0"); }), "does not move"));
    EXPECT_TRUE(mentions(refusal([] { return parse_piece("-1,2"); }), "out of range"));
    EXPECT_TRUE(mentions(refusal([] { return parse_piece("rook"); }), "knight, wazir"));
}

TEST(Text, PrintableEscapesOnlyWhatIsUnsafe) {
    EXPECT_EQ(printable("6×7 é 馬 🐴 C:\\x"), "6×7 é 馬 🐴 C:\\x");
    EXPECT_EQ(printable("a\n\x1b[0m\x7f"), "a\\n\\x1b[0m\\x7f");
    EXPECT_EQ(printable("\xff\xc0\xaf\xed\xa0\x80\xe2\x82"), R"(\xff\xc0\xaf\xed\xa0\x80\xe2\x82)");
    EXPECT_EQ(printable("\u0085\u2028"), "\\u0085\\u2028");
    EXPECT_EQ(printable(std::string(5000, 'a')).size(), 5000U);
}

}  // namespace
}  // namespace ktour
