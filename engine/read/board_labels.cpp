#include "read/board_labels.hpp"

#include <algorithm>
#include <cstdlib>

#include "text/text.hpp"

namespace ktour {
namespace {

using Cells = std::vector<std::string_view>;

Cells edge(const CellGrid& grid, bool left) {
    Cells column;
    for (const CellRow& row : grid.rows) {
        if (row.cells.size() < 2) return {};
        column.push_back(left ? row.cells.front() : row.cells.back());
    }
    return column;
}

}  // namespace

bool is_counting(const Cells& cells) {
    std::vector<int> values;
    for (const std::string_view cell : cells) {
        if (values.empty() && trimmed(cell).empty()) continue;
        const std::optional<int> value = digits_value(cell);
        if (!value) return false;
        values.push_back(*value);
    }
    if (values.size() < 2 || std::min(values.front(), values.back()) > 1) return false;
    const int stride = values[1] - values[0];
    const auto breaks = [stride](int a, int b) { return b - a != stride; };
    return std::abs(stride) == 1 && std::ranges::adjacent_find(values, breaks) == values.end();
}

void drop_labels(CellGrid& grid, LabelSigns signs, const LineReader& source) {
    std::vector<CellRow>& rows = grid.rows;
    const auto is_header = [&](const CellRow& row) {
        return rows.size() > 2 && is_counting(row.cells) &&
               (!signs.framed || trimmed(row.cells.front()).empty());
    };
    bool labelled = signs.has_files || signs.bar_inside;
    if (is_header(rows.front())) {
        const CellRow header = rows.front();
        rows.erase(rows.begin());
        labelled = true;
        if (!is_counting(edge(grid, true))) {
            source.fail(header.line,
                        "these numbers could be labels or clues: remove them, or put "
                        "| at both ends of every row to make them clues");
        }
    }
    if (labelled && is_header(rows.back())) rows.pop_back();
    if (!is_counting(edge(grid, true))) return;
    if (!labelled && (signs.framed || rows.size() < 3)) return;
    if (!labelled) {
        source.fail(rows.front().line,
                    "the first column could be labels or clues: remove it, or put | at both ends "
                    "of every row to make it clues");
    }
    const bool mirrored = edge(grid, true) == edge(grid, false);
    for (CellRow& row : rows) {
        row.cells.erase(row.cells.begin());
        if (mirrored) row.cells.pop_back();
    }
}

void check_outer_rows(const CellGrid& grid, const LineReader& source) {
    const auto is_number = [](std::string_view cell) {
        return cell.empty() || cell == outside_cell || whole_number(cell);
    };
    const std::size_t usual = grid.rows[grid.rows.size() / 2].cells.size();
    for (const CellRow* const row : {&grid.rows.front(), &grid.rows.back()}) {
        const auto drawn = static_cast<std::size_t>(
            std::ranges::count_if(row->cells, [](auto cell) { return !trimmed(cell).empty(); }));
        const bool has_clue = std::ranges::any_of(
            row->cells, [](auto cell) { return whole_number(cell).value_or(0) > 0; });
        if (row->cells.size() < usual && drawn <= 2 && has_clue &&
            std::ranges::all_of(row->cells, is_number)) {
            source.fail(row->line,
                        "these numbers could be clues, or a size, a start or a heading: remove the "
                        "line, or fill the row with '#'");
        }
    }
}

// Room beside the labels is no column, and a gap down the whole board may be mere spacing.
void drop_blank_margin(CellGrid& grid, const LineReader& source) {
    std::vector<bool> used;
    for (const CellRow& row : grid.rows) {
        used.resize(std::max(used.size(), row.cells.size()));
        for (std::size_t col = 0; col < row.cells.size(); ++col) {
            if (row.cells[col] != outside_cell) used[col] = true;
        }
    }
    const auto first = std::find(used.begin(), used.end(), true);
    const auto gap = std::find(first, used.end(), false);
    if (std::find(gap, used.end(), true) != used.end()) {
        source.fail(grid.rows.front().line,
                    "a gap runs down the whole board: close it up, or fill it with '#'");
    }
    for (CellRow& row : grid.rows) {
        row.cells.resize(std::min<std::size_t>(row.cells.size(), gap - used.begin()));
        row.cells.erase(row.cells.begin(),
                        row.cells.begin() + std::min(first - used.begin(), std::ssize(row.cells)));
    }
}

}  // namespace ktour
