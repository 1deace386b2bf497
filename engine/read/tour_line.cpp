#include "read/tour_line.hpp"

#include <algorithm>
#include <array>

#include "text/text.hpp"

namespace ktour {
namespace {

using enum TokenKind;

/// The fewest steps that are taken for data when words stand beside them.
constexpr int many = 4;

class Census {
public:
    explicit Census(Tokens tokens) {
        for (const Token& token : tokens) ++counts_[static_cast<std::size_t>(token.kind)];
    }
    int operator[](TokenKind kind) const { return counts_[static_cast<std::size_t>(kind)]; }
    [[nodiscard]] int values() const { return (*this)[number] + (*this)[square]; }

private:
    std::array<int, static_cast<std::size_t>(colon) + 1> counts_{};
};

bool is_word(const Token& token) { return token.kind == word; }
bool is_single_letter(const Token& token) { return is_word(token) && token.text.size() == 1; }
bool is_joiner(const Token& token) {
    return token.text == "to" || token.text == "then" || token.text == "and" || token.text == "/";
}

// '#' is also a hole, so it starts a comment only before a word, or a name at the line's start.
Tokens without_comment(Tokens tokens) {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        if (token.kind != hole && token.kind != word) continue;
        const TokenKind next = i + 1 < tokens.size() ? tokens[i + 1].kind : empty;
        const bool hash = token.kind == hole && (next == word || (next == square && i == 0));
        if (hash || token.text.starts_with("//") || token.text.starts_with('%') ||
            token.text == "dtype") {
            return tokens.first(i);
        }
    }
    return tokens;
}

// Drops "3:", "Row 3:", "Step 3:", and the letters that label a row on either side.
Tokens without_label(Tokens tokens) {
    const std::size_t at = !tokens.empty() && is_word(tokens[0]) ? 1 : 0;
    if (tokens.size() > at + 2 && tokens[at].kind == number && tokens[at + 1].kind == colon) {
        const Census rest(tokens.subspan(at + 2));
        if (rest[word] == 0 && (rest[square] > 0 || rest[number] > 1))
            return tokens.subspan(at + 2);
    }
    if (Census(tokens)[number] < 2 || !is_single_letter(tokens.front())) return tokens;
    const bool mirrored = tokens.back().text == tokens.front().text;
    return tokens.subspan(1, tokens.size() - (mirrored ? 2 : 1));
}

TourLine wordless_line(Tokens tokens, const Census& census) {
    if (census[square] > 0) return {census[hole] > 0 ? LineKind::text : LineKind::squares, tokens};
    const bool is_size = tokens.size() == 3 && census[number] == 2 && tokens[1].kind == mark &&
                         to_lower(tokens[1].text[0]) == 'x';
    if (is_size) return {LineKind::size, tokens};
    if (tokens.size() == 2 && census[number] == 1 && tokens[1].kind == colon)
        return {LineKind::text};
    const int brackets = census[open] + census[close];
    if (census[number] + census[hole] + census[mark] + brackets == 0) return {LineKind::blank};
    return {LineKind::numbers, tokens, false, brackets + census[semicolon] + census[colon] == 0};
}

// "Tour 3: a1 b3 ..." or "board = [[1, ...": words, and then the data.
TourLine titled_line(Tokens tokens) {
    std::size_t start = tokens.size();
    while (start > 0 && !is_word(tokens[start - 1])) --start;
    const auto sign = std::ranges::find(tokens.subspan(start), colon, &Token::kind);
    if (sign != tokens.end()) start = sign - tokens.begin() + 1;
    const Tokens rest = tokens.subspan(start);
    if (rest.empty() || Census(tokens.first(start)).values() >= many) return {LineKind::text};
    const Census census(rest);
    if (census[square] >= many) return {LineKind::squares, rest, true};
    const bool unclosed = census[open] > census[close];
    if (rest[0].kind != open || census[square] > 0 || (census[number] < many && !unclosed)) {
        return {LineKind::text};
    }
    return {LineKind::numbers, rest, true};
}

TourLine worded_line(Tokens tokens, const Census& census) {
    const auto joiners = std::ranges::count_if(tokens, is_joiner);
    if (joiners == census[word] && census[square] > 1) return {LineKind::squares, tokens};
    if (const TourLine titled = titled_line(tokens); titled.kind != LineKind::text) return titled;
    const auto kinds_end_with = [&](std::initializer_list<TokenKind> kinds) {
        return tokens.size() > kinds.size() &&
               std::ranges::equal(tokens.last(kinds.size()), kinds, {}, &Token::kind);
    };
    const int values = census.values();
    if (values < many && kinds_end_with({open, number, number, close}))
        return {LineKind::worded_pair, tokens.last(4)};
    const Tokens stray(std::ranges::find_if(tokens, is_word), 1);
    if (values >= many && values > 2 * census[word]) return {LineKind::damaged, stray};
    const bool doubtful =
        starts_with_square(tokens) || (census[word] == 1 && values > 1 && census[colon] == 0);
    return {LineKind::text, doubtful ? stray : Tokens{}};
}

}  // namespace

bool is_rule(std::string_view line) {
    int strokes = 0;
    for (const char c : line) {
        if (c == '-' || c == '=' || c == '_' || c == '~' || c == '*') {
            ++strokes;
        } else if (c != '+' && c != '|' && c != ':' && c != ' ' && c != '\t') {
            return false;
        }
    }
    // Lone dashes between spaces are a row of cells.
    return strokes > 0 && line.find("- - ") == std::string_view::npos &&
           line.find("* * ") == std::string_view::npos;
}

bool starts_with_square(Tokens tokens) {
    if (tokens.empty()) return false;
    return tokens[0].kind == square || (tokens.size() > 2 && tokens[0].kind == open &&
                                        tokens[1].kind == number && tokens[2].kind == number);
}

TourLine classify_line(Tokens tokens) {
    if (const Census census(tokens); census[word] + census[hole] + census[colon] == 0) {
        return wordless_line(tokens, census);
    }
    const Tokens uncommented = without_comment(tokens);
    if (uncommented.empty()) return {LineKind::comment};
    const Tokens data = without_label(uncommented);
    const Census census(data);
    return census[word] == 0 ? wordless_line(data, census) : worded_line(data, census);
}

}  // namespace ktour
