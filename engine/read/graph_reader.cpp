// A file that names its format is read so. Any other is cut into rows, and each layout is tried on
// them, both as they are and under a line of sizes.
#include <fmt/ranges.h>

#include "read/graph_keywords.hpp"
#include "read/graph_layouts.hpp"
#include "read/graph_titles.hpp"
#include "text/text.hpp"

namespace ktour {
namespace {

/// Enough for Board::max_moves edges between long names.
constexpr std::size_t most_graph_bytes = std::size_t{1} << 30;

struct RowLayout {
    GraphFormat format;
    GraphReading (*read)(const GraphBody&);
};

/// Where none fits, the first objection is shown, so the edge list comes last.
constexpr std::array row_layouts{
    RowLayout{GraphFormat::matrix, as_matrix}, RowLayout{GraphFormat::adjacency, as_bare_adjacency},
    RowLayout{GraphFormat::adjacency, as_adjacency}, RowLayout{GraphFormat::edges, as_edges}};

/// The whole numbers of rows that may state sizes; none if they hold anything else, or too many.
std::vector<int> sizes_in(GraphRows rows) {
    std::vector<int> sizes;
    for (const GraphRow& row : rows) {
        for (const std::string& cell : row.cells) {
            if (cell.empty()) continue;
            if (!digits_value(cell) || row.keyed) return {};
            sizes.push_back(*digits_value(cell));
        }
    }
    return sizes.size() > (rows.size() == 1 ? 3 : 2) ? std::vector<int>() : sizes;
}

/// Adds the vertices with no edge to a graph that is numbered from 0 or 1. False if it is not.
bool fill_up(FoundGraph& found, int vertices) {
    const Graph& graph = *found.file.board.graph();
    const int first = graph.names.front() == "0" ? 0 : 1;
    const auto vertex = [&](int known) {
        return digits_value(graph.names[known]).value_or(-1) - first;
    };
    for (int known = 0; known < std::ssize(graph.names); ++known) {
        if (vertex(known) < 0 || vertex(known) >= vertices) return false;
    }
    GraphBuilder whole;
    whole.add_numbered(vertices, first, 1);
    for (const auto& [a, b] : graph.edges) whole.add_edge(vertex(a), vertex(b));
    found.file.board = std::move(whole).finish("").file.board;
    return true;
}

/// Whether the numbers are the graph's vertices, its edges, or both.
bool apply_sizes(std::vector<int> sizes, FoundGraph& found) {
    const int vertices = found.file.board.cols();
    const auto is_edges = [&](std::size_t number) {
        const std::size_t different = found.file.board.graph()->edges.size();
        // Each edge may be listed both ways, and be counted once or twice.
        const bool is_even = found.edges_listed == different || found.edges_listed == 2 * different;
        return number == found.edges_listed || (is_even && found.file.loops == 0 &&
                                                (number == different || number == 2 * different));
    };
    // A matrix states its rows and its columns.
    if (sizes.size() > 1 && sizes[0] == sizes[1] &&
        (sizes.size() == 3 ? is_edges(sizes[2]) : has(found.file.format, "matrix")))
        sizes.erase(sizes.begin());
    if (sizes.size() == 1) {
        return sizes[0] == vertices || std::cmp_equal(sizes[0], found.edges_listed) ||
               (sizes[0] < 2 * vertices && sizes[0] <= Graph::max_vertices &&
                fill_up(found, sizes[0]));
    }
    if (is_edges(sizes[1]))
        return sizes[0] == vertices ||
               (sizes[0] <= Graph::max_vertices && fill_up(found, sizes[0]));
    return sizes.size() == 2 && sizes[1] == vertices &&
           std::cmp_equal(sizes[0], found.edges_listed);
}

bool has_vertex(const FoundGraph& found, int number) {
    return std::ranges::count(found.file.board.graph()->names, std::to_string(number)) > 0;
}

class RowReader {
public:
    RowReader(GraphRows rows, const GraphOptions& options)
        : rows_(rows), options_(options), titles_(find_titles(rows, options)) {}

    [[nodiscard]] FoundGraph read(const LineReader& source) const {
        Readings<FoundGraph> readings;
        for (const RowLayout& layout : row_layouts) {
            if (options_.format.value_or(layout.format) != layout.format) continue;
            readings.try_layout([&] { return read_whole(layout); });
            for (std::size_t rows = 1; rows <= 2 && !options_.header; ++rows)
                readings.try_layout([&] { return read_under_sizes(layout, rows); });
        }
        return std::move(readings)
            .choose(source, "no graph found: its rows fit no layout",
                    "give --graph-format, or --header yes or no")
            .value;
    }

private:
    [[nodiscard]] GraphRows body() const {
        return rows_.subspan(titles_.above, rows_.size() - titles_.above - titles_.below);
    }

    /// Without so many more rows above.
    [[nodiscard]] GraphReading read_by(const RowLayout& layout, std::size_t more) const {
        const GraphRow* const header =
            titles_.above > 0 && more == 0 ? &rows_[titles_.above - 1] : nullptr;
        GraphReading reading =
            layout.read({body().subspan(more), header, options_.format.has_value(),
                         more > 0 && sizes_in(body().first(more)).size() == 2});
        for (const GraphRows part :
             {rows_.first(titles_.above + more), rows_.last(titles_.below)}) {
            for (const GraphRow& row : reading ? part : GraphRows()) {
                const std::string text = fmt::format("{}", fmt::join(row.cells, " "));
                reading->value.file.passed_over.push_back(
                    fmt::format("line {}, {}", row.line, excerpt(trimmed(text))));
            }
        }
        return reading;
    }

    [[nodiscard]] GraphReading read_whole(const RowLayout& layout) const {
        GraphReading reading = read_by(layout, 0);
        if (reading && options_.header == true && titles_.above > 0) {
            const std::vector<int> sizes = sizes_in(rows_.subspan(titles_.above - 1, 1));
            if (!sizes.empty()) (void)apply_sizes(sizes, reading->value);
        }
        if (!reading || options_.header) return reading;
        const std::vector<int> sizes = sizes_in(body().first(1));
        const int vertices = reading->value.file.board.cols();
        // A lone number that counts the other vertices is no vertex itself.
        if (sizes == std::vector{vertices - 1} && vertices > 1 && std::ssize(body()) == vertices &&
            std::ranges::none_of(reading->value.file.board.graph()->edges,
                                 [&](auto edge) { return edge.second == vertices - 1; }))
            return {};
        // A lone word that no list names may be a title, however well the lists agree.
        const GraphRow& first = body().front();
        const bool may_be_title = titles_.starts_apart && first.cells.size() == 1 &&
                                  !(first.keyed && digits_value(first.cells[0]));
        if (reading->confirmed && !may_be_title) return reading;
        const auto rows_with = [&](int number) {
            return std::ranges::count_if(body(), [&](const GraphRow& row) {
                return std::ranges::count(
                           std::span(row.cells).first(std::min<std::size_t>(2, row.cells.size())),
                           std::to_string(number)) > 0;
            });
        };
        // A file that is cut short no longer matches its sizes, of which the second is then a name
        // that is too large and never recurs.
        const bool like_sizes = sizes.size() > 1 && body().size() > 3 && sizes[0] == vertices - 1 &&
                                sizes[1] > vertices && rows_with(sizes[1]) == 1;
        // A last row may also be no edge, but a start and an end.
        const bool nearly_sizes =
            sizes.size() == 2 && sizes[0] == vertices && sizes[1] == std::ssize(body()) - 2;
        if (nearly_sizes ||
            (titles_.starts_apart && (layout.read == as_edges || layout.read == as_adjacency)) ||
            like_sizes)
            throw Objection{body().front().line,
                            "this could be an edge, a header, or sizes that the rows below do not "
                            "match: give --header yes or no"};
        return reading;
    }

    [[nodiscard]] GraphReading read_under_sizes(const RowLayout& layout, std::size_t rows) const {
        const std::vector<int> sizes =
            body().size() > rows ? sizes_in(body().first(rows)) : std::vector<int>();
        GraphReading reading;
        try {
            if (!sizes.empty()) reading = read_by(layout, rows);
        } catch (const Objection& objection) {
            // A doubt stands if the sizes count these rows as edges.
            if (objection.is_doubt && sizes.size() == 2 &&
                std::cmp_equal(sizes[1], body().size() - rows))
                throw;
            return {};
        }
        if (!reading) return {};
        // Two numbers that are both vertices of the rest may as well be one more edge, and so may
        // the last vertex and the next number.
        const auto edges = static_cast<int>(reading->value.edges_listed);
        const bool may_be_edge =
            rows == 1 && sizes.size() == body()[1].cells.size() && sizes.size() > 1 &&
            sizes[0] != sizes[1] && layout.format == GraphFormat::edges &&
            (has_vertex(reading->value, sizes[1]) || has_vertex(reading->value, edges) ||
             has_vertex(reading->value, edges - 1) || body().size() <= 3);
        if (!apply_sizes(sizes, reading->value)) return {};
        reading->layout += " under a line of sizes";
        reading->confirmed = reading->confirmed || (!may_be_edge && layout.read != as_adjacency);
        return reading;
    }

    GraphRows rows_;
    const GraphOptions& options_;
    GraphTitles titles_;
};

}  // namespace

void read_graphs(std::istream& in, std::string_view name, const GraphOptions& options,
                 const std::function<bool(GraphFile)>& each) {
    LineReader source(in, name);
    const std::vector<Line> lines = read_lines(source, most_graph_bytes);
    const auto may_be = [&](GraphFormat format) {
        return options.format.value_or(format) == format;
    };
    std::optional<FoundGraph> found;
    std::vector<const Line*> codes;
    try {
        if (may_be(GraphFormat::tsplib)) found = as_tsplib(lines);
        if (!found && may_be(GraphFormat::dimacs)) found = as_dimacs(lines);
        if (!found && may_be(GraphFormat::graph6)) codes = graph6_lines(lines);
        for (const Line* const line : codes) found = from_graph6(*line);
        if (found && options.header)
            source.fail(
                fmt::format("--header is for bare rows, and this is {}", found->file.format));
        if (!found && options.format >= GraphFormat::dimacs)
            source.fail("it is not in the format that --graph-format names");
        if (!found) {
            const std::vector<GraphRow> rows = graph_rows(lines);
            if (rows.empty()) source.fail("no graph found: it has only comments");
            found = RowReader(rows, options).read(source);
        }
    } catch (const Objection& objection) {
        source.fail(objection.line, objection.cause);
    }
    if (codes.size() < 2) return (void)each(std::move(found->file));
    for (const Line* const line : codes) {
        GraphFile file = from_graph6(*line).file;
        file.graphs_in_file = codes.size();
        if (!each(std::move(file))) return;
    }
}

GraphFile read_graph(std::istream& in, std::string_view name, const GraphOptions& options) {
    std::optional<GraphFile> first;
    read_graphs(in, name, options, [&](GraphFile file) {
        first = std::move(file);
        return false;
    });
    if (first->graphs_in_file > 1 || !first->fixed_edges.empty())
        throw Error(fmt::format("{} has {}: read it with read_graphs", printable(name),
                                first->graphs_in_file > 1 ? "several graphs" : "fixed edges"));
    return std::move(*first);
}

}  // namespace ktour
