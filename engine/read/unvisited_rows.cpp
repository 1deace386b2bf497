#include "read/unvisited_rows.hpp"

#include "read/layout.hpp"

namespace ktour {
namespace {

using Fillers = std::span<const Filler>;

bool is_blank_between_rules(Fillers fillers, std::size_t at) {
    return at > 0 && at + 1 < fillers.size() && fillers[at].kind == Filler::Kind::blank &&
           fillers[at].cells == 0 && fillers[at - 1].kind == Filler::Kind::rule &&
           fillers[at + 1].kind == Filler::Kind::rule &&
           fillers[at - 1].cells == fillers[at + 1].cells;
}

bool is_grid_next(const TourRow& row) {
    return !row.is_end() && row.count(Token::Kind::square) == 0 && !row.worded &&
           row.gap() != Gap::text;
}

/// The lines above the first row, between each two, and below the last.
std::vector<Fillers> gaps_of(TourRows& rows, std::size_t first, std::size_t height) {
    std::vector<Fillers> gaps;
    for (std::size_t row = first; row <= first + height; ++row) gaps.emplace_back(rows[row].before);
    const auto touches = [](Fillers fillers, std::size_t at, bool may_be_row) {
        return fillers[at].kind >= Filler::Kind::rule ||
               (may_be_row && is_blank_between_rules(fillers, at));
    };
    std::size_t start = gaps.front().size();
    while (start > 0 && touches(gaps.front(), start - 1, true)) --start;
    gaps.front() = gaps.front().subspan(start);
    // The last rule before another grid is that one's.
    const bool is_last = !is_grid_next(rows[first + height]);
    std::size_t end = 0;
    while (end < gaps.back().size() && touches(gaps.back(), end, is_last)) ++end;
    gaps.back() = gaps.back().first(end);
    return gaps;
}

}  // namespace

void add_unvisited_rows(StepGrid& grid, TourRows& rows, std::size_t first) {
    using enum Filler::Kind;
    const auto height = static_cast<std::size_t>(grid.rows);
    const auto cols = static_cast<std::size_t>(grid.cols);
    bool has_borders = false;
    for (std::size_t row = first; row <= first + height; ++row)
        has_borders = has_borders || std::ranges::any_of(rows[row].before, [](auto each) {
                          return each.kind >= rule;
                      });
    if (!has_borders) return;

    const std::vector<Fillers> gaps = gaps_of(rows, first, height);
    const auto inner = std::span(gaps).subspan(1, height - 1);
    const auto has_rule = [](Fillers gap) {
        return std::ranges::count(gap, rule, &Filler::kind) > 0;
    };
    const bool is_boxed = std::ranges::all_of(inner, has_rule) && has_rule(gaps.front());
    const Fillers all_above = rows[first].before;
    const std::size_t heading = all_above.size() - gaps.front().size();
    const bool has_heading = first > 0 || (heading > 0 && all_above[heading - 1].kind == text &&
                                           all_above[heading - 1].cells - cols <= 1);
    const bool next_follows = is_grid_next(rows[first + height]) &&
                              rows[first + height].gap() == Gap::rule &&
                              rows[first + height].cells.size() >= cols;

    std::vector<std::size_t> unvisited(gaps.size());
    for (const Filler::Kind kind : {dashes, empty_cells, blank}) {
        std::vector<std::size_t> lines;
        for (const Fillers gap : gaps) {
            std::size_t& count = lines.emplace_back();
            for (std::size_t at = 0; at < gap.size(); ++at) {
                const bool fits = kind == blank ? is_boxed && is_blank_between_rules(gap, at)
                                                : gap[at].cells == cols ||
                                                      (kind == empty_cells &&
                                                       (is_boxed || gap[at].cells == cols + 1));
                count += gap[at].kind == kind && fits ? 1 : 0;
            }
        }
        // So many in each gap are the grid's borders.
        const std::size_t usual =
            inner.empty() ? 0 : *std::min_element(lines.begin() + 1, lines.end() - 1);
        const bool is_frame = kind != blank && !is_boxed && lines.front() == 1 && lines.back() == 1;
        // Markdown cannot do without a header, so a table that has none has an empty one.
        const bool is_header =
            kind == dashes ? has_heading || (!gaps[0].empty() && gaps[0][0].kind == empty_cells)
                           : kind == empty_cells && gaps[0].size() > 1 && gaps[0][0].kind == kind &&
                                 !(is_boxed && height > 1);
        for (std::size_t gap = 0; gap < gaps.size(); ++gap) {
            const bool is_border =
                gap == 0 ? is_frame || is_header
                         : gap == height && (is_frame || (kind == dashes && next_follows));
            unvisited[gap] +=
                lines[gap] - std::min(lines[gap], std::max<std::size_t>(usual, is_border ? 1 : 0));
        }
    }
    for (std::size_t gap = gaps.size(); gap-- > 0;) {
        if (grid.cells.size() + unvisited[gap] * cols > Board::max_area)
            throw Objection{grid.line, "the grid is too large"};
        grid.cells.insert(grid.cells.begin() + static_cast<std::ptrdiff_t>(gap * cols),
                          unvisited[gap] * cols, StepGrid::unvisited);
        grid.rows += static_cast<int>(unvisited[gap]);
    }
}

}  // namespace ktour
