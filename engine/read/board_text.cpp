#include "read/board_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "ktour/problem.hpp"
#include "text/text.hpp"

namespace ktour {
namespace {

constexpr std::size_t max_file_bytes = std::size_t{16} << 20;
constexpr std::string_view separators = " \t,;|";
constexpr std::size_t not_found = std::string_view::npos;

bool only(std::string_view text, std::string_view characters) {
    return text.find_first_not_of(characters) == not_found;
}

// A lone letter is a cell, and x and o draw packed rows; other letters in company make a word.
bool is_word(std::string_view chunk, std::string_view hole) {
    const std::size_t times = chunk.find_first_of("xX");
    if (times != not_found && times > 0 && times + 1 < chunk.size() && chunk.front() != '0' &&
        chunk[times + 1] != '0' && digits_value(chunk.substr(0, times)) &&
        digits_value(chunk.substr(times + 1))) {
        return true;
    }
    if (whole_number(chunk)) return false;
    const std::size_t start = chunk.find_first_of(start_letters);
    if (chunk.size() > 2 && start != not_found && start == chunk.find_last_of(start_letters))
        return is_word(std::string(chunk).replace(start, 1, "."), hole);
    int letters = 0;
    int characters = 0;
    for (; !chunk.empty(); ++characters) {
        const bool is_hole = !hole.empty() && chunk.starts_with(hole);
        const char32_t c = take_character(chunk).value_or(0);
        if (c == 0) break;
        const auto ascii = to_lower(static_cast<char>(c));
        const bool letter =
            c < 0x80 ? is_letter(ascii) && ascii != 'x' && ascii != 'o' : is_foreign_letter(c);
        letters += letter && !is_hole;
    }
    return letters > 0 && characters > 1;
}

bool is_file_row(const std::vector<std::string_view>& pieces) {
    int col = 0;
    for (const std::string_view piece : pieces) {
        if (!std::ranges::all_of(piece, is_letter) || file_index(piece) != col) return false;
        ++col;
    }
    return pieces.size() > 1;
}

// A run of dashes alone may be a packed row, which only the rest of the file can tell.
bool is_border(std::string_view text, std::string_view hole) {
    if (text.starts_with("```") || text.starts_with("~~~") || only(text, "[]{},")) {
        return !only(text, ",");
    }
    if (text.starts_with("# ---") || text.starts_with("# ===")) return only(text, "# -=");
    if (hole == "+" || hole == "=" || !only(text, "+-=|: \t")) return false;
    const bool drawn = text.find("--") != not_found || text.find("+-") != not_found ||
                       text.find(":-") != not_found || text.find("-:") != not_found;
    return text.find("==") != not_found || (drawn && text.find_first_of("+|") != not_found);
}

// Skipping a row because of one stray word in it would silently change the board.
bool is_mostly_cells(std::string_view text, const std::vector<std::string_view>& pieces,
                     std::string_view hole) {
    int words = 0;
    int cells = 0;
    for (const std::string_view piece : pieces) {
        if (is_word(piece, hole)) {
            ++words;
            const auto letters = std::ranges::count_if(piece, [](char c) {
                return (c & 0x80) != 0 ||
                       (is_letter(c) && to_lower(c) != 'x' && to_lower(c) != 'o');
            });
            const auto drawn = std::ranges::count_if(
                piece, [](char c) { return std::string_view(".0xXoO_").find(c) != not_found; });
            if (pieces.size() == 1 && letters > 0 && drawn > letters) return true;
        } else if (!only(piece, "#*-=/%:")) {
            ++cells;
        }
    }
    const bool word_after_empty_cells =
        text.find(",,") < text.find(pieces.back()) || text.find(";;") < text.find(pieces.back());
    return cells > 2 * words || word_after_empty_cells;
}

std::string without_wrapping(std::string_view text) {
    const std::string_view core = trimmed(text);
    const std::size_t close = core.find_last_of("]}");
    if (!core.empty() && (core[0] == '[' || core[0] == '{') && close != not_found &&
        only(core.substr(close + 1), ",; ")) {
        text = core.substr(1, close - 1);
    }
    std::string out(text);
    std::erase_if(out, [](char c) { return c == '"' || c == '\''; });
    return out;
}

// "5", "5 6" or "5 x 6" over a board of that size is no short row of clues.
bool starts_with_size(const std::vector<BoardLine>& lines) {
    if (lines.size() < 2) return false;
    const std::vector<std::string_view> sides = chunks(lines[0].text, " \t,x");
    const std::vector<std::string_view> cells = chunks(lines[1].text, separators);
    if (sides.empty() || sides.size() > 2 || cells.empty()) return false;
    const bool packed =
        cells.size() == 1 && (sides.size() == 1 || lines[0].text.find(' ') != not_found);
    const auto cols = static_cast<int>(packed ? cells[0].size() : cells.size());
    const auto rows = static_cast<int>(lines.size() - 1);
    const std::pair size(digits_value(sides[0]).value_or(0),
                         digits_value(sides.back()).value_or(0));
    return cols > 2 && (size == std::pair(rows, cols) || size == std::pair(cols, rows));
}

class Collector {
public:
    Collector(LineReader& source, std::optional<std::string_view> hole)
        : source_(source), hole_(hole.value_or("#")), is_named_(hole) {}

    BoardText run() {
        std::size_t bytes = 0;
        bool has_text = false;
        while (const std::optional<std::string_view> line = source_.next()) {
            bytes += line->size() + 1;
            if (bytes > max_file_bytes || drawn_.size() > 2 * std::size_t{Board::max_area}) {
                fail(fmt::format("the file is too large: a board has at most {} squares and {} MiB",
                                 Board::max_area, max_file_bytes >> 20));
            }
            has_text = has_text || !trimmed(*line).empty();
            read_line(*line);
            drawn_.push_back({std::string(*line), source_.line()});
        }
        if (has_text && read_blanks_as_squares()) return {std::move(drawn_)};
        if (!has_text) source_.fail("the file is empty");
        if (text_.lines.empty()) {
            source_.fail(
                "no board found: draw a square as '.', a hole as '#' and a clue as a number");
        }
        if (has_empty_header_ && text_.lines.size() > 1) text_.lines.erase(text_.lines.begin());
        if (starts_with_size(text_.lines)) text_.lines.erase(text_.lines.begin());
        return std::move(text_);
    }

private:
    /// Lines of one length, of which the user has named the only symbol as the hole.
    bool read_blanks_as_squares() {
        while (drawn_.back().text.empty()) drawn_.pop_back();
        const std::size_t width = drawn_.front().text.size();
        const auto is_drawn_so = [&](const BoardLine& line) {
            return line.text.size() == width && only(line.text, " " + std::string(hole_));
        };
        if (!is_named_ || hole_ == "." || !std::ranges::all_of(drawn_, is_drawn_so)) return false;
        for (BoardLine& line : drawn_) std::ranges::replace(line.text, ' ', '.');
        return true;
    }

    void read_line(std::string_view line) {
        const std::string_view core = trimmed(line);
        if (core.empty() && (line.find('\t') == not_found)) {
            if (line.empty() && rows_in_block_ > 1) parted_ = true;
            if (line.empty()) rows_in_block_ = 0;
            return;
        }
        if (core.starts_with("//") || core.starts_with("sep=")) return;
        if (core == "#" && in_comment_) return;
        in_comment_ = false;
        if (!core.empty() && is_border(core, hole_)) {
            // Markdown cannot do without a header, so a table that has none has an empty one.
            const bool is_rule = core.find("--") != not_found;
            if (is_rule)
                has_empty_header_ =
                    ++rules_ == 1 && text_.lines.size() == 1 && only(text_.lines[0].text, "| ");
            return;
        }
        const std::string text = without_wrapping(line);
        const std::vector<std::string_view> pieces = chunks(text, separators);
        const auto word = std::ranges::find_if(
            pieces, [this](std::string_view piece) { return is_word(piece, hole_); });
        if (is_file_row(pieces)) {
            text_.has_files = true;
        } else if (word == pieces.end()) {
            add_rows(line);
        } else if (is_mostly_cells(text, pieces, hole_)) {
            fail(
                fmt::format("this looks like a row of the board, but {} is no square, hole or clue",
                            excerpt(*word)));
        } else if (text_.lines.empty() || (core[0] != '#' && core[0] != '%')) {
            title_line_ = source_.line();
            in_comment_ = core[0] == '#';
        }
    }

    // "[[0, 1], [0, 0]]" holds several rows.
    void add_rows(std::string_view line) {
        const auto closes = std::ranges::count(line, ']') + std::ranges::count(line, '}');
        const std::string_view core = trimmed(line);
        if (!core.starts_with("[[") && !core.starts_with("{{") && !core.ends_with("]]") &&
            !core.ends_with("}}") && (closes < 2 || line.find("],") == not_found)) {
            add_row(without_wrapping(line));
            return;
        }
        for (const std::string_view row : chunks(line, "[]{}")) {
            if (!only(row, ", ;")) add_row(without_wrapping(row));
        }
    }

    void add_row(std::string row) {
        if (title_line_ > 0 && !text_.lines.empty()) {
            source_.fail(title_line_, "text stands between rows: a file holds one board");
        }
        if (++rows_in_block_ > 1 && parted_) {
            source_.fail(
                text_.lines.back().number,
                "a second board seems to start here, after a blank line: a file holds one");
        }
        text_.lines.push_back({std::move(row), source_.line(), title_line_ > 0});
        title_line_ = 0;
    }

    [[noreturn]] void fail(std::string_view cause) const { source_.fail(source_.line(), cause); }

    LineReader& source_;
    std::string_view hole_;
    bool is_named_;
    std::vector<BoardLine> drawn_;
    BoardText text_;
    int rules_ = 0;
    bool has_empty_header_ = false;
    std::int64_t title_line_ = 0;  ///< of a title since the last row
    int rows_in_block_ = 0;
    bool parted_ = false;
    bool in_comment_ = false;
};

}  // namespace

BoardText read_board_text(LineReader& source, std::optional<std::string_view> hole) {
    return Collector(source, hole).run();
}

}  // namespace ktour
