// A vertex's name recurs, or looks like the other names. A title has words that do neither.
#include "read/graph_titles.hpp"

#include <set>
#include <unordered_map>

#include "read/graph_layouts.hpp"
#include "text/text.hpp"

namespace ktour {
namespace {

/// What names such as 7, v7 or (0,7) have in common with their fellows.
std::string pattern_of(std::string_view name) {
    if (whole_number(name)) return "0";
    std::string pattern;
    for (const char c : name) {
        if (!is_digit(c) || !pattern.ends_with('0')) pattern += is_digit(c) ? '0' : c;
    }
    return pattern;
}

std::size_t filled(const GraphRow& row) {
    return row.cells.size() - std::ranges::count(row.cells, "");
}

std::set<std::string_view> different_cells(const GraphRow& row) {
    return {row.cells.begin(), row.cells.end()};
}

class TitleFinder {
public:
    explicit TitleFinder(GraphRows rows) : rows_(rows), usual_(rows[rows.size() / 2]) {
        for (const GraphRow& row : rows) {
            for (const std::string_view cell : different_cells(row)) ++rows_with_[cell];
        }
        // The middle of a file is graph, whatever lies around it.
        for (const GraphRow& row : rows.subspan(rows.size() / 2, (rows.size() + 2) / 4)) {
            for (std::size_t i = 0; i < std::min<std::size_t>(row.cells.size(), 2); ++i)
                patterns_.insert(pattern_of(row.cells[i]));
        }
        patterns_.erase("");
        if (!has_series()) return;
        for (std::size_t titles = std::min(most_titles, rows.size() - 1); titles > 1; --titles)
            forgive_shared_words(rows.first(titles));
    }

    [[nodiscard]] bool has_shape_of_edge(const GraphRow& row) const {
        return filled(row) > 1 && row.cells.size() == usual_.cells.size() &&
               row.keyed == usual_.keyed;
    }

    /// Whether it has a row number or a weight just where the edges have theirs, as no header has.
    [[nodiscard]] bool has_numbers_of_edge(const GraphRow& row) const {
        const auto is_number = [](const std::string& cell) {
            return !cell.empty() && only(cell, "0123456789.");
        };
        return has_shape_of_edge(row) && std::ranges::any_of(row.cells, is_number) &&
               std::ranges::equal(row.cells, usual_.cells, {}, is_number, is_number);
    }

    /// How many of its cells are in other rows too.
    [[nodiscard]] std::size_t recurring(const GraphRow& row) const {
        return std::ranges::count_if(row.cells, [&](const std::string& cell) {
            return !cell.empty() && rows_with_.at(cell) > 1 && !is_heading_word(cell);
        });
    }

    [[nodiscard]] bool all_recur_after(std::size_t row) const {
        GraphRows rest = rows_.subspan(row + 1);
        if (rest.size() > 2 && recurring(rest[0]) == 0) rest = rest.subspan(1);
        return 4 * std::ranges::count_if(rest, [&](auto& each) { return recurring(each) == 0; }) <
               std::ssize(rest);
    }

    /// Whether the vertices are numbered or lettered, so that a word stands out among them.
    [[nodiscard]] bool has_series() const {
        return std::ranges::all_of(patterns_, [](const std::string& pattern) {
            return pattern.size() == 1 || has(pattern, "0");
        });
    }

    [[nodiscard]] bool has_strange_word(const GraphRow& row) const {
        if (row.keyed && usual_.keyed && is_in_series(row.cells[0], row)) return false;
        return std::ranges::any_of(row.cells, [&](const std::string& cell) {
            return has_letter(cell) && (rows_with_.at(cell) == 1 || is_heading_word(cell)) &&
                   !is_in_series(cell, row);
        });
    }

    /// Whether the row is like no row of the graph: it has few of its names, and another shape.
    [[nodiscard]] bool is_plainly_text(const GraphRow& row) const {
        if (has_shape_of_edge(row) || !has_strange_word(row)) return false;
        return 2 * recurring(row) < filled(row) + (has_series() ? 1 : 0);
    }

    /// Whether the first few rows share no name with the rest, as titles would not.
    [[nodiscard]] bool starts_apart() const {
        const GraphRow& first = rows_.front();
        if (rows_.size() < 2) return false;
        if (whole_number(first.cells[0]))
            return first.cells.size() > 1 &&
                   recurring({first.line, {first.cells[0], first.cells[1]}}) == 0 &&
                   (first.cells.size() == 2 || !has_letter(first.cells[2]));
        std::unordered_map<std::string_view, std::size_t> left;
        for (const GraphRow& row : rows_.first(std::min(most_titles, rows_.size() / 2))) {
            for (const std::string_view cell : different_cells(row)) {
                if (!cell.empty() && !only(cell, "0123456789."))
                    --left.try_emplace(cell, rows_with_.at(cell)).first->second;
            }
            if (!left.empty() &&
                std::ranges::all_of(left, [](auto entry) { return entry.second == 0; }))
                return true;
        }
        return false;
    }

    [[nodiscard]] bool is_known_header(const GraphRow& row) const {
        // pandas numbers the columns that have no name.
        std::vector<int> numbers;
        for (const std::string& cell : row.cells) {
            if (!cell.empty()) numbers.push_back(digits_value(cell).value_or(-1));
        }
        if (counts_as_labels(numbers) && numbers[0] == 0 && &row != &usual_ &&
            std::ranges::count_if(usual_.cells, has_letter) > 1)
            return true;
        return std::ranges::count_if(different_cells(row),
                                     [&](auto cell) { return is_heading_word(cell); }) > 1 ||
               (row.cells.size() > 2 && row.cells[0].empty() && row.cells[1] == "0");
    }

private:
    static constexpr std::size_t most_titles = 6;

    /// Titles may have words in common. Where names are words too, so has a part of the graph.
    void forgive_shared_words(GraphRows titles) {
        std::unordered_map<std::string_view, std::size_t> within;
        for (const GraphRow& row : titles) {
            for (const std::string_view cell : different_cells(row)) {
                if (!cell.empty() && (!has_letter(cell) || is_in_series(cell, row))) return;
                if (!cell.empty()) ++within[cell];
            }
        }
        for (const auto& [cell, times] : within) {
            if (rows_with_.at(cell) > times) return;
        }
        for (const auto& [cell, times] : within) rows_with_[cell] = 1;
    }

    [[nodiscard]] bool is_heading_word(std::string_view cell) const {
        return names_an_end(cell) && std::ranges::count(usual_.cells, cell) == 0 &&
               rows_with_.at(cell) <= 2;
    }

    [[nodiscard]] bool is_in_series(std::string_view cell, const GraphRow& row) const {
        if (cell.size() > 1)
            return has(pattern_of(cell), "0") && patterns_.contains(pattern_of(cell));
        return std::ranges::any_of(std::array{-2, -1, 1, 2}, [&](int step) {
            const char near = static_cast<char>(cell[0] + step);
            const auto known = rows_with_.find({&near, 1});
            return is_letter(near) && known != rows_with_.end() &&
                   std::cmp_greater(known->second, std::ranges::count(row.cells, known->first));
        });
    }

    GraphRows rows_;
    const GraphRow& usual_;
    std::unordered_map<std::string_view, std::size_t> rows_with_;
    std::set<std::string> patterns_;
};

std::size_t rows_above(const TitleFinder& finder, GraphRows rows, std::optional<bool> header) {
    bool has_header = false;
    std::size_t above = 0;
    for (; above + 1 < rows.size(); ++above) {
        const GraphRow& row = rows[above];
        // Among lists of neighbours, "Roads:" may be a vertex that has none.
        const bool may_be_vertex = row.keyed && rows.back().keyed && !finder.has_series();
        if (may_be_vertex && !header && finder.is_plainly_text(row) && filled(row) == 1)
            throw Objection{row.line, "this could be a vertex or a title: give --header yes or no"};
        if (finder.is_plainly_text(row) && !may_be_vertex) {
            has_header = has_header || filled(row) >= rows[rows.size() / 2].cells.size();
            continue;
        }
        if (header == false) break;
        const bool stands_out = finder.has_strange_word(row);
        const bool is_apart =
            stands_out && finder.recurring(row) == 0 && !finder.has_numbers_of_edge(row);
        if ((finder.is_known_header(row) && (!has_header || stands_out)) ||
            (is_apart && (finder.has_series() || finder.all_recur_after(above)) &&
             filled(row) > 1)) {
            has_header = true;
            continue;
        }
        if (header == true) return has_header ? above : above + 1;
        if (stands_out && finder.has_series() && finder.has_shape_of_edge(row) && rows.size() > 3 &&
            std::ranges::any_of(std::span(row.cells).first(2),
                                [](auto& cell) { return has_letter(cell) && cell.size() > 1; }) &&
            !finder.has_strange_word(rows[above + 1]))
            throw Objection{row.line, "this could be an edge or a title: give --header yes or no"};
        break;
    }
    return above;
}

}  // namespace

GraphTitles find_titles(GraphRows rows, const GraphOptions& options) {
    const TitleFinder finder(rows);
    if (rows.size() == 1 && !options.header &&
        std::ranges::count_if(rows[0].cells, names_an_end) > 1)
        throw Objection{rows[0].line, "this is a header, and no edge follows it"};
    GraphTitles titles{rows_above(finder, rows, options.header)};
    for (; titles.above + titles.below + 1 < rows.size(); ++titles.below) {
        const GraphRow& row = rows[rows.size() - titles.below - 1];
        const auto all_are = [&](std::string_view cell) {
            return std::ranges::count(row.cells, cell) == std::ssize(row.cells);
        };
        const bool ends_the_list =
            (all_are("-1") || all_are("EOF") || all_are("END")) && finder.recurring(row) == 0;
        // A lone word among words may be a vertex with no edge.
        if (ends_the_list || (finder.is_plainly_text(row) &&
                              (finder.has_series() || (filled(row) > 1 && !row.keyed))))
            continue;
        const bool is_odd = finder.has_series() &&
                            finder.has_strange_word({row.line, {row.cells[0]}}) &&
                            row.cells[0].size() > 1 && rows.size() > 3;
        if (!options.format && finder.has_shape_of_edge(row) &&
            (is_odd || (all_are("0") && row.cells.size() <= 3 && finder.recurring(row) == 0)))
            throw Objection{row.line,
                            "this could be an edge or a closing line: start it with #, or give "
                            "--graph-format edges"};
        break;
    }
    const std::size_t kept = rows.size() - titles.above - titles.below;
    if (kept < 3 && titles.above + titles.below > kept + 2)
        throw Objection{rows[0].line, "most rows fit no layout of a graph: start any title with #"};
    titles.starts_apart = TitleFinder(rows.subspan(titles.above, kept)).starts_apart();
    return titles;
}

}  // namespace ktour
