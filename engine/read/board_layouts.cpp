#include "read/board_layouts.hpp"

#include <map>
#include <numeric>

#include "read/layout.hpp"
#include "text/text.hpp"

namespace ktour {
namespace {

using Cells = std::vector<std::string_view>;
using DrawnSpan = std::span<const DrawnRow>;

std::size_t characters(std::string_view text) {
    return std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
}

std::string_view first_character(std::string_view text) {
    std::string_view rest = text;
    return text.substr(0, take_character(rest) ? text.size() - rest.size() : 1);
}

bool is_one_cell(std::string_view word) {
    return first_character(word) == word || word == "-1" ||
           (whole_number(word) && (digits_value(word) || !word.ends_with("..")));
}

/// As "__" and "##" are, to line up with numbers of two digits.
bool is_wide_symbol(std::string_view word) {
    return !is_one_cell(word) && word.size() <= 4 && only(word, word.substr(0, 1));
}

Cells words_of(const DrawnRow& row) {
    Cells words;
    for (const Word& word : row.words) {
        if (word.sign == 0) words.push_back(word.text);
    }
    return words;
}

/// Where each of a row's words ends in its line, in characters. Nothing for one of another line.
std::vector<std::size_t> ends_of(const DrawnRow& row, const Cells& words) {
    std::vector<std::size_t> ends;
    const char* from = row.line->text.data();
    for (const std::string_view word : words) {
        const char* const to = word.data() + word.size();
        if (std::less()(to, from) || std::less()(&row.line->text.back() + 1, to)) return {};
        ends.push_back((ends.empty() ? 0 : ends.back()) + characters({from, to}));
        from = to;
    }
    return ends;
}

/// Whether the numbers count up from 0 or 1, or down to it, as labels do.
bool is_counting(std::span<const std::string_view> cells) {
    while (!cells.empty() && trimmed(cells.front()).empty()) cells = cells.subspan(1);
    std::vector<int> values;
    for (const std::string_view cell : cells) values.push_back(digits_value(cell).value_or(-1));
    return counts_as_labels(values);
}

/// In a drawing with gaps, such as a cross, a cell's column is where it stands on its line.
void place_by_position(const std::vector<const DrawnRow*>& drawn, CellGrid& grid) {
    std::vector<std::vector<std::size_t>> ends;
    std::size_t first = SIZE_MAX;
    std::size_t widest = 0;
    std::size_t full = 0;
    for (const DrawnRow* const row : drawn) {
        const Cells words = words_of(*row);
        if (ends.emplace_back(ends_of(*row, words)).empty()) return;
        first = std::min(first, ends.back().front());
        widest = std::max(widest, characters(std::ranges::max(words, {}, characters)));
        full = std::max(full, words.size());
    }
    std::size_t pitch = 0;
    for (const auto& row : ends) {
        for (const std::size_t end : row) pitch = std::gcd(pitch, end - first);
    }
    for (std::size_t i = 0; i < drawn.size(); ++i) {
        Cells& cells = grid.rows[i].cells;
        const bool has_gap = std::ranges::any_of(
            std::span(drawn[i]->words).subspan(1),
            [&](const Word& word) { return std::cmp_greater(word.space, widest); });
        if (pitch > widest) {
            Cells placed((ends[i].back() - first) / pitch + 1, outside_cell);
            for (std::size_t k = 0; k < cells.size(); ++k)
                placed[(ends[i][k] - first) / pitch] = cells[k];
            cells = std::move(placed);
        } else if (cells.size() < full && !is_counting(cells) &&
                   (has_gap || ends[i].front() >= first + widest)) {
            throw Objection{grid.rows[i].line,
                            "the row is short and does not line up with the "
                            "others: fill its gaps with '#'"};
        }
    }
}

/// Each word is a cell. Spaces or separators part them.
std::optional<CellGrid> as_words(DrawnSpan rows) {
    std::map<std::string_view, std::string_view> spellings;
    for (const DrawnRow& row : rows) {
        for (const std::string_view word : row.is_dashes ? Cells() : words_of(row)) {
            if (word.empty() || whole_number(word) || word == "-1") continue;
            const std::string_view known =
                spellings.try_emplace(first_character(word), word).first->second;
            if (word.size() > 1 && word[0] == '#' && digits_value(word.substr(1)).value_or(0) > 0 &&
                row.words.size() > 1)
                throw Objection{row.line->number,
                                fmt::format("clue {} is on a hole", word.substr(1))};
            if (!(is_one_cell(word) || is_wide_symbol(word)) || known != word)
                throw Objection{
                    row.line->number,
                    excerpt(word.size() > known.size() ? word : known) +
                        " is no square, hole or clue: put spaces between all cells or none"};
        }
    }
    CellGrid grid;
    std::vector<const DrawnRow*> kept;
    bool parted = false;
    std::size_t widest = 0;
    for (const DrawnRow& row : rows) {
        const Cells words = words_of(row);
        // Dashes are a border unless the other rows have such cells.
        if (row.is_dashes && (!spellings.contains("-") || spellings["-"] != words.front()) &&
            (words.size() == 1 || has(row.line->text, "|") || words.front().size() > 2))
            continue;
        std::vector<Word> cells;
        add_cells<Word>(row.words, cells);
        if (cells.empty()) continue;
        parted = parted || std::ssize(row.words) - std::ssize(words) >=
                               std::max<std::ptrdiff_t>(std::ssize(words) - 1, 1) +
                                   (has(row.line->text, "|") ? 2 : 0);
        widest = std::max(
            widest,
            cells.size() - (cells.size() == 2 && cells[0].quoted && cells[1].text.empty() ? 1 : 0));
        kept.push_back(&row);
        Cells& texts = grid.rows.emplace_back(CellRow{{}, row.line->number, row.after_title}).cells;
        for (const Word& cell : cells)
            texts.push_back(is_wide_symbol(cell.text) ? cell.text.substr(0, 1) : cell.text);
        parted = parted || texts.size() != words.size();
    }
    // Long words, one to a line or in few columns, are packed rows.
    const auto is_long = [](const CellRow& row) {
        return row.cells[0].size() > 1 && row.cells[0] != "-1";
    };
    const bool is_wide =
        std::ranges::any_of(spellings, [](auto entry) { return is_wide_symbol(entry.second); });
    const auto starts_with_zero = [&](const CellRow& row) {
        return is_long(row) && row.cells[0][0] == '0';
    };
    if (grid.rows.empty() || (is_wide && widest < 3 && !parted) ||
        (widest == 1 && (std::ranges::all_of(grid.rows, is_long) ||
                         std::ranges::any_of(grid.rows, starts_with_zero))))
        return {};
    if (!parted) place_by_position(kept, grid);
    return grid;
}

/// Each character is a cell.
std::optional<CellGrid> as_characters(DrawnSpan rows) {
    CellGrid grid{.packed = true};
    std::size_t runs = 0;
    std::size_t singles = 0;
    bool is_tabular = true;
    for (const DrawnRow& row : rows) {
        const Cells words = words_of(row);
        // Dashes may underline a title, but among zeros they are holes.
        const std::string& other = rows[&row == &rows.back() ? 0 : rows.size() - 1].line->text;
        const bool may_be_holes = has(other, "0") && other.size() == row.line->text.size();
        if (words.empty() || (row.is_dashes && row.after_title && !may_be_holes)) continue;
        const std::vector<std::size_t> ends = ends_of(row, words);
        const bool has_separators = std::ranges::count(row.words, ',', &Word::sign) +
                                        std::ranges::count(row.words, ';', &Word::sign) >
                                    0;
        if (ends.empty() || (has_separators && words.size() > 1)) return {};
        Cells& cells = grid.rows.emplace_back(CellRow{{}, row.line->number, row.after_title}).cells;
        for (std::size_t i = 0; i < words.size(); ++i) {
            const bool is_run = characters(words[i]) > 1 && words[i] != "-1" &&
                                (words.size() == 1 || !is_one_cell(words[i]));
            runs += is_run && !row.is_dashes ? 1 : 0;
            singles += !is_run && words.size() > 1 ? 1 : 0;
            is_tabular = is_tabular && words.size() > 2 && (!is_run || is_wide_symbol(words[i]));
            if (!words[i].empty() && !row.words.front().quoted)
                cells.resize(ends[i] - characters(words[i]), outside_cell);
            for (std::string_view rest = words[i]; !rest.empty();
                 rest.remove_prefix(cells.back().size()))
                cells.push_back(first_character(rest));
        }
    }
    // One slip such as ". .. ." must not turn all the spaces of a spaced board into holes.
    const bool has_short_clue =
        std::ranges::any_of(rows,
                            [](const DrawnRow& row) {
                                const Cells words = words_of(row);
                                return words.size() == 1 && words[0].size() == 1;
                            }) &&
        std::ranges::all_of(rows, [](const DrawnRow& row) {
            return std::ranges::all_of(words_of(row), [](auto word) {
                return is_one_cell(word) && (word.size() == 1 || !word.starts_with('0'));
            });
        });
    if (runs <= singles || is_tabular || has_short_clue) return {};
    return grid;
}

Cells edge_of(const CellGrid& grid, bool left) {
    Cells column;
    for (const CellRow& row : grid.rows) {
        if (row.cells.size() < 2) return {};
        column.push_back(left ? row.cells.front() : row.cells.back());
    }
    return column;
}

/// Row numbers are labels only beside a sign of that: column labels, or a bar after each.
void drop_labels(CellGrid& grid, DrawnSpan drawn, const DrawnRows& file) {
    std::vector<CellRow>& rows = grid.rows;
    const bool framed = std::ranges::all_of(
        drawn, [](auto& row) { return trimmed(row.line->text).starts_with('|'); });
    const auto is_header = [&](const CellRow& row) {
        return rows.size() > 2 && is_counting(row.cells) && (!framed || row.cells.front().empty());
    };
    const auto object = [](const CellRow& row, std::string_view what) {
        throw Objection{row.line,
                        fmt::format("{} could be labels or clues: remove them, or put | at "
                                    "both ends of every row to make them clues",
                                    what)};
    };
    if (file.has_header && framed && rows.size() > 1 && !rows[0].cells[0].empty() &&
        is_counting(rows[0].cells))
        rows.erase(rows.begin());
    const Cells& top = rows[0].cells;
    if (!framed && top.size() > 2 && digits_value(top[0]) == std::ssize(rows) - 1 &&
        digits_value(top[1]) == std::ssize(top) &&
        std::ranges::all_of(top, [](auto cell) { return digits_value(cell).has_value(); }))
        throw Objection{rows[0].line,
                        "these numbers could be clues or a size: remove the line, or put | at both "
                        "ends of every row"};
    bool labelled = file.has_files || (!framed && has(drawn[drawn.size() / 2].line->text, "|"));
    std::optional<CellRow> header;
    if (is_header(rows.front())) {
        header = rows.front();
        rows.erase(rows.begin());
        labelled = true;
    }
    if (labelled && is_header(rows.back())) rows.pop_back();
    const bool numbered = is_counting(edge_of(grid, true));
    const auto labels = [&] {
        return std::ranges::count_if(header->cells,
                                     [](auto cell) { return !trimmed(cell).empty(); });
    };
    if (header && (!numbered || labels() >= std::ssize(rows.back().cells)))
        object(*header, "these numbers");
    if (!numbered || (!labelled && (framed || rows.size() < 3))) return;
    if (!labelled) object(rows.front(), "the numbers of the first column");
    const bool mirrored = edge_of(grid, true) == edge_of(grid, false);
    for (CellRow& row : rows)
        row.cells = {row.cells.begin() + 1, row.cells.end() - (mirrored ? 1 : 0)};
}

/// Room on the left is no column, and a gap down the whole board may be mere spacing.
void drop_margin(CellGrid& grid) {
    std::vector<char> used;
    for (const CellRow& row : grid.rows) {
        used.resize(std::max(used.size(), row.cells.size()));
        for (std::size_t col = 0; col < row.cells.size(); ++col)
            used[col] = used[col] != 0 || row.cells[col] != outside_cell ? 1 : 0;
    }
    const auto first = std::ranges::find(used, 1);
    const auto gap = std::find(first, used.end(), 0);
    if (std::find(gap, used.end(), 1) != used.end())
        throw Objection{grid.rows.front().line,
                        "a gap runs down the whole board: close it up, or fill it with '#'"};
    for (CellRow& row : grid.rows) {
        row.cells.resize(std::min<std::size_t>(row.cells.size(), gap - used.begin()));
        row.cells.erase(row.cells.begin(),
                        row.cells.begin() + std::min(first - used.begin(), std::ssize(row.cells)));
    }
}

/// The numbers of "5", "5 6" or "5 x 6"; none for any other row.
std::vector<int> lone_numbers(const Cells& cells) {
    std::vector<int> numbers;
    for (const std::string_view& cell : cells) {
        if (trimmed(cell).empty() || (cell == "x" && cells.size() == 3 && &cell == &cells[1]))
            continue;
        if (!whole_number(cell)) return {};
        numbers.push_back(*whole_number(cell));
    }
    return numbers;
}

void check_outer_rows(const CellGrid& grid) {
    for (const CellRow* const row : {&grid.rows.front(), &grid.rows.back()}) {
        if (row->cells.size() < grid.rows[grid.rows.size() / 2].cells.size() &&
            std::ranges::any_of(lone_numbers(row->cells), [](int number) { return number > 0; }))
            throw Objection{row->line,
                            "these numbers could be clues, or a size, a start or a "
                            "heading: remove the line, or fill the row with '#'"};
    }
}

bool has_size(const CellGrid& grid, const std::vector<int>& sides) {
    const auto rows = static_cast<int>(grid.rows.size());
    const auto cols = static_cast<int>(std::ranges::max(grid.rows, {}, [](const CellRow& row) {
                                           return row.cells.size();
                                       }).cells.size());
    return cols > 2 && std::minmax(sides.front(), sides.back()) == std::minmax(rows, cols);
}

}  // namespace

CellGrid board_cells(const DrawnRows& drawn, const LineReader& source) {
    Readings<CellGrid> readings;
    const std::vector<int> sides = lone_numbers(words_of(drawn.rows.front()));
    for (const bool under_size : {false, true}) {
        if (under_size && (sides.empty() || sides.size() > 2 || drawn.rows.size() < 2)) break;
        const DrawnSpan rows = std::span(drawn.rows).subspan(under_size ? 1 : 0);
        for (const auto layout : {as_characters, as_words}) {
            readings.try_layout([&]() -> std::optional<Reading<CellGrid>> {
                std::optional<CellGrid> grid = layout(rows);
                if (!grid) return {};
                if (!grid->packed) drop_labels(*grid, rows, drawn);
                drop_margin(*grid);
                check_outer_rows(*grid);
                if (under_size && !has_size(*grid, sides)) return {};
                const char* const name =
                    grid->packed ? "a cell for each character" : "a cell for each word";
                return Reading<CellGrid>{std::move(*grid), name, under_size};
            });
        }
    }
    return std::move(readings)
        .choose(source, "no board found: its rows do not part into cells",
                "put spaces between all cells or none")
        .value;
}

}  // namespace ktour
