#include "read/board_cells.hpp"

#include <algorithm>
#include <numeric>

#include "read/board_labels.hpp"
#include "text/text.hpp"

namespace ktour {
namespace {

using Cells = std::vector<std::string_view>;
constexpr std::size_t nowhere = std::string_view::npos;

std::size_t characters(std::string_view text) {
    return std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
}

bool is_dashes(const BoardLine& line) {
    const std::string_view core = trimmed(line.text);
    return core.size() >= 3 && core.find_first_not_of('-') == nowhere;
}

Cells fields(std::string_view text, char separator) {
    if (separator == '|') {
        text = trimmed(text);
        if (text.starts_with('|')) text.remove_prefix(1);
        if (text.ends_with('|')) text.remove_suffix(1);
    }
    Cells cells;
    for (std::size_t end = 0; end != nowhere; text.remove_prefix(end == nowhere ? 0 : end + 1)) {
        end = text.find(separator);
        cells.push_back(trimmed(text.substr(0, end)));
    }
    return cells;
}

// A bar or a tab may only frame or indent the rows, and then several cells lie between two.
std::optional<char> find_separator(const BoardText& text) {
    for (const char separator : {',', ';', '|', '\t'}) {
        bool used = false;
        bool crowded = false;
        for (const BoardLine& line : text.lines) {
            if (line.text.find(separator) == nowhere) continue;
            used = true;
            crowded = crowded || std::ranges::any_of(fields(line.text, separator), [](auto cell) {
                          return cell.find(' ') != nowhere ||
                                 (characters(cell) > 2 && !whole_number(cell));
                      });
        }
        if (used && (!crowded || separator == ',' || separator == ';')) return separator;
    }
    return std::nullopt;
}

// Whether a chunk between spaces is a run of one-character cells.
bool is_run(std::string_view chunk, bool among_others) {
    if (characters(chunk) == 1 || chunk == "-1") return false;
    if (!digits_value(chunk)) return !whole_number(chunk) || chunk.find('.') == chunk.size() - 1;
    return !among_others && chunk.front() == '0';
}

bool is_packed(const BoardText& text) {
    bool one_chunk_a_line = true;
    bool has_short_chunk = false;
    for (const BoardLine& line : text.lines) {
        if (is_dashes(line)) continue;
        const Cells pieces = chunks(line.text, " ");
        one_chunk_a_line = one_chunk_a_line && pieces.size() <= 1;
        // ".." and "##" are single cells where they line up with two-digit clues.
        const bool wide_cells = pieces.size() > 2 && std::ranges::all_of(pieces, [](auto piece) {
                                    return piece.size() == 2 || digits_value(piece);
                                });
        for (const std::string_view piece : pieces) {
            has_short_chunk = has_short_chunk || characters(piece) == 1;
            const bool doubled = wide_cells && piece.front() == piece.back();
            if (!doubled && is_run(piece, pieces.size() > 1)) return true;
        }
    }
    return one_chunk_a_line && !has_short_chunk;
}

std::size_t indent(const BoardLine& line) { return line.text.find_first_not_of(' '); }

// One slip such as ". .. ." must not turn all the spaces of a spaced board into holes.
void check_not_spaced(const BoardText& text, const LineReader& source) {
    std::size_t single = 0;
    std::size_t runs = 0;
    std::optional<std::pair<std::int64_t, std::string_view>> first_run;
    for (const BoardLine& line : text.lines) {
        const Cells pieces = chunks(line.text, " ");
        for (const std::string_view piece : pieces) {
            if (!is_run(piece, false)) {
                single += pieces.size() > 1;
            } else if (++runs == 1) {
                first_run = {line.number, piece};
            }
        }
    }
    if (first_run && single >= runs) {
        source.fail(first_run->first,
                    excerpt(first_run->second) +
                        " is no square, hole or clue: put spaces between all cells or none");
    }
}

Cells packed_cells(std::string_view text) {
    text = text.substr(0, text.find_last_not_of(' ') + 1);
    Cells cells;
    while (!text.empty()) {
        const std::string_view before = text;
        if (!take_character(text)) text.remove_prefix(1);
        cells.push_back(before.substr(0, before.size() - text.size()));
    }
    return cells;
}

/// Where each cell of a line ends, in characters.
std::vector<std::size_t> cell_ends(const BoardLine& line, const Cells& cells) {
    std::vector<std::size_t> ends;
    const char* from = line.text.data();
    for (const std::string_view cell : cells) {
        const char* const to = &cell.front() + cell.size();
        ends.push_back((ends.empty() ? 0 : ends.back()) + characters({from, to}));
        from = to;
    }
    return ends;
}

// In a drawing with gaps, such as a cross, a cell's column is where it stands on the line.
void place_by_position(const BoardText& text, CellGrid& grid, LabelSigns signs,
                       const LineReader& source) {
    std::vector<std::vector<std::size_t>> ends;
    std::size_t first = nowhere;
    std::size_t widest = 0;
    for (std::size_t i = 0; i < grid.rows.size(); ++i) {
        ends.push_back(cell_ends(text.lines[i], grid.rows[i].cells));
        first = std::min(first, ends.back().front());
        for (const auto cell : grid.rows[i].cells) widest = std::max(widest, characters(cell));
    }
    std::size_t pitch = 0;
    for (const auto& row : ends) {
        for (const std::size_t end : row) pitch = std::gcd(pitch, end - first);
    }
    const std::size_t full =
        std::ranges::max(ends, {}, [](auto& row) { return row.size(); }).size();
    for (std::size_t i = 0; i < grid.rows.size(); ++i) {
        CellRow& row = grid.rows[i];
        const bool is_labels =
            signs.bar_inside && (i == 0 || i + 1 == grid.rows.size()) && is_counting(row.cells);
        if (pitch > widest) {
            Cells placed((ends[i].back() - first) / pitch + 1, outside_cell);
            for (std::size_t k = 0; k < row.cells.size(); ++k) {
                placed[(ends[i][k] - first) / pitch] = row.cells[k];
            }
            row.cells = std::move(placed);
        } else if (row.cells.size() < full && !is_labels &&
                   (indent(text.lines[i]) > first + widest - 2 ||
                    trimmed(text.lines[i].text).find(std::string(widest + 1, ' ')) != nowhere)) {
            source.fail(row.line,
                        "the row is short and does not line up with the others: "
                        "fill its gaps with '#'");
        }
    }
}

void cut_undelimited(BoardText& text, CellGrid& grid, LabelSigns signs, const LineReader& source) {
    for (BoardLine& line : text.lines) {
        std::ranges::replace_if(line.text, [](char c) { return c == '|' || c == '\t'; }, ' ');
    }
    std::erase_if(text.lines, [](const BoardLine& line) { return indent(line) == nowhere; });
    grid.packed = is_packed(text);
    std::erase_if(text.lines, [&](const BoardLine& line) {
        return is_dashes(line) && (!grid.packed || line.after_title);
    });
    std::size_t margin = nowhere;
    for (const BoardLine& line : text.lines) margin = std::min(margin, indent(line));
    for (const BoardLine& line : text.lines) {
        const std::string_view drawn = std::string_view(line.text).substr(margin);
        grid.rows.push_back({grid.packed ? packed_cells(drawn) : chunks(drawn, " "), line.number,
                             line.after_title});
    }
    if (grid.packed) check_not_spaced(text, source);
    if (!grid.packed && !grid.rows.empty()) place_by_position(text, grid, signs, source);
}

}  // namespace

CellGrid board_cells(BoardText& text, const LineReader& source) {
    const auto bar_at = [](const BoardLine& line) { return trimmed(line.text).find('|'); };
    LabelSigns signs{text.has_files};
    signs.framed = std::ranges::all_of(text.lines, [&](auto& line) { return bar_at(line) == 0; });
    signs.bar_inside = !signs.framed && bar_at(text.lines[text.lines.size() / 2]) != nowhere;

    CellGrid grid;
    if (const std::optional<char> separator = find_separator(text)) {
        for (const BoardLine& line : text.lines) {
            // Tabs on a line of their own are only white space, unless tabs part the cells.
            if (is_dashes(line) || (*separator != '\t' && trimmed(line.text).empty())) continue;
            grid.rows.push_back({fields(line.text, *separator), line.number, line.after_title});
        }
    } else {
        cut_undelimited(text, grid, signs, source);
    }
    if (grid.rows.empty()) source.fail("no board found: the file holds only borders");
    if (!grid.packed) drop_labels(grid, signs, source);
    drop_blank_margin(grid, source);
    check_outer_rows(grid, source);
    return grid;
}

}  // namespace ktour
