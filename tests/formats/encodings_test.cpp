// A byte-order mark decides the encoding, and otherwise it is UTF-8. Other bytes change no count.
#include "ktour/boards.hpp"
#include "support.hpp"

namespace ktour {
namespace {

const char* const small_tour = "1 8 3\n4 11 6\n7 2 9\n10 5 12\n";

std::vector<std::string> names_in(const std::string& text) {
    std::istringstream in(text);
    return read_graph(in, "in.txt").board.graph().value().names;
}

TEST(Encodings, WideTextNeedsItsMark) {
    std::string text;
    while (text.size() < 40'000) text += std::string(small_tour) + "\n";
    for (int form = 0; form < 4; ++form) {
        const auto wide = [&](bool with_mark) {
            return widened(text, form < 2 ? 2 : 4, form % 2 == 1, with_mark);
        };
        EXPECT_EQ(verdicts(wide(true)).size(), verdicts(text).size());
        EXPECT_TRUE(mentions(refusal([&] { return verdicts(wide(false)); }), "UTF-8"));
        EXPECT_TRUE(mentions(refusal([&] { return verdicts(wide(true) + "1"); }), "cut short"));
    }
}

TEST(Encodings, OtherBytesAreHarmlessInATitle) {
    for (const std::string title : {"Caf\xe9 \x96 n\xb0 2\n", "\xc4\xee\xf1\xea\xe0\n"}) {
        EXPECT_TRUE(verdicts(title + small_tour).at(0).is_tour);
        EXPECT_EQ(names_in(title + "7 8\n8 9\n9 7\n").size(), 3U);
        std::istringstream in(title + "...\n...\n");
        EXPECT_EQ(read_board(in, "in.txt"), Board(2, 3));
    }
}

TEST(Encodings, NamesThatDifferStayDifferentAndAreSafeToPrint) {
    EXPECT_EQ(names_in("caf\xe9 caf\xe8\ncaf\xe8 café\ncafé caf\xe9\n"),
              (std::vector<std::string>{"caf\\xe8", "caf\\xe9", "café"}));
    EXPECT_EQ(names_in("a\u009b b\n").back(), "a\\u009b");
    EXPECT_EQ(names_in("café b\nb c\nc cafe\u0301\n").size(), 3U);
}

TEST(Encodings, BytesThatMustBeUnderstoodAreRefused) {
    const std::string advice = "save the file as UTF-8";
    for (const char* const text : {"1 \x96 2\n2 \x96 3\n",
                                   "1\xa0"
                                   "2\n2\xa0"
                                   "3\n",
                                   "ash,elm\nelm,fir\nfir,ash\xa0\n"})
        EXPECT_TRUE(mentions(refusal([&] { return names_in(text); }), advice)) << text;
    for (const char* const text : {"a1 \x96 b3 \x96 c5\n",
                                   "1\xa0"
                                   "8\xa0"
                                   "3\n4 11 6\n"})
        EXPECT_TRUE(mentions(refusal([&] { return verdicts(text); }), advice)) << text;
    for (const char* const text :
         {"\xb7 \xb7\n\xb7 \xb7\n", "\xdb\xb7\xb7\n...\n", ".\xa0.\n. .\n"}) {
        std::istringstream in(text);
        EXPECT_TRUE(mentions(refusal([&] { return read_board(in, "in.txt"); }), advice)) << text;
    }
}

}  // namespace
}  // namespace ktour
