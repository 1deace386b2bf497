#include "read/grid_block.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "text/text.hpp"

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

bool GridBlock::is_ended_by(Cells row, Gap gap, const std::optional<Board>& board) const {
    if (rows_.empty()) return false;
    const bool labels_below = gap != Gap::blank && row.size() > 2 && is_counting(row) &&
                              row.size() + 1 == rows_.back().size && has_label_column(rows_, true);
    if (labels_below) return false;
    const bool fills_board = board && numbers_ == board->squares() && distinct_ == numbers_ &&
                             std::ssize(rows_) == board->rows() &&
                             !is_counting(cells(rows_.front()));
    if (fills_board && !is_counting(row)) return true;
    if (gap == Gap::none) return false;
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

void GridBlock::add_rule(std::string_view line) {
    const bool only_dashes = line.find_first_not_of("- \t") == std::string_view::npos;
    if (only_dashes && dashes_.size() < max_cells)
        dashes_.emplace_back(rows_.size(), chunks(line, " \t").size());
}

void GridBlock::add_title(Tokens tokens) {
    dashes_.clear();
    title_words_ = tokens.size();
}

void GridBlock::clear() {
    dashes_.clear();
    title_words_ = 0;
    cells_.clear();
    rows_.clear();
    seen_.clear();
    numbers_ = distinct_ = largest_ = rows_since_blank_ = 0;
}

bool GridBlock::is_stray(bool after_a_title) const {
    if (numbers_ == 0) return rows_.size() < 2 || cells_.size() == rows_.size();
    return numbers_ == 1 && rows_.size() == 1 && (largest_ > 1 || after_a_title);
}

// A grid never repeats a number, whereas coordinates repeat nearly all of theirs.
std::vector<Square> GridBlock::as_pairs() const {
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

std::optional<SquareList> GridBlock::as_square_numbers(const std::optional<Board>& board) const {
    const bool is_column = cells_.size() == rows_.size();
    if (!board || board->rows() == 1 || board->cols() == 1 || numbers_ < 3 ||
        (rows_.size() > 1 && !is_column))
        return {};
    const int first = seen_.contains(0) ? 0 : 1;
    // TSPLIB ends its column with -1.
    if (largest_ - first >= board->rows() * board->cols() ||
        (is_column && numbers_ + 1 < std::ssize(cells_)))
        return {};
    SquareList list{board->rows(), board->cols(), {}, holes_of(*board), {}, {}, false, line()};
    for (const int cell : cells_) {
        if (is_step(cell))
            list.squares.push_back(
                {(cell - first) / board->cols(), (cell - first) % board->cols()});
    }
    return list;
}

const StepGrid& GridBlock::as_numbering(const std::optional<Board>& board, bool next_follows) {
    // A full stop after the last row is no cell.
    const std::size_t above = rows_[rows_.size() - std::min<std::size_t>(rows_.size(), 2)].size;
    if (cells_.back() == StepGrid::unvisited && rows_.back().size == above + 1) --rows_.back().size;
    if (distinct_ == numbers_ && largest_ <= numbers_ && !is_heading(rows_)) {
        if (!board || !fill_around_holes(rows_, *board)) lay_out(rows_, board);
        add_unvisited_rows(rows_, next_follows);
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

// Where holes are left blank, each row has just the steps of its squares.
bool GridBlock::fill_around_holes(const Rows& rows, const Board& board) {
    if (!board.has_holes() || std::ssize(rows) != board.rows()) return false;
    numbering_ = {board.rows(), board.cols(), {}, line()};
    for (int row = 0; row < board.rows(); ++row) {
        Cells rest = cells(rows[row]);
        if (!std::ranges::all_of(rest, is_step)) return false;
        for (int col = 0; col < board.cols(); ++col) {
            if (rest.empty() && !board.is_hole({row, col})) return false;
            numbering_.cells.push_back(board.is_hole({row, col}) ? StepGrid::hole : rest.front());
            rest = rest.subspan(board.is_hole({row, col}) ? 0 : 1);
        }
        if (!rest.empty()) return false;
    }
    return true;
}

// Such dashes are rules if they frame the grid, part all its rows, underline a row of headings, or
// part it from the next grid.
void GridBlock::add_unvisited_rows(const Rows& rows, bool next_follows) {
    const auto cols = static_cast<std::size_t>(numbering_.cols);
    std::vector<std::size_t> places;
    for (const auto& [place, cells] : dashes_) {
        if (cells == cols && cols > 1) places.push_back(place);
    }
    const auto above = std::ranges::count(places, 0);
    const auto below = std::ranges::count(places, rows.size());
    const auto inside = std::ssize(places) - above - below;
    const bool parts_rows = inside > 0 && inside + 1 == std::ssize(rows);
    const bool rules_above = above == 0 || (above == 1 && (below == 1 || title_words_ >= cols));
    const bool rules_below = below == 0 || (below == 1 && (above == 1 || next_follows));
    if (parts_rows || (rules_above && rules_below && inside == 0)) return;
    if ((rows.size() + places.size()) * cols > Board::max_area)
        source_.fail(line(), "the grid is too large");
    for (auto place = places.rbegin(); place != places.rend(); ++place, ++numbering_.rows)
        numbering_.cells.insert(
            numbering_.cells.begin() + static_cast<std::ptrdiff_t>(*place * cols), cols,
            StepGrid::unvisited);
}

bool is_plainly_a_numbering(const StepGrid& numbering, const std::optional<Board>& board) {
    if (board && board->rows() == numbering.rows && board->cols() == numbering.cols) return true;
    const auto area = std::ssize(numbering.cells);
    std::set<int> different;
    std::ptrdiff_t steps = 0;
    for (const int cell : numbering.cells) {
        steps += cell > 0 ? 1 : 0;
        if (cell > 0 && cell <= area) different.insert(cell);
    }
    const auto absent = std::ranges::count(numbering.cells, StepGrid::absent);
    return numbering.rows > 1 && numbering.cols > 1 && 2 * absent <= std::max(numbering.cols, 2) &&
           4 * std::ssize(different) >= 3 * steps;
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
