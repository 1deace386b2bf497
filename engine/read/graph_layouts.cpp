// The layouts that have a row for each vertex.
#include "read/graph_layouts.hpp"

#include <set>

#include "text/text.hpp"

namespace ktour {
namespace {

using Arcs = std::set<std::pair<int, int>>;

constexpr const char* one_way =
    "some neighbours are listed both ways and some are not, so the graph is directed or damaged";

/// Loops are left out.
std::size_t arcs_without_return(const Arcs& arcs) {
    return std::ranges::count_if(arcs,
                                 [&](auto arc) { return !arcs.contains({arc.second, arc.first}); });
}

/// An edge that is listed from both its ends is no repeat.
FoundGraph finish_arcs(GraphBuilder graph, const Arcs& arcs, std::string_view format) {
    for (const auto& [a, b] : arcs) {
        if (a <= b || !arcs.contains({b, a})) graph.add_edge(a, b);
    }
    graph.sort_vertices();
    return std::move(graph).finish(format);
}

std::vector<std::string> filled_cells(const GraphRow& row) {
    std::vector<std::string> cells = row.cells;
    std::erase(cells, "");
    if (cells.size() > 1 && cells.back() == "-1") cells.pop_back();
    return cells;
}

/// Whether a cell of a matrix is an edge. Nothing if it is no such cell.
std::optional<bool> entry_in(const std::string& cell) {
    const std::string word = lower_case(cell);
    if (whole_number(word) == 0 ||
        is_one_of(word, {"", "-", "-1", ".", "inf", "∞", "nan", "false"}))
        return false;
    if (word == "true" || (is_digit(word[0]) && only(word, "0123456789.e+-"))) return true;
    return {};
}

}  // namespace

GraphReading as_adjacency(const GraphBody& body) {
    GraphBuilder graph;
    Arcs arcs;
    std::set<int> heads;
    std::set<int> neighbours;
    std::multiset<std::size_t> widths;
    const bool keyed = body.rows.front().keyed;
    bool is_tidy = true;
    for (const GraphRow& row : body.rows) {
        const std::vector<std::string> cells = filled_cells(row);
        if (row.cells[0].empty() || row.keyed != keyed) return {};
        const int head = graph.vertex(cells[0], row.line);
        if (!heads.insert(head).second && !body.is_named) return {};
        widths.insert(cells.size());
        for (const std::string& name : std::span(cells).subspan(1)) {
            const int other = *neighbours.insert(graph.vertex(name, row.line)).first;
            is_tidy = arcs.emplace(head, other).second && other != head && is_tidy;
        }
    }
    const auto loops =
        std::ranges::count_if(arcs, [](auto arc) { return arc.first == arc.second; });
    const std::size_t single = arcs_without_return(arcs);
    const bool both_ways = single == 0 && !arcs.empty();
    if (single > 0 && single + loops < arcs.size()) {
        if (!keyed && *widths.begin() == *widths.rbegin() && !body.is_named) return {};
        throw Objection{body.rows.front().line, one_way};
    }
    // Where each edge is listed once, little shows that this is the layout, so all must look right.
    const auto strangers = static_cast<std::size_t>(
        std::ranges::count_if(neighbours, [&](int other) { return !heads.contains(other); }));
    const bool is_plausible =
        *widths.begin() == *widths.rbegin()
            ? *widths.begin() > 2 && strangers == 0 && neighbours.size() + 2 >= heads.size()
            : widths.contains(1) || widths.count(2) + 1 < widths.size();
    // "1: 4 7" in every row may also be an edge with its number.
    const bool is_marked = keyed && (widths.count(3) < widths.size() || both_ways);
    const bool is_closed = strangers <= 1 || 2 * strangers < neighbours.size();
    if (!both_ways && !body.is_named && !(is_closed && (is_marked || (is_tidy && is_plausible))))
        return {};
    graph.check_spellings(!body.is_named);
    return Reading<FoundGraph>{finish_arcs(std::move(graph), arcs, "adjacency lists"),
                               "adjacency lists", is_marked || (both_ways && is_tidy)};
}

GraphReading as_bare_adjacency(const GraphBody& body) {
    const auto vertices = static_cast<int>(body.rows.size());
    const auto has_zero = [](const GraphRow& row) {
        return std::ranges::count(row.cells, "0") > 0;
    };
    const int first = std::ranges::any_of(body.rows, has_zero) ? 0 : 1;
    Arcs arcs;
    for (int vertex = 0; vertex < vertices; ++vertex) {
        for (const std::string& cell : filled_cells(body.rows[vertex])) {
            const int other = digits_value(cell).value_or(-1) - first;
            if (body.rows[vertex].keyed || other < 0 || other >= vertices || other == vertex ||
                !arcs.emplace(vertex, other).second)
                return {};
        }
    }
    if (arcs_without_return(arcs) > 0) return {};
    GraphBuilder graph;
    graph.add_numbered(vertices, first, body.rows.front().line);
    return Reading<FoundGraph>{finish_arcs(std::move(graph), arcs, "lists of neighbours"),
                               "lists of neighbours", arcs.size() != 2 * body.rows.size()};
}

GraphReading as_matrix(const GraphBody& body) {
    std::vector<GraphRow> rows(body.rows.begin(), body.rows.end());
    for (GraphRow& row : rows) {
        if (row.cells.size() != 1 || !only(row.cells[0], "01")) continue;
        const std::string digits = row.cells[0];
        row.cells.clear();
        for (const char digit : digits) row.cells.emplace_back(1, digit);
    }
    // The vertices may be named in a row above, in a column on the left, or in both.
    const std::size_t width = rows.back().cells.size();
    std::vector<std::string> names = body.header != nullptr ? body.header->cells : rows[0].cells;
    const auto names_the_rows = [&] {
        const auto first_cell = [](const GraphRow& row) { return row.cells[0]; };
        return rows.size() == width && names.size() + 1 >= width &&
               (names.size() < width || whole_number(names[0]) != 0) &&
               std::ranges::equal(std::span(names).last(width - 1), std::span(rows).subspan(1), {},
                                  {}, first_cell) &&
               std::set(names.begin(), names.end()).size() == names.size();
    };
    // A title may have as many words as the matrix has columns.
    const auto is_label = [](const std::string& name) {
        return name.size() == 1 || std::ranges::any_of(name, is_digit);
    };
    const bool has_heading = body.header != nullptr && !rows[0].cells[0].empty() &&
                             rows.size() == width && names.size() == width &&
                             (body.header->in_sheet || std::ranges::all_of(names, is_label));
    names = has_heading ? names : rows[0].cells;
    const bool heads_itself =
        !has_heading && rows.size() > 2 && (rows.size() == width + 1 || names_the_rows());
    if (heads_itself) rows.erase(rows.begin());
    const std::size_t size = rows.size();
    const bool has_labels = width == size + 1;
    if ((width != size && !has_labels) || (heads_itself && names.size() < size)) return {};

    GraphBuilder graph;
    Arcs arcs;
    bool is_binary = true;
    std::set<int, std::greater<>> weights;
    for (std::size_t i = 0; i < size; ++i) {
        if (rows[i].cells.size() != width) return {};
        const std::string name = has_labels                    ? rows[i].cells[0]
                                 : has_heading || heads_itself ? names[i]
                                                               : std::to_string(i);
        if (name.empty() || graph.vertex(name, rows[i].line) != static_cast<int>(i)) return {};
        for (std::size_t j = 0; j < size; ++j) {
            const std::string& cell = rows[i].cells[width - size + j];
            const std::optional<bool> entry = entry_in(cell);
            if (!entry) return {};
            is_binary = is_binary && whole_number(cell).value_or(2) <= 1;
            if (*entry) arcs.emplace(i, j);
            if (*entry) weights.insert(whole_number(cell).value_or(1));
        }
    }
    const bool has_loop =
        std::ranges::any_of(arcs, [](auto arc) { return arc.first == arc.second; });
    const bool has_gap = arcs.size() + size < size * size;
    if (!is_binary && !body.is_named && (has_loop || (!has_gap && size < 4))) return {};
    if (arcs_without_return(arcs) > 0) {
        if (!is_binary && !body.is_named) return {};
        throw Objection{rows[0].line, "the matrix is not symmetric, so its graph is directed",
                        true};
    }
    if (!has_gap && !body.is_named && weights.size() > 1 &&
        *weights.begin() / 10 >= *std::next(weights.begin()))
        throw Objection{
            rows[0].line,
            fmt::format("{} may stand for no edge: write 0 there, or give --graph-format matrix",
                        *weights.begin()),
            true};
    std::vector<int> first_row;
    for (const std::string& cell : rows[0].cells)
        first_row.push_back(whole_number(cell).value_or(-1));
    if (size > 3 && !has_labels && !body.is_named && first_row[0] == 0 &&
        counts_as_labels(first_row))
        throw Objection{rows[0].line,
                        "these could be labels or weights: empty the first cell, or give "
                        "--graph-format matrix for weights",
                        true};
    return Reading<FoundGraph>{finish_arcs(std::move(graph), arcs, "an adjacency matrix"),
                               "an adjacency matrix", size > 2};
}

}  // namespace ktour
