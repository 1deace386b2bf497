#include "read/tour_tokens.hpp"

#include "text/text.hpp"

namespace ktour {
namespace {

using Kind = Token::Kind;

constexpr Signs tour_signs(",;|\t()[]{}=\"'`<>&\\");
/// Longer runs of letters are words, as in "Sheet1".
constexpr std::size_t most_file_letters = 3;

/// -1 for anything but a few digits.
constexpr int short_number(std::string_view word) {
    constexpr std::size_t most_digits = 9;
    if (word.empty() || word.size() > most_digits) return -1;
    int number = 0;
    for (const char c : word) {
        if (!is_digit(c)) return -1;
        number = 10 * number + (c - '0');
    }
    return number;
}

std::optional<Square> chess_square(std::string_view word) {
    for (const std::string_view knight : {"♘", "♞"}) {
        if (word.starts_with(knight)) word.remove_prefix(knight.size());
    }
    if (word.size() > 2 && word[0] == 'N' && word[1] >= 'a') word.remove_prefix(1);
    const std::size_t letters = std::ranges::find_if_not(word, is_letter) - word.begin();
    const std::optional<int> rank = digits_value(word.substr(letters));
    if (letters == 0 || letters > most_file_letters || rank.value_or(0) == 0) return {};
    return Square{*rank, file_index(word.substr(0, letters))};
}

/// As in "e4f2d1".
bool add_touching_names(std::string_view word, std::vector<Token>& tokens) {
    // R1C2 is a row and a column.
    const std::size_t column = word.find_first_not_of("0123456789", 1);
    if (to_lower(word[0]) == 'r' && column != word.npos && to_lower(word[column]) == 'c')
        return false;
    const std::size_t before = tokens.size();
    while (word.size() > 1 && is_letter(word[0])) {
        const std::string_view name = word.substr(0, word.find_first_not_of("0123456789", 1));
        if (!chess_square(name)) break;
        tokens.push_back({.kind = Kind::square, .square = *chess_square(name), .text = name});
        word.remove_prefix(name.size());
    }
    if (!word.empty()) tokens.resize(before);
    return word.empty();
}

void add_piece(std::string_view word, std::string_view hole, std::vector<Token>& tokens) {
    Token token{.kind = Kind::prose, .text = word};
    std::string_view rest = word;
    const bool is_symbol = take_character(rest) >= 0x80 && rest.empty() && !has_letter(word);
    if (only(word, "#") || word == hole) {
        token.kind = Kind::hole;
    } else if ((word.size() <= 2 && only(word, "xX")) ||
               is_one_of(word, {"█", "██", "▓", "■", "⬛"})) {
        token.kind = Kind::cross;
    } else if (only(word, ".*_?") || is_symbol || word[0] == '-') {
        token.kind = Kind::mark;
    } else {
        // Markdown's emphasis, and the full stop after a sentence or a move's number.
        while (word.starts_with('*')) word.remove_prefix(1);
        while (word.ends_with('*') || word.ends_with('.')) word.remove_suffix(1);
        const std::size_t stop = word.find('.');
        if (const std::optional<int> number = whole_number(word)) {
            token = {.kind = Kind::number, .number = *number, .text = word};
        } else if (const auto square =
                       chess_square(stop != word.npos && digits_value(word.substr(0, stop))
                                        ? word.substr(stop + 1)
                                        : word)) {
            token = {.kind = Kind::square, .square = *square, .text = word};
        } else if (word.size() > 3 && add_touching_names(word, tokens)) {
            return;
        }
    }
    tokens.push_back(token);
}

/// Dates, times and exponents stay in one piece, so that they are not taken for several steps.
std::size_t piece_length(std::string_view word) {
    std::size_t end = 1;
    for (; (end = word.find_first_of(":-", end)) < word.size() - 1; ++end) {
        const bool in_number = is_digit(word[0]) && is_digit(word[end + 1]);
        if (!in_number || (word[end] == '-' && end < 4 && to_lower(word[end - 1]) != 'e')) break;
    }
    return std::min(end, word.size());
}

/// Dashes join two things, draw an arrow, or stand in a cell as a mark or a minus sign.
void add_pieces(std::string_view word, bool is_arrow, std::string_view hole,
                std::vector<Token>& tokens) {
    for (bool first = true; !word.empty(); first = false) {
        const std::size_t dashes = std::min(word.find_first_not_of('-'), word.size());
        const bool joins = !first || (dashes < word.size() ? is_letter(word[dashes]) : is_arrow);
        std::size_t length = dashes;
        if (word[0] == ':') {
            tokens.push_back({.kind = Kind::sign, .sign = ':'});
            length = 1;
        } else if (dashes == 0 || !joins) {
            length += dashes < word.size() ? piece_length(word.substr(dashes)) : 0;
            add_piece(word.substr(0, length), hole, tokens);
        }
        word.remove_prefix(length);
    }
}

/// '#' is also a hole, so it starts a comment only before a word, or a name at the line's start.
void drop_comment(std::vector<Token>& tokens) {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        if (token.kind != Kind::prose && token.kind != Kind::hole) continue;
        const Kind next = i + 1 < tokens.size() ? tokens[i + 1].kind : Kind::empty;
        const bool is_comment =
            token.kind == Kind::hole
                ? token.text[0] == '#' && (next == Kind::prose || (next == Kind::square && i == 0))
                : token.text.starts_with("//") || token.text[0] == '%' || token.text == "dtype" ||
                      (token.text[0] == '#' && has_letter(token.text));
        if (is_comment) tokens.resize(i);
    }
}

constexpr bool is_within_name(char c) {
    return is_letter(c) || is_digit(c) || c == '_' || (c & 0x80) != 0;
}

/// Whether a word may end after so many characters. A point before a digit or a letter goes on.
bool ends_at(std::string_view text, std::size_t end) {
    if (end >= text.size()) return end == text.size();
    return !is_within_name(text[end]) && !((text[end] == '.' || text[end] == '\'') &&
                                           end + 1 < text.size() && is_within_name(text[end + 1]));
}

}  // namespace

Tokeniser::Tokeniser(const VerifyOptions& options) {
    if (options.hole && !options.board && !digits_value(*options.hole))
        hole_ = plain_text(*options.hole);
    if (!options.board || !options.board->graph()) return;
    for (int vertex = 0; vertex < options.board->cols(); ++vertex) {
        const std::string& name = options.board->graph()->names[vertex];
        for (const std::string& form : {name, composed(name), name_in_a_list(name)}) {
            const std::string plain = printable(plain_text(form));
            if (!plain.empty() && vertices_.emplace(plain, vertex).second)
                lengths_.push_back(plain.size());
        }
    }
    std::ranges::sort(lengths_, std::greater());
    lengths_.erase(std::ranges::unique(lengths_).begin(), lengths_.end());
}

void Tokeniser::cut(std::string_view line, std::vector<Token>& tokens) {
    tokens.clear();
    vertices_.empty() ? cut_board_line(line, tokens) : cut_graph_line(line, tokens);
}

void Tokeniser::cut_board_line(std::string_view line, std::vector<Token>& tokens) {
    cut_words(line, tour_signs, words_);
    int space = 0;
    bool is_plain = true;
    for (std::size_t i = 0; i < words_.size(); ++i) {
        const Word& word = words_[i];
        const bool is_arrow = i + 1 < words_.size() && words_[i + 1].sign == '>';
        const std::size_t first = tokens.size();
        space += word.space + (word.sign != 0 ? 2 : 0);
        // Nearly every word of a long listing is a plain number or name.
        if (const int number = short_number(word.text); number >= 0) {
            tokens.push_back({.kind = Kind::number, .number = number, .text = word.text});
        } else if (const int rank = short_number(word.text.substr(1));
                   rank > 0 && is_letter(word.text[0])) {
            tokens.push_back({.kind = Kind::square,
                              .square = {rank, to_lower(word.text[0]) - 'a'},
                              .text = word.text});
        } else if (is_separator(word.sign) || is_opening(word.sign) || is_closing(word.sign)) {
            tokens.push_back({.kind = Kind::sign, .sign = word.sign});
            continue;
        } else if (word.sign == '=' && !is_arrow) {
            tokens.push_back({.kind = Kind::sign, .sign = ':'});
        } else if (word.sign == 0 && word.text != "vec!") {
            add_pieces(word.text, is_arrow, hole_, tokens);
            is_plain = false;
        }
        if (tokens.size() > first) tokens[first].space = std::exchange(space, 0);
    }
    if (!is_plain) drop_comment(tokens);
}

std::optional<Token> Tokeniser::vertex_at(std::string_view text) const {
    for (const std::size_t length : lengths_) {
        if (!ends_at(text, length)) continue;
        const std::string_view name = text.substr(0, length);
        if (const auto known = vertices_.find(std::string(name)); known != vertices_.end())
            return Token{Kind::square,       0,   0, digits_value(name).value_or(-1),
                         {0, known->second}, name};
    }
    return {};
}

void Tokeniser::cut_graph_line(std::string_view line, std::vector<Token>& tokens) {
    // Bytes that are not UTF-8 are escaped in the names, and other programs space a name's tuple.
    line_.clear();
    for (const std::string_view field : chunks(line, "\t")) line_.append(printable(field)) += ' ';
    if (vertices_.begin()->first.starts_with('(') && !has(line_, "\""))
        line_ = without_spaces_in_brackets(line_);
    std::string_view rest = line_;
    // The number of a step, as in "3. oak" or "3) oak".
    const std::vector<std::string_view> words = chunks(rest, " ");
    if (words.size() == 2 && has(".)", words[0].substr(words[0].size() - 1)) &&
        digits_value(words[0].substr(0, words[0].size() - 1)) &&
        !vertices_.contains(std::string(words[0])))
        rest.remove_prefix(words[1].data() - rest.data());
    while (!rest.empty()) {
        std::size_t length = 1;
        if (const std::optional<Token> vertex = rest[0] == ' ' ? std::nullopt : vertex_at(rest)) {
            length = tokens.emplace_back(*vertex).text.size();
        } else if (rest[0] == '#' || rest.starts_with("//") || rest == "-1 " ||
                   (rest.starts_with(" -1 ") && !vertex_at(rest.substr(1)))) {
            return;
        } else if (is_within_name(rest[0])) {
            while (!ends_at(rest, length)) ++length;
            const std::string_view word = rest.substr(0, length);
            const std::optional<int> number = whole_number(word);
            const std::string usual = number ? std::to_string(*number) : composed(word);
            const std::optional<Token> respelt = vertex_at(usual);
            tokens.push_back(
                respelt && respelt->text == usual
                    ? *respelt
                    : Token{number ? Kind::number : Kind::prose, 0, 0, number.value_or(-1)});
            tokens.back().text = word;
        } else if (is_opening(rest[0]) || is_closing(rest[0]) || rest[0] == ':' ||
                   (rest[0] == '=' && !rest.starts_with("=>"))) {
            tokens.push_back({.kind = Kind::sign, .sign = rest[0] == '=' ? ':' : rest[0]});
        }
        rest.remove_prefix(length);
    }
}

}  // namespace ktour
