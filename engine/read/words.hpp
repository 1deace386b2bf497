// Cutting text into rows of words. Every reader does it in this way, with its own signs.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include "read/line_reader.hpp"

namespace ktour {

struct Word {
    /// It points into its line. Empty for a cell with nothing in it.
    std::string_view text{};
    /// The character, if the word is a sign such as a comma or a bracket, and otherwise 0.
    char sign = 0;
    bool quoted = false;
    /// How many spaces stand before it.
    int space = 0;
};

/// The characters that are words by themselves.
class Signs {
public:
    constexpr explicit Signs(std::string_view characters) {
        for (const char c : characters) is_sign_[static_cast<unsigned char>(c)] = true;
    }
    [[nodiscard]] constexpr bool has(char c) const {
        return is_sign_[static_cast<unsigned char>(c)];
    }

private:
    std::array<bool, 256> is_sign_{};
};

constexpr bool is_separator(char sign) {
    return sign == ',' || sign == ';' || sign == '\t' || sign == '|';
}
constexpr bool is_opening(char sign) { return sign == '(' || sign == '[' || sign == '{'; }
constexpr bool is_closing(char sign) { return sign == ')' || sign == ']' || sign == '}'; }

/// Replaces `words`. Text in quotes is one word, unless the quote is among the signs. So is a name
/// with an index, such as x[1].
void cut_words(std::string_view line, const Signs& signs, std::vector<Word>& words);

/// Whether a line only draws a border, or fences a block of code.
[[nodiscard]] bool is_rule(std::string_view line);

/// Throws Objection for an error value such as #N/A, which would otherwise start a comment.
void refuse_sheet_errors(std::string_view line, LineNumber number);

/// Whether the numbers count up from 0 or 1, or down to it, as the labels of rows and columns do.
[[nodiscard]] bool counts_as_labels(std::span<const int> numbers);

struct Line {
    LineNumber number = 0;
    std::string text;
};

/// All the lines of a file. Throws Error beyond so many bytes.
[[nodiscard]] std::vector<Line> read_lines(LineReader& source, std::size_t most_bytes);

// What follows serves Word, and any token that a reader has made from one and that has its `sign`.

/// Appends the cells of a row: its words without the separators, and an empty token wherever two
/// like separators have nothing between them. A row with mere spaces between cells has no empty
/// one.
template <class Token>
void add_cells(std::span<const Token> tokens, std::vector<Token>& cells) {
    bool spaced = false;
    for (std::size_t i = 1; i < tokens.size() && !spaced; ++i)
        spaced = !is_separator(tokens[i - 1].sign) && !is_separator(tokens[i].sign);
    constexpr char start = '\n';
    char last = start;
    for (const Token& token : tokens) {
        if (!is_separator(token.sign)) {
            cells.push_back(token);
            last = 0;
            continue;
        }
        if (!spaced && (last == token.sign || (last == start && token.sign != '|')))
            cells.emplace_back();
        if (token.sign != '\t' || last == 0 || last == start) last = token.sign;
    }
    if (!spaced && is_separator(last) && last != '|') cells.emplace_back();
}

/// A row as brackets show it.
template <class Token>
struct Group {
    /// What stands just before its bracket, such as a key or a move's number.
    std::span<const Token> lead;
    std::span<const Token> tokens;
    /// The bracket that opens it; 0 if it is a line, or a part of one that a semicolon ends.
    char bracket = 0;
    /// Whether a whole list of rows has closed since the last row.
    bool starts_list = false;
};

/// Finds the rows in "[[1, 2], [3, 4]]" and in "1 2; 3 4". Any other line is a row. A row of a
/// nested list may go on over several lines.
template <class Token>
class Grouper {
public:
    /// Calls `take` with each Group that this line completes.
    template <class Take>
    void add_line(std::span<const Token> tokens, const Take& take) {
        const auto end_row = [&] {
            if (has_cells_)
                take(Group<Token>{lead_, row_, bracket_, std::exchange(closed_, false)});
            lead_.clear();
            row_.clear();
            has_cells_ = false;
        };
        if (depth_ == 0 && brackets_each_cell(tokens)) {
            for (Token token : tokens) {
                if (is_opening(token.sign) && !row_.empty()) continue;
                if (is_opening(token.sign) || is_closing(token.sign)) token.sign = '|';
                row_.push_back(token);
            }
            has_cells_ = true;
            return end_row();
        }
        const bool semicolons_end_rows = has_rows_between_semicolons(tokens);
        bool after_row = false;
        for (const Token& token : tokens) {
            if (is_opening(token.sign)) {
                // A lead that is followed by two brackets names the whole list.
                lead_ = has_cells_ ? std::move(row_) : std::vector<Token>();
                row_.clear();
                has_cells_ = after_row = false;
                bracket_ = token.sign;
                depth_ = std::min(depth_ + 1, deepest);
            } else if (is_closing(token.sign)) {
                if (depth_ == 0) row_.clear();  // the number in "1) a1"
                closed_ = closed_ || (bracket_ == 0 && depth_ > 0);
                has_cells_ = depth_ > 0 && (has_cells_ || !lead_.empty());
                end_row();
                after_row = true;
                bracket_ = 0;
                depth_ = std::max(depth_ - 1, 0);
            } else if (token.sign == ';' && semicolons_end_rows) {
                end_row();
            } else if (!after_row || !is_separator(token.sign)) {
                row_.push_back(token);
                has_cells_ = has_cells_ || depth_ == 0 || !is_separator(token.sign);
                after_row = false;
            }
        }
        if (!is_open()) end_row();
    }

    /// Whether a row waits for its closing bracket.
    [[nodiscard]] bool is_open() const { return depth_ >= 2 && bracket_ != 0; }
    [[nodiscard]] std::size_t waiting() const { return row_.size(); }

private:
    static constexpr int deepest = 64;

    /// As in "[28][15][ 6]".
    static bool brackets_each_cell(std::span<const Token> tokens) {
        std::size_t cells = 0;
        for (std::size_t i = 0; i < tokens.size(); ++i, ++cells) {
            if (!is_opening(tokens[i++].sign)) return false;
            if (i < tokens.size() && tokens[i].sign == 0) ++i;
            if (i == tokens.size() || !is_closing(tokens[i].sign)) return false;
        }
        return cells > 1;
    }

    /// As in "1 2; 3 4", but not "1;2;3;4".
    static bool has_rows_between_semicolons(std::span<const Token> tokens) {
        int words = 0;
        for (const Token& token : tokens) {
            words = token.sign == ';' ? 0 : words + (token.sign == 0 ? 1 : 0);
            if (words > 1) return true;
        }
        return false;
    }

    std::vector<Token> lead_;
    std::vector<Token> row_;
    bool has_cells_ = false;
    char bracket_ = 0;
    int depth_ = 0;
    bool closed_ = false;
};

}  // namespace ktour
