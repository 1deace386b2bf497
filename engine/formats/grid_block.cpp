#include "formats/grid_block.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

namespace ktour {
namespace {

// Labels and spare separators come on top of the squares.
constexpr std::size_t max_cells = 3 * std::size_t{Board::max_area};

// The sides of a grid on which labels may stand.
constexpr unsigned top_side = 1;
constexpr unsigned bottom_side = 2;
constexpr unsigned left_side = 4;
constexpr unsigned right_side = 8;
constexpr unsigned all_sides = 15;

constexpr bool is_step(int cell) { return cell >= 0; }

std::size_t filled_size(GridBlock::Cells row) {
    std::size_t size = row.size();
    while (size > 0 && row[size - 1] == StepGrid::empty) --size;
    return size;
}

/// Whether the numbers count up from 0 or 1, or down to it, as labels do.
bool is_counting(GridBlock::Cells values) {
    while (!values.empty() && !is_step(values.front())) values = values.subspan(1);
    if (values.size() < 2 || !std::ranges::all_of(values, is_step)) return false;
    const int stride = values[1] - values[0];
    if (std::abs(stride) != 1 || std::min(values.front(), values.back()) > 1) return false;
    return std::ranges::adjacent_find(values, [stride](int a, int b) { return b - a != stride; }) ==
           values.end();
}

}  // namespace

bool GridBlock::is_ended_by(Cells row, Gap gap) const {
    if (gap == Gap::none || rows_.empty()) return false;
    const bool whole = largest_ <= numbers_;
    if (gap == Gap::rule && (!whole || rows_.size() < 2)) return false;
    if (gap == Gap::blank && whole && rows_since_blank_ > 1) return true;
    int numbers = 0;
    int repeats = 0;
    for (const int cell : row) {
        numbers += is_step(cell);
        repeats += is_step(cell) && seen_.contains(cell);
    }
    if (gap == Gap::rule) return numbers > 0 && repeats == numbers;
    const Row& last = rows_.back();
    const bool under_labels =
        rows_.size() == 1 && is_counting(cells(last)) && numbers == numbers_ + 1;
    if (under_labels) return false;
    const bool same_width = filled_size(row) == last.size || row.size() == last.size + last.padding;
    return !same_width || (numbers == 0 ? whole : 2 * repeats > numbers);
}

void GridBlock::add(Cells row, Gap gap) {
    const std::size_t size = filled_size(row);
    if (size == 0) return;
    if (cells_.size() + size > max_cells) {
        source_.fail(source_.line(),
                     fmt::format("the grid is too large: the limit is {} squares, and a blank line "
                                 "must come between tours",
                                 Board::max_area));
    }
    rows_.push_back({cells_.size(), size, row.size() - size, source_.line()});
    rows_since_blank_ = gap == Gap::blank ? 1 : rows_since_blank_ + 1;
    for (const int cell : row.first(size)) {
        cells_.push_back(cell);
        if (!is_step(cell)) continue;
        ++numbers_;
        distinct_ += seen_.insert(cell);
        largest_ = std::max(largest_, cell);
    }
}

void GridBlock::clear() {
    cells_.clear();
    rows_.clear();
    seen_.clear();
    numbers_ = distinct_ = largest_ = rows_since_blank_ = 0;
}

bool GridBlock::is_stray() const {
    if (numbers_ == 0) return rows_.size() < 2 || cells_.size() == rows_.size();
    return numbers_ == 1 && rows_.size() == 1 && largest_ > 1;
}

// A grid never repeats a number, whereas coordinates repeat nearly all of theirs.
std::vector<Square> GridBlock::pairs() const {
    const std::size_t width = rows_.front().size;
    if (width < 2 || width > 3 || rows_.size() < 3 || std::ssize(cells_) != numbers_) return {};
    if (!std::ranges::all_of(rows_, [width](const Row& row) { return row.size == width; }))
        return {};
    if (distinct_ == numbers_ || (width == 3 && !has_label_column(rows_, true))) return {};
    std::vector<Square> squares;
    int largest = 0;
    for (const Row& row : rows_) {
        const Cells pair = cells(row).last(2);
        squares.push_back({pair[0], pair[1]});
        largest = std::max({largest, pair[0], pair[1]});
    }
    if (largest > std::ssize(rows_)) squares.clear();
    return squares;
}

const StepGrid& GridBlock::numbering(const std::optional<Board>& board) {
    if (distinct_ == numbers_ && largest_ <= numbers_ && !is_heading(rows_)) {
        lay_out(rows_, board);
        return numbering_;
    }
    // A wazir's steps can look like labels, so strip no more than makes a sound numbering.
    for (unsigned sides = 0; sides <= all_sides; ++sides) {
        const Rows rows = without_labels(sides);
        if (sides == all_sides || (is_numbered_once(rows) && !is_heading(rows))) {
            lay_out(rows, board);
            break;
        }
    }
    return numbering_;
}

bool GridBlock::is_numbered_once(const Rows& rows) {
    scratch_.clear();
    int numbers = 0;
    int largest = 0;
    for (const Row& row : rows) {
        for (const int cell : cells(row)) {
            if (!is_step(cell)) continue;
            if (!scratch_.insert(cell)) return false;
            ++numbers;
            largest = std::max(largest, cell);
        }
    }
    return largest <= numbers;
}

// Whether the first row is the size of the grid below it, or a heading such as "3." or "# 3".
bool GridBlock::is_heading(const Rows& rows) const {
    if (rows.size() < 3 || rows[0].size > 2 || rows[1].size <= 2) return false;
    const Cells first = cells(rows[0]);
    if (first.size() == 1 || first.front() == StepGrid::hole) return true;
    const auto height = std::ssize(rows) - 1;
    const auto width = static_cast<std::ptrdiff_t>(rows[1].size);
    return (first.front() == height && first.back() == width) ||
           (first.front() == width && first.back() == height);
}

bool GridBlock::has_label_column(const Rows& rows, bool left) const {
    std::vector<int> column;
    for (const Row& row : rows) {
        if (row.size < 2) return false;
        column.push_back(left ? cells(row).front() : cells(row).back());
    }
    return is_step(column.front()) && is_counting(column);
}

GridBlock::Rows GridBlock::without_labels(unsigned sides) const {
    Rows rows = rows_;
    const bool titled = is_heading(rows) || (rows.size() > 2 && is_counting(cells(rows.front())));
    if ((sides & top_side) != 0 && titled) rows.erase(rows.begin());
    if ((sides & bottom_side) != 0 && rows.size() > 2 && is_counting(cells(rows.back()))) {
        rows.pop_back();
    }
    if ((sides & left_side) != 0 && has_label_column(rows, true)) {
        for (Row& row : rows) row = {row.begin + 1, row.size - 1, row.padding, row.line};
    }
    if ((sides & right_side) != 0 && has_label_column(rows, false)) {
        for (Row& row : rows) row = {row.begin, row.size - 1, 0, row.line};
    }
    return rows;
}

void GridBlock::lay_out(const Rows& rows, const std::optional<Board>& board) {
    std::size_t width = std::ranges::max(rows, {}, &Row::size).size;
    const std::size_t given_width = board ? board->cols() : 0;
    // The board's last columns may be all holes, left empty.
    if (width < given_width && rows[0].size + rows[0].padding >= given_width) width = given_width;
    if (width * rows.size() > Board::max_area) {
        source_.fail(line(), fmt::format("a {}x{} grid is too large: the limit is {} squares",
                                         rows.size(), width, Board::max_area));
    }
    numbering_.rows = static_cast<int>(rows.size());
    numbering_.cols = static_cast<int>(width);
    numbering_.line = rows.front().line;
    std::vector<int>& grid = numbering_.cells;
    grid.clear();
    for (const Row& row : rows) {
        const Cells filled = cells(row);
        grid.insert(grid.end(), filled.begin(), filled.end());
        const bool padded = row.size + row.padding >= width;
        grid.insert(grid.end(), width - row.size, padded ? StepGrid::empty : StepGrid::absent);
    }
    if (width != given_width && std::ranges::count(grid, StepGrid::empty) >= numbering_.rows) {
        drop_empty_columns();
    }
}

// A table that starts in column B, or whose cells are parted by two tabs.
void GridBlock::drop_empty_columns() {
    std::vector<int>& grid = numbering_.cells;
    const std::size_t width = numbering_.cols;
    std::vector<bool> used(width);
    for (std::size_t i = 0; i < grid.size(); ++i) {
        if (grid[i] != StepGrid::empty) used[i % width] = true;
    }
    std::size_t kept = 0;
    for (std::size_t i = 0; i < grid.size(); ++i) {
        if (used[i % width]) grid[kept++] = grid[i];
    }
    grid.resize(kept);
    numbering_.cols = static_cast<int>(kept) / numbering_.rows;
}

}  // namespace ktour
