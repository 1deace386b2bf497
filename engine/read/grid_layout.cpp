// A tour as a grid of step numbers, perhaps with labels, borders, or another grid beside it.
#include <climits>

#include "read/layout.hpp"
#include "read/tour_layouts.hpp"
#include "read/unvisited_rows.hpp"
#include "text/text.hpp"

namespace ktour {
namespace {

/// Labels and spare separators come on top of the squares.
constexpr std::size_t most_cells = 3 * std::size_t{Board::max_area};

struct GridRow {
    std::span<const Token> cells;
    /// The empty cells after those.
    std::size_t padding;
    /// Its place among the file's rows.
    std::size_t place;
};
using GridRows = std::vector<GridRow>;

int value_of(const Token& cell) {
    using enum Token::Kind;
    return cell.kind == number  ? cell.number
           : cell.kind == hole  ? StepGrid::hole
           : cell.kind == empty ? StepGrid::empty
           : cell.kind == cross ? StepGrid::crossed
                                : StepGrid::unvisited;
}

GridRow grid_row(const TourRow& row, std::size_t place) {
    std::size_t size = row.cells.size();
    while (size > 0 && row.cells[size - 1].kind == Token::Kind::empty) --size;
    return {std::span(row.cells).first(size), row.cells.size() - size, place};
}

/// The numbers of some rows.
class Tally {
public:
    explicit Tally(SeenSet& seen) : seen_(seen) { seen.clear(); }

    void add(std::span<const Token> cells) {
        for (const Token& cell : cells) {
            has_marks = has_marks || cell.kind == Token::Kind::mark;
            if (cell.number < 0) continue;
            ++numbers;
            zeros += cell.number == 0 ? 1 : 0;
            distinct += seen_.insert(cell.number) ? 1 : 0;
            largest = std::max(largest, cell.number);
        }
    }
    [[nodiscard]] int repeats_in(std::span<const Token> cells) const {
        return static_cast<int>(std::ranges::count_if(cells, [&](const Token& cell) {
            return cell.number > 0 && seen_.contains(cell.number);
        }));
    }
    /// Whether each step is there once, from 0 or 1.
    [[nodiscard]] bool is_sound() const {
        return numbers > 0 && distinct == numbers && largest == numbers - zeros;
    }

    int numbers = 0;
    int zeros = 0;
    int distinct = 0;
    int largest = 0;
    bool has_marks = false;

private:
    SeenSet& seen_;
};

bool is_sound(const GridRows& rows, SeenSet& seen) {
    Tally tally(seen);
    for (const GridRow& row : rows) tally.add(row.cells);
    return tally.is_sound();
}

bool is_counting(std::span<const Token> cells) {
    while (!cells.empty() && cells.front().number < 0) cells = cells.subspan(1);
    std::vector<int> numbers(cells.size());
    std::ranges::transform(cells, numbers.begin(), &Token::number);
    return counts_as_labels(numbers);
}

/// Whether `next` belongs to something else than the rows so far, the last so many of which have
/// no blank line between them.
bool ends_grid(TourRows& all, const GridRows& rows, const Tally& tally, std::size_t together,
               const GridRow& next) {
    const TourRow& row = all[next.place];
    const Gap gap = row.gap();
    const GridRow& last = rows.back();
    if (gap == Gap::text || row.worded || (row.bracket == '(') != (all[0].bracket == '('))
        return true;
    const auto numbers = static_cast<int>(row.values());
    const int repeats = tally.repeats_in(next.cells);
    const bool same_width =
        next.cells.size() == last.cells.size() || row.cells.size() == all[last.place].cells.size();
    if (gap == Gap::blank) {
        if (rows.size() == 1 && is_counting(last.cells) && numbers == tally.numbers + 1)
            return false;
        if (together > 1 && (tally.is_sound() || tally.has_marks || repeats > 0)) return true;
        return !same_width ||
               (numbers == 0 ? tally.is_sound() && next.cells.size() == 1 : 2 * repeats > numbers);
    }
    if (!tally.is_sound() || (rows.size() == 1 && gap == Gap::none) ||
        (rows.size() == 1 && is_counting(last.cells)))
        return false;
    // Below a whole grid comes the next one, its labels, or a lone figure such as a total.
    const bool has_zero = std::ranges::count(next.cells, 0, &Token::number) == 1;
    if (repeats > 0 && repeats + (has_zero ? 1 : 0) == numbers)
        return !same_width || gap == Gap::rule || is_counting(next.cells) ||
               !all[next.place + 1].is_end();
    const bool is_short = next.cells.size() <= 2 && std::cmp_equal(numbers, next.cells.size()) &&
                          last.cells.size() > 2;
    if (is_short && std::ranges::count(next.cells, 0, &Token::number) == 2) return true;
    return is_short && numbers == 1 && next.cells[0].number != tally.largest + 1;
}

GridRows gather_rows(TourSource& source) {
    TourRows& all = source.rows;
    GridRows rows;
    Tally tally(source.seen);
    std::size_t cells = 0;
    for (std::size_t together = 0; !all[rows.size()].is_end() && !all[rows.size()].record;
         ++together) {
        const TourRow& row = all[rows.size()];
        const GridRow next = grid_row(row, rows.size());
        if (!rows.empty() && row.has_stray_word && row.gap() == Gap::none && row.values() > 1 &&
            row.values() < rows.back().cells.size() &&
            (row.values() + 1 == rows.back().cells.size() || !tally.is_sound()))
            throw Objection{
                row.line, fmt::format("this looks like part of a tour, but {} is no step or square",
                                      excerpt(row.first_word))};
        if (row.count(Token::Kind::square) > 0 ||
            (!rows.empty() && ends_grid(all, rows, tally, together, next)))
            break;
        // Whatever repeats its numbers as often as this is no grid, and may have no end.
        if (tally.numbers - tally.zeros > 8 * tally.distinct + 64) return {};
        cells += row.cells.size();
        if (cells > most_cells)
            throw Objection{
                row.line,
                fmt::format("the grid is too large: the limit is {} squares, and a blank line "
                            "must come between tours",
                            Board::max_area)};
        if (row.gap() == Gap::blank) together = 0;
        rows.push_back(next);
        tally.add(next.cells);
    }
    // A full stop after the last row is no cell.
    if (rows.size() > 1 && rows.back().cells.size() == rows[rows.size() - 2].cells.size() + 1 &&
        rows.back().cells.back().kind == Token::Kind::mark)
        rows.back().cells = rows.back().cells.first(rows.back().cells.size() - 1);
    return rows;
}

/// A wazir's steps can look like labels, so no more is taken off than makes the numbers sound.
GridRows without_labels(const GridRows& labelled, SeenSet& seen) {
    enum Side : unsigned { top = 1, bottom = 2, left = 4, right = 8, all_sides = 15 };
    for (unsigned sides = 0;; ++sides) {
        GridRows rows = labelled;
        if ((sides & top) != 0 && rows.size() > 2 && is_counting(rows.front().cells))
            rows.erase(rows.begin());
        if ((sides & bottom) != 0 && rows.size() > 2 && is_counting(rows.back().cells))
            rows.pop_back();
        for (const Side side : {left, right}) {
            std::vector<int> column;
            for (const GridRow& row : (sides & side) != 0 ? std::span(rows) : std::span<GridRow>())
                column.push_back(
                    row.cells.size() < 2
                        ? -1
                        : (side == left ? row.cells.front() : row.cells.back()).number);
            for (GridRow& row : counts_as_labels(column) ? std::span(rows) : std::span<GridRow>())
                row = {row.cells.subspan(side == left ? 1 : 0, row.cells.size() - 1),
                       side == left ? row.padding : 0, row.place};
        }
        if (sides == all_sides || is_sound(rows, seen)) return rows;
    }
}

/// Grids of one width that wide gaps part, if one of them is sound.
std::vector<GridRows> side_by_side(const GridRows& rows, SeenSet& seen) {
    const std::size_t width = rows[0].cells.size();
    std::vector<int> gaps(width, INT_MAX);
    for (const GridRow& row : rows) {
        if (row.cells.size() != width || width < 4 || rows.size() < 2) return {};
        for (std::size_t col = 1; col < width; ++col)
            gaps[col] = std::min(gaps[col], row.cells[col].kind == Token::Kind::empty
                                                ? INT_MAX
                                                : row.cells[col].space);
    }
    const int usual = std::ranges::min(gaps);
    std::vector<GridRows> grids;
    for (std::size_t first = 0, end = 1; first < width; first = end++) {
        while (end < width && (gaps[end] - 2 < usual || gaps[end] == INT_MAX)) ++end;
        for (GridRow& row : grids.emplace_back(rows))
            row = {row.cells.subspan(first, end - first), 0, row.place};
        if (end - first + 1 < grids[0][0].cells.size() || end - first > grids[0][0].cells.size())
            return {};
    }
    if (grids.size() < 2 ||
        std::ranges::none_of(grids, [&](auto& grid) { return is_sound(grid, seen); }))
        return {};
    return grids;
}

/// Where a given board's holes are left blank, each row has just the steps of its squares.
std::optional<StepGrid> around_holes(const GridRows& rows, const Board& board) {
    if (!board.has_holes() || std::ssize(rows) != board.rows()) return {};
    StepGrid grid{board.rows(), board.cols()};
    for (int row = 0; row < board.rows(); ++row) {
        std::span<const Token> rest = rows[row].cells;
        for (int col = 0; col < board.cols(); ++col) {
            const bool is_hole = board.is_hole({row, col});
            if (!is_hole && (rest.empty() || rest[0].number < 0)) return {};
            grid.cells.push_back(is_hole ? StepGrid::hole : rest[0].number);
            rest = rest.subspan(is_hole ? 0 : 1);
        }
        if (std::ranges::any_of(rest, &Token::is_value)) return {};
    }
    return grid;
}

StepGrid laid_out(const GridRows& rows, const std::optional<Board>& board, LineNumber line) {
    std::size_t width =
        std::ranges::max(rows, {}, [](auto& row) { return row.cells.size(); }).cells.size();
    const std::size_t given = board ? board->cols() : 0;
    // The board's last columns may be all holes, left empty.
    if (width < given && rows[0].cells.size() + rows[0].padding >= given) width = given;
    if (width * rows.size() > Board::max_area)
        throw Objection{line, fmt::format("a {}x{} grid is too large: the limit is {} squares",
                                          rows.size(), width, Board::max_area)};
    // A table may start in column B, or have two tabs between its cells.
    std::vector<char> used(width, width == given ? 1 : 0);
    for (const GridRow& row : rows) {
        for (std::size_t col = 0; col < row.cells.size(); ++col)
            used[col] = used[col] != 0 || row.cells[col].kind != Token::Kind::empty ? 1 : 0;
    }
    StepGrid grid{static_cast<int>(rows.size()), static_cast<int>(std::ranges::count(used, 1))};
    grid.cells.reserve(width * rows.size());
    for (const GridRow& row : rows) {
        const int beyond =
            row.cells.size() + row.padding >= width ? StepGrid::empty : StepGrid::absent;
        for (std::size_t col = 0; col < width; ++col) {
            if (used[col] != 0)
                grid.cells.push_back(col < row.cells.size() ? value_of(row.cells[col]) : beyond);
        }
    }
    return grid;
}

bool is_plainly_a_numbering(const StepGrid& grid, const std::optional<Board>& board,
                            SeenSet& seen) {
    if (board && board->rows() == grid.rows && board->cols() == grid.cols) return true;
    std::ptrdiff_t steps = 0;
    std::ptrdiff_t different = 0;
    seen.clear();
    for (const int cell : grid.cells) {
        steps += cell > 0 ? 1 : 0;
        different += cell > 0 && cell <= std::ssize(grid.cells) && seen.insert(cell) ? 1 : 0;
    }
    const auto absent = std::ranges::count(grid.cells, StepGrid::absent);
    return grid.rows > 1 && grid.cols > 1 && absent < std::max(grid.cols, 2) &&
           4 * different >= 3 * steps;
}

}  // namespace

std::optional<Attempt> as_grid(TourSource& source) {
    const std::optional<Board>& board = source.board;
    const TourRow& first = source.rows[0];
    if ((board && !is_rectangle(*board)) ||
        (first.worded && first.cells.size() < 3 && first.bracket == 0))
        return {};
    const GridRows gathered = gather_rows(source);
    if (gathered.empty()) return {};
    std::vector<GridRows> parts{without_labels(gathered, source.seen)};
    const bool sound = is_sound(parts[0], source.seen);
    const auto has_marks = [&](const GridRow& row) {
        return source.rows[row.place].count(Token::Kind::mark) > 0;
    };
    if (!sound || std::ranges::any_of(gathered, has_marks)) {
        if (std::vector<GridRows> several = side_by_side(gathered, source.seen); !several.empty())
            parts = std::move(several);
    }
    Attempt attempt{.rows = gathered.size()};
    for (const GridRows& rows : parts) {
        const LineNumber line = source.rows[rows[0].place].line;
        const std::optional<StepGrid> filled = board ? around_holes(rows, *board) : std::nullopt;
        StepGrid& grid = attempt.grids.emplace_back(filled ? *filled : laid_out(rows, board, line));
        grid.line = line;
        if (grid.cols == 0) return {};
        add_unvisited_rows(grid, source.rows, rows[0].place);
    }
    const bool is_certain =
        parts.size() > 1 || (sound && gathered.size() > 1 && first.values() > 1);
    if (is_certain || is_plainly_a_numbering(attempt.grids[0], board, source.seen))
        attempt.standing = is_certain ? Attempt::Standing::certain : Attempt::Standing::plain;
    return attempt;
}

std::optional<Attempt> as_record(TourSource& source) {
    const TourRow& row = source.rows[0];
    if (!row.record) return {};
    StepGrid grid{row.record->rows, row.record->cols, {}, row.line};
    for (const Token& cell : std::span(row.cells).subspan(1))
        grid.cells.push_back(cell.kind == Token::Kind::empty ? StepGrid::hole : value_of(cell));
    const std::size_t area = static_cast<std::size_t>(grid.rows) * grid.cols;
    while (grid.cells.size() > area && grid.cells.back() == StepGrid::hole) grid.cells.pop_back();
    if (grid.cells.size() != area)
        throw Objection{row.line, fmt::format("the row has {} squares, but the header names {}",
                                              grid.cells.size(), area)};
    return Attempt{{}, {std::move(grid)}, 1, Attempt::Standing::certain};
}

}  // namespace ktour
