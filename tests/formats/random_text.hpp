// Titles, headers and tables as people write them, at random.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "support.hpp"
#include "support/problems.hpp"

namespace ktour {

using test::between;
using test::rounds;
using Cells = std::vector<std::string>;

template <class Item>
Item one_of(Random& random, std::initializer_list<Item> items) {
    return items.begin()[random.below(items.size())];
}

inline std::string text_of(Random& random, std::initializer_list<std::string> texts) {
    return one_of(random, texts);
}

template <class Item>
void shuffle(std::vector<Item>& items, Random& random) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[random.below(i)]);
}

/// Never "from" or "weight", with which a title can be a true header that names other columns.
inline std::string random_word(Random& random) {
    if (random.below(2) == 0) {
        return one_of(
            random, {"graph",  "Tour",  "my",   "the", "of",       "to",    "and",  "for",
                     "Knight", "edges", "No",   "box", "Solution", "found", "map",  "Straße",
                     "棋盘",   "width", "node", "row", "Sunday",   "end",   "it's", "well-known"});
    }
    std::string word;
    for (int letters = between(random, 3, 8); letters > 0; --letters)
        word += static_cast<char>('a' + random.below(26));
    return word;
}

/// No line, or one or two of words.
inline std::string random_title(Random& random) {
    std::string text;
    for (int lines = one_of(random, {0, 0, 1, 1, 2}); lines > 0; --lines) {
        text += text_of(random, {"", "", "", "# "}) + random_word(random);
        for (int words = between(random, 0, 4); words > 0; --words)
            text += " " + random_word(random);
        text += text_of(random, {"\n", "\n", ":\n", "\n\n", "\n=======\n"});
    }
    return text;
}

/// Counts what a reader makes of files that are each right in one way only.
struct Score {
    int written = 0;
    int refused = 0;

    /// `read` checks its own result.
    template <class Read>
    void add(const Read& read) {
        ++written;
        const std::string cause = refusal(read);
        refused += cause == "(accepted)" ? 0 : 1;
    }
    ~Score() {
        EXPECT_LE(20 * refused, written);
        testing::Test::RecordProperty("refused", fmt::format("{} of {}", refused, written));
    }
};

/// The rows of a board or of a tour, perhaps with labels or borders.
inline std::string random_grid(std::vector<Cells> rows, Random& random) {
    const auto [before, between, after, rule] =
        one_of<std::array<const char*, 4>>(random, {{"", " ", "", ""},
                                                    {"", " ", "", ""},
                                                    {"   ", "  ", "", ""},
                                                    {"", ",", "", ""},
                                                    {"", ";", "", ""},
                                                    {"", "\t", "", ""},
                                                    {"| ", " | ", " |", ""},
                                                    {"| ", " | ", " |", "+----"},
                                                    {"[", ", ", "],", ""},
                                                    {"[", "][", "]", ""}});
    const std::size_t height = rows.size();
    const std::size_t width = rows[0].size();
    if (random.below(4) == 0 && before[0] != '[') {
        Cells files{""};
        while (files.size() <= width)
            files.emplace_back(1, static_cast<char>('a' + files.size() - 1));
        for (std::size_t row = 0; row < height; ++row)
            rows[row].insert(rows[row].begin(), std::to_string(height - row));
        rows.insert(random.below(2) == 0 ? rows.begin() : rows.end(), files);
    }
    std::string border;
    for (std::size_t col = 0; col < rows[0].size(); ++col) border += rule;
    if (!border.empty()) border += "+\n";
    std::string text = random_title(random) +
                       text_of(random, {"", "", "", fmt::format("{}x{}\n", height, width),
                                        fmt::format("{} {}\n", height, width)}) +
                       border;
    for (const Cells& row : rows)
        text += fmt::format("{}{:>2}{}\n{}", before, fmt::join(row, between), after, border);
    return text + text_of(random, {"", "\nDone.\n", "Time: 3 s\n"});
}

}  // namespace ktour
