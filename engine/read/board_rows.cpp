#include "read/board_rows.hpp"

#include <set>

#include "read/layout.hpp"
#include "text/text.hpp"

namespace ktour {
namespace {

/// Letters that draw a board and so make no word: any number of the first, and one of each other.
constexpr std::string_view drawing_letters = "xXoO";
constexpr std::array<std::string_view, 2> end_letters{"SKN", "E"};

bool is_prose(std::string_view word, const NamedSymbols& named) {
    const std::vector<std::string_view> sides = chunks(word, "xX");
    const auto is_side = [](std::string_view side) { return digits_value(side) && side[0] != '0'; };
    if (sides.size() == 2 && sides[0].size() + sides[1].size() + 1 == word.size() &&
        std::ranges::all_of(sides, is_side))
        return true;
    if (!is_utf8(word) && std::ranges::none_of(word, is_letter)) {
        std::set<char> bytes(word.begin(), word.end());
        return std::erase_if(bytes, [](char c) { return (c & 0x80) != 0; }) > 2;
    }
    std::string_view after_first = word;
    if (whole_number(word) || (take_character(after_first) && after_first.empty())) return false;
    std::string rest(word);
    for (const auto& symbol : {named.hole, named.start, named.end}) {
        for (std::size_t at = 0;
             symbol && !symbol->empty() && (at = rest.find(*symbol)) != rest.npos;)
            rest.erase(at, symbol->size());
    }
    // "So" and "No" are words.
    if (word.find('o') != 1 || !only(word.substr(2), ":")) {
        for (const std::string_view letters : end_letters) {
            if (const std::size_t at = rest.find_first_of(letters); at != rest.npos)
                rest.erase(at, 1);
        }
    }
    std::erase_if(rest, [](char c) { return drawing_letters.find(c) != std::string_view::npos; });
    return has_letter(rest);
}

bool names_the_files(std::span<const Word> words) {
    int col = 0;
    for (const Word& word : words) {
        if (word.sign != 0 || word.text.empty()) continue;
        if (!std::ranges::all_of(word.text, is_letter) || file_index(word.text) != col++)
            return false;
    }
    return col > 1;
}

/// Passing over a row for the sake of one stray word in it would change the board.
bool is_mostly_cells(std::span<const Word> words, const NamedSymbols& named) {
    int prose = 0;
    int cells = 0;
    std::vector<Word> fields;
    add_cells(words, fields);
    for (const Word& word : fields) {
        if (word.sign != 0) continue;
        if (!is_prose(word.text, named)) {
            cells += word.text.empty() ? (prose == 0 ? 2 : 0) : only(word.text, "#*-=/%:") ? 0 : 1;
            continue;
        }
        ++prose;
        const auto drawn =
            std::ranges::count_if(word.text, [](char c) { return has(".0xXoO_#", {&c, 1}); });
        if (fields.size() == 1 &&
            2 * drawn >
                std::ssize(word.text) + (std::ranges::all_of(word.text, is_letter) ? 2 : 0) &&
            !only(word.text, "xXoO0123456789"))
            return true;
    }
    return cells > 2 * prose;
}

class RowCollector {
public:
    explicit RowCollector(const NamedSymbols& named) : named_(named), signs_(signs_for(named)) {}

    void add(const Line& line) {
        const std::string_view text = trimmed(line.text);
        if (text.empty() && !has(line.text, "\t")) {
            parted_ = parted_ || (line.text.empty() && rows_in_block_ > 1);
            if (line.text.empty()) rows_in_block_ = 0;
            return;
        }
        if (text.starts_with("//") || text.starts_with("sep=") || (text == "#" && in_comment_))
            return;
        in_comment_ = false;
        refuse_sheet_errors(text, line.number);
        std::vector<Word> words;
        cut_words(line.text, signs_, words);
        if (is_border(text)) {
            found_.has_header = ++borders_ == 1 && found_.rows.size() == 1;
            return;
        }
        // In "board = [[0, 0], ...", the name is a title and the rest is not.
        const auto bracket = std::ranges::find_if(words, is_opening, &Word::sign);
        const bool is_named_list = bracket != words.begin() && bracket != words.end() &&
                                   (bracket[-1].text.ends_with('=') || bracket[-1].text == "array");
        if (is_named_list) words.erase(words.begin(), bracket);
        const auto prose = std::ranges::find_if(
            words, [&](const Word& word) { return is_prose(word.text, named_); });
        if (names_the_files(words)) {
            found_.has_files = true;
        } else if (prose == words.end()) {
            add_rows(line, words);
        } else if (is_mostly_cells(words, named_)) {
            throw Objection{line.number,
                            fmt::format("this looks like a row of the board, but {} is no square, "
                                        "hole or clue",
                                        excerpt(prose->text))};
        } else if (found_.rows.empty() || (text[0] != '#' && text[0] != '%')) {
            title_ = line.number;
            in_comment_ = text[0] == '#';
        }
    }

    [[nodiscard]] DrawnRows finish() && {
        if (grouper_.is_open()) throw Objection{last_line_, "a bracket is never closed"};
        // Markdown cannot do without a header, so a table that has none has an empty one.
        if (found_.has_header && found_.rows.size() > 1 && only(found_.rows[0].line->text, "| ")) {
            found_.rows.erase(found_.rows.begin());
            found_.has_header = false;
        }
        return std::move(found_);
    }

private:
    static Signs signs_for(const NamedSymbols& named) {
        std::string signs = ",;|\t()[]{}";
        if (named.hole && named.hole->size() == 1) std::erase(signs, named.hole->front());
        return Signs(signs);
    }

    /// Under zeros, "|----|" is a packed row of holes.
    [[nodiscard]] bool is_markdown_rule(std::string_view text) const {
        const std::string_view above =
            found_.rows.empty() ? "" : trimmed(found_.rows.back().line->text);
        return (has(text, "---") || has(text, "|-")) &&
               !(above.size() == text.size() && only(above, "|-0123456789SE"));
    }

    /// Dashes alone may be cells, and so may "| -- | -- |".
    [[nodiscard]] bool is_border(std::string_view text) const {
        if (text.starts_with("# ---") || text.starts_with("# ===")) return only(text, "# -=");
        if (!is_rule(text) || named_.hole == "+" || named_.hole == "=" || only(text, "- \t"))
            return false;
        return !only(text, "-| \t") ? text.size() > 1 : is_markdown_rule(text);
    }

    void add_rows(const Line& line, std::span<const Word> words) {
        last_line_ = line.number;
        grouper_.add_line(words, [&](const Group<Word>& group) {
            if (std::ranges::any_of(group.lead, [](const Word& word) { return word.sign == 0; }))
                throw Objection{line.number, "a bracket stands within the row"};
            // ["#..", "..."] is a list of rows.
            const auto is_row = [](const Word& word) {
                return word.sign == ',' || (word.quoted && word.text.size() > 2);
            };
            if (group.bracket == 0 || !std::ranges::all_of(group.tokens, is_row))
                return add_row(line, group.tokens);
            for (const Word& word : group.tokens) {
                if (word.quoted) add_row(line, {&word, 1});
            }
        });
    }

    void add_row(const Line& line, std::span<const Word> words) {
        std::vector<DrawnRow>& rows = found_.rows;
        if (title_ && !rows.empty())
            throw Objection{*title_, "text stands between rows: a file holds one board"};
        if (++rows_in_block_ > 1 && parted_)
            throw Objection{
                rows.back().line->number,
                "a second board seems to start here, after a blank line: a file holds one"};
        const bool is_dashes = has(line.text, "--") && only(line.text, "-| \t");
        rows.push_back({&line, {words.begin(), words.end()}, title_.has_value(), is_dashes});
        title_.reset();
    }

    const NamedSymbols& named_;
    Signs signs_;
    Grouper<Word> grouper_;
    DrawnRows found_;
    LineNumber last_line_ = 0;
    /// A title since the last row.
    std::optional<LineNumber> title_;
    int borders_ = 0;
    int rows_in_block_ = 0;
    bool parted_ = false;
    bool in_comment_ = false;
};

}  // namespace

DrawnRows drawn_rows(std::span<const Line> lines, const NamedSymbols& named) {
    RowCollector collector(named);
    for (const Line& line : lines) collector.add(line);
    return std::move(collector).finish();
}

}  // namespace ktour
