#include "read/tokens.hpp"

#include <algorithm>

#include "ktour/problem.hpp"
#include "text/text.hpp"

namespace ktour {
namespace {

// A square written as a pair takes two numbers and two brackets.
constexpr std::size_t max_tokens = 4 * std::size_t{Board::max_area} + 64;
// Longer runs of letters are words, as in "Sheet1".
constexpr std::size_t max_file_letters = 3;

constexpr bool ends_word(char c) {
    switch (c) {
        case ' ':
        case '\t':
        case ',':
        case ';':
        case '|':
        case '"':
        case '\'':
        case '`':
        case '(':
        case ')':
        case '[':
        case ']':
        case '{':
        case '}':
        case '<':
        case '>':
        case ':':
        case '=':
        case '-':
        case '&':
        case '\\':
            return true;
        default:
            return false;
    }
}

// Dates, times and exponents stay in one piece, so that they are not taken for several steps.
bool continues_word(std::string_view word, std::string_view rest) {
    if (!ends_word(rest[0])) return true;
    if (rest.size() < 2 || !is_digit(rest[1]) || !is_digit(word.front())) return false;
    if (rest[0] == ':') return is_digit(word.back());
    return rest[0] == '-' && (word.size() >= 4 || to_lower(word.back()) == 'e');
}

bool read_square(std::string_view word, Token& token) {
    for (const std::string_view knight : {"♘", "♞"}) {
        if (word.starts_with(knight)) word.remove_prefix(knight.size());
    }
    if (word.size() > 2 && word[0] == 'N' && word[1] >= 'a') word.remove_prefix(1);
    const std::size_t letters = std::ranges::find_if_not(word, is_letter) - word.begin();
    if (letters == 0 || letters > max_file_letters) return false;
    const std::optional<int> rank = digits_value(word.substr(letters));
    if (!rank) return false;
    token.value = *rank;
    token.file = file_index(word.substr(0, letters));
    return true;
}

bool is_mark(std::string_view word) {
    if (word.find_first_not_of(".*_?") == std::string_view::npos) return true;
    if (word.size() <= 2 && word.find_first_not_of("xX") == std::string_view::npos) return true;
    const std::optional<char32_t> first = take_character(word);
    return first && *first >= 0x80 && !is_foreign_letter(*first) && word.empty();
}

TokenKind classify(std::string_view word, Token& token) {
    if (word.find_first_not_of('#') == std::string_view::npos) return TokenKind::hole;
    if (is_mark(word)) return TokenKind::mark;
    // Markdown's emphasis, and the full stop after a sentence or a move number.
    while (word.starts_with('*')) word.remove_prefix(1);
    while (word.ends_with('*') || word.ends_with('.')) word.remove_suffix(1);
    if (const std::optional<int> number = whole_number(word)) {
        token.value = *number;
        return TokenKind::number;
    }
    if (read_square(word, token)) return TokenKind::square;
    // A move number joined to its square, as in "1.a1".
    const std::size_t stop = word.find('.');
    const bool numbered = stop != std::string_view::npos && digits_value(word.substr(0, stop));
    return numbered && read_square(word.substr(stop + 1), token) ? TokenKind::square
                                                                 : TokenKind::word;
}

class Tokeniser {
public:
    Tokeniser(std::string_view line, std::vector<Token>& tokens) : line_(line), tokens_(tokens) {}

    bool run() {
        while (at_ < line_.size() && tokens_.size() <= max_tokens) {
            const char c = line_[at_];
            if (c == ' ') {
                ++at_;
            } else if (!ends_word(c)) {
                read_word();
            } else if (c == '-') {
                read_dashes();
            } else {
                read_punctuation(c);
            }
        }
        if (separator_ == ',' || separator_ == ';' || separator_ == '\t') add(TokenKind::empty, 0);
        return tokens_.size() <= max_tokens;
    }

private:
    static constexpr char line_start = '\n';

    Token& add(TokenKind kind, std::size_t length) {
        Token& token = tokens_.emplace_back();
        token.kind = kind;
        token.after_comma = separator_ == ',';
        token.text = {line_.data() + at_, length};
        at_ += length;
        separator_ = 0;
        return token;
    }

    [[nodiscard]] std::size_t word_end(std::size_t start) const {
        std::size_t end = start + 1;
        while (end < line_.size() &&
               continues_word(line_.substr(start, end - start), line_.substr(end))) {
            ++end;
        }
        return end;
    }

    void read_word() {
        // Nearly every token of a long listing is a short plain number or name.
        std::size_t end = at_;
        const bool named = line_[end] >= 'a' && line_[end] <= 'z';
        const int file = named ? line_[end++] - 'a' : 0;
        const std::size_t digits = end;
        int value = 0;
        while (end < line_.size() && end < digits + 4 && is_digit(line_[end])) {
            value = value * 10 + (line_[end++] - '0');
        }
        const char next = end < line_.size() ? line_[end] : ' ';
        if (end > digits && (next == ' ' || next == ',' || next == '|' || next == '"')) {
            Token& token = add(named ? TokenKind::square : TokenKind::number, end - at_);
            token.value = value;
            token.file = file;
            return;
        }
        const std::string_view word = line_.substr(at_, word_end(at_) - at_);
        if (word == "vec!") {
            at_ += word.size();
        } else if (!read_run(word)) {
            Token& token = add(TokenKind::word, word.size());
            token.kind = classify(token.text, token);
        }
    }

    /// Chess names with nothing between them.
    bool read_run(std::string_view word) {
        const auto is_name_at = [&](std::size_t at) {
            return at + 1 < word.size() && is_letter(word[at]) && is_digit(word[at + 1]);
        };
        std::vector<std::size_t> starts;
        for (std::size_t at = 0; at < word.size(); ++at) {
            if (is_name_at(at)) starts.push_back(at);
            if (starts.empty() || !(is_name_at(at) || is_digit(word[at]))) return false;
        }
        if (starts.size() < 2) return false;
        starts.push_back(word.size());
        for (std::size_t name = 0; name + 1 < starts.size(); ++name) {
            Token& token = add(TokenKind::square, starts[name + 1] - starts[name]);
            token.starts_run = name == 0;
            read_square(token.text, token);
        }
        return true;
    }

    // Dashes join two things, draw an arrow, or stand in a cell as a mark or a minus sign.
    void read_dashes() {
        const std::size_t end = std::min(line_.find_first_not_of('-', at_), line_.size());
        const char next = end < line_.size() ? line_[end] : ' ';
        const bool joins = at_ > 0 && !ends_word(line_[at_ - 1]);
        if (joins || next == '>' || is_letter(next)) {
            at_ = end;
        } else {
            add(TokenKind::mark, (is_digit(next) ? word_end(end) : end) - at_);
        }
    }

    void read_punctuation(char c) {
        if (c == '(' || c == '[' || c == '{') {
            add(TokenKind::open, 1);
        } else if (c == ')' || c == ']' || c == '}') {
            add(TokenKind::close, 1);
        } else if (c == ':' || (c == '=' && !line_.substr(at_).starts_with("=>"))) {
            add(TokenKind::colon, 1);
        } else if (c == ',' || c == ';' || c == '\t' || c == '|') {
            if (separator_ == c || (separator_ == line_start && c != '|')) add(TokenKind::empty, 0);
            if (c == ';') add(TokenKind::semicolon, 0);
            if (c != '\t' || separator_ == 0) separator_ = c;
            ++at_;
        } else {
            ++at_;
        }
    }

    std::string_view line_;
    std::vector<Token>& tokens_;
    std::size_t at_ = 0;
    char separator_ = line_start;  ///< the one seen since the last token, or 0
};

}  // namespace

bool tokenise(std::string_view line, std::vector<Token>& tokens) {
    tokens.clear();
    return Tokeniser(line, tokens).run();
}

}  // namespace ktour
