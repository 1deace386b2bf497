// An edge list is a table with an edge in each row. The question is which two columns hold it.
#include <set>

#include "read/graph_layouts.hpp"
#include "text/text.hpp"

namespace ktour {
namespace {

struct Column {
    std::size_t place = 0;
    std::set<std::string_view> values{};
    bool has_words = false;
    /// Empty cells or fractions, which are no vertices where other columns can be.
    bool has_data = false;
    bool counts_up = true;

    [[nodiscard]] bool shares_with(const Column& other) const {
        return std::ranges::any_of(values,
                                   [&](auto value) { return other.values.contains(value); });
    }
};

using Ends = std::pair<std::size_t, std::size_t>;

Column column_at(GraphRows rows, std::size_t place) {
    Column column{place};
    std::optional<int> last;
    for (const GraphRow& row : rows) {
        const std::string& cell = row.cells[place];
        const std::optional<int> number = whole_number(cell);
        const bool is_data = !number && only(cell, "0123456789.,+-eE") &&
                             (cell.empty() || cell[0] == '-' ||
                              cell.find_first_of(".,eE", 1) != std::string::npos) &&
                             !has_letter(cell.substr(0, 1));
        column.values.insert(cell);
        column.has_data = column.has_data || is_data;
        column.has_words = column.has_words || (!number && !is_data);
        column.counts_up = column.counts_up && number && (!last || *number - 1 == *last);
        last = number;
    }
    return column;
}

/// Whether the two columns make one connected graph with no loop, and list its edges all once or
/// all both ways. Columns that are taken for edges by mistake seldom do.
bool is_tidy(GraphRows rows, Ends ends, bool may_fall_apart = false) {
    std::set<std::pair<std::string_view, std::string_view>> edges;
    std::unordered_map<std::string_view, std::string_view> leader;
    const auto root = [&](std::string_view name) {
        while (leader.try_emplace(name, name).first->second != name)
            name = leader[name] = leader[leader[name]];
        return name;
    };
    std::size_t joins = 0;
    for (const GraphRow& row : rows) {
        const std::string_view a = row.cells[ends.first];
        const std::string_view b = row.cells[ends.second];
        if (a == b || !edges.emplace(a, b).second) return false;
        const std::string_view root_of_a = root(a);
        joins += std::exchange(leader[root(b)], root_of_a) != root_of_a;
    }
    const auto returned = static_cast<std::size_t>(std::ranges::count_if(
        edges, [&](auto edge) { return edges.contains({edge.second, edge.first}); }));
    return (may_fall_apart || joins + 1 == leader.size()) &&
           (returned == 0 || returned == edges.size());
}

/// Those that may hold vertices. One word in every row is a keyword, as in "e 1 2", or a sign.
std::vector<Column> likely_columns(const GraphBody& body) {
    const GraphRow& first = body.rows.front();
    std::vector<Column> columns;
    columns.reserve(first.cells.size());
    for (std::size_t place = 0; place < first.cells.size(); ++place)
        columns.push_back(column_at(body.rows, place));
    for (std::size_t i = columns.size(); i-- > 0;) {
        const Column& column = columns[i];
        const std::string& word = first.cells[column.place];
        const bool is_constant = column.has_words && column.values.size() == 1 &&
                                 columns.size() > 2 && (body.rows.size() > 1 || word == "e");
        const bool is_keyword =
            is_constant && i == 0 && columns[1].has_words == columns[2].has_words;
        const auto is_directed = [](std::string_view cell) {
            return lower_case(cell) == "directed";
        };
        if ((is_keyword && word == "a") ||
            (i > 1 && std::ranges::any_of(column.values, is_directed)))
            throw Objection{first.line, "this is an arc, and the graph must be undirected"};
        const bool is_sign = is_constant && i == 1 && columns[0].values.size() > 1 &&
                             columns[0].has_words == columns[2].has_words;
        const bool is_weight = body.header != nullptr && !column.has_words &&
                               columns[0].values.size() > 1 &&
                               body.header->cells.size() == first.cells.size() &&
                               is_one_of(lower_case(body.header->cells[column.place]),
                                         {"weight", "cost", "distance", "length", "capacity", "w"});
        if (is_sign && !is_utf8(word))
            throw Objection{first.line, excerpt(word) + " may be an arrow"};
        if (columns.size() > 2 && (is_keyword || is_sign || (is_constant && names_an_end(word)) ||
                                   is_weight || (column.has_data && i != 1 && !column.has_words)))
            columns.erase(columns.begin() + static_cast<std::ptrdiff_t>(i));
    }
    return columns;
}

/// Nothing if the header does not name them.
std::optional<Ends> ends_by_header(const GraphBody& body) {
    const std::size_t width = body.rows.front().cells.size();
    if (body.header == nullptr || width < 3) return {};
    std::vector<std::string> names = body.header->cells;
    // R gives its column of row numbers no heading at all, and pandas an empty one.
    if (names.size() + 1 == width && std::ranges::count_if(names, names_an_end) == 2 &&
        column_at(body.rows, 0).counts_up)
        names.emplace(names.begin());
    if (names.size() != width) return {};
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < width; ++place) {
        if (names_an_end(names[place])) places.push_back(place);
    }
    if (places.size() == 2 && names[places[0]] != names[places[1]])
        return Ends(places[0], places[1]);
    return names[0].empty() && !names[1].empty() ? std::optional(Ends(1, 2)) : std::nullopt;
}

/// Whether the two have all the numbers from 0 or 1 up to some last, and nothing else.
bool is_numbering(const Column& one, const Column& other) {
    std::set<int> numbers;
    for (const Column* const column : {&one, &other}) {
        for (const auto& value : column->values) numbers.insert(whole_number(value).value_or(-1));
    }
    const int first = *numbers.begin();
    return (first == 0 || first == 1) && *numbers.rbegin() - first + 1 == std::ssize(numbers);
}

/// Of three or more columns. Nothing if that cannot be told.
std::optional<Ends> likeliest_ends(GraphRows rows, const std::vector<Column>& columns,
                                   bool has_header) {
    const Ends first_two(columns[0].place, columns[1].place);
    const auto& [a, b, c] = std::tie(columns[0], columns[1], columns[2]);
    if (columns.size() > 4 && !has_header) return {};
    const Ends next_two(b.place, c.place);
    const bool has_row_names = a.values.size() == rows.size() && rows.size() > 2;
    if (b.has_words && !a.shares_with(b)) {
        if (c.has_words && (b.shares_with(c) || (a.counts_up && has_row_names))) return next_two;
        if (a.shares_with(c))
            return a.has_words ? std::optional(Ends(a.place, c.place)) : std::nullopt;
    }
    if (c.has_words && !has_header && (c.shares_with(a) || c.shares_with(b) || rows.size() == 1))
        return {};
    if (b.has_words || c.has_words) return first_two;
    // The leaves of a few stars may count up as row numbers do.
    if (has_row_names && !a.shares_with(b) && is_numbering(a, b) && !is_numbering(b, c) &&
        !is_tidy(rows, first_two))
        return {};
    // As vertices, the names of the rows would mostly be dead ends.
    const bool makes_dead_ends = b.values.size() + 2 < rows.size();
    if (has_row_names && is_tidy(rows, next_two) &&
        (makes_dead_ends || a.has_words || !is_tidy(rows, first_two, true)))
        return next_two;
    // Row numbers may stand before a graph that is in several parts.
    if (a.counts_up && ((has_row_names && makes_dead_ends) || is_tidy(rows, next_two, true)))
        return {};
    return columns.size() > 3 && !has_header ? std::nullopt : std::optional(first_two);
}

Ends ends_of(const GraphBody& body) {
    const std::vector<Column> columns = likely_columns(body);
    if (const std::optional<Ends> named = ends_by_header(body)) return *named;
    const Ends first_two(columns[0].place, columns[1].place);
    const std::size_t width = body.rows.front().cells.size();
    const bool may_be_matrix = width > 3 && width - body.rows.size() <= 1 && body.header == nullptr;
    // Nothing but a keyword stands before them, and nothing between.
    const bool come_first = first_two == Ends(0, 1) ||
                            (first_two == Ends(1, 2) && has_letter(body.rows.front().cells[0]));
    if (columns.size() == 2 && come_first && !may_be_matrix) return first_two;
    const std::optional<Ends> ends =
        columns.size() == 2 ? first_two
                            : likeliest_ends(body.rows, columns, body.header != nullptr);
    if (ends && (body.is_sized || !may_be_matrix) && is_tidy(body.rows, *ends, body.is_sized))
        return *ends;
    if (body.is_named) return first_two;
    throw Objection{
        body.rows.front().line,
        "it is not plain which two cells of a row are its edge: head their columns with "
        "source and target, or give --graph-format edges for the first two",
        true};
}

}  // namespace

bool names_an_end(std::string_view cell) {
    return is_one_of(lower_case(cell), {"source", "target", "from", "to", "src", "dst", "dest",
                                        "destination", "origin", "tail", "head"});
}

GraphReading as_edges(const GraphBody& body) {
    const GraphRow& usual = body.rows[body.rows.size() / 2];
    for (const GraphRow& row : body.rows) {
        if (row.cells.size() != usual.cells.size() || row.cells.size() < 2 ||
            row.keyed != usual.keyed)
            throw Objection{row.line,
                            "each line of an edge list must be two names, and all must have as "
                            "many cells; start any other line with #"};
    }
    const auto [a, b] = ends_of(body);
    // "1: 2 3" is a vertex and its neighbours, but "edge(2, 3)" is an edge.
    if (usual.keyed && usual.cells.size() > 2 && a == 0 && !body.is_named) return {};
    GraphBuilder graph;
    for (const GraphRow& row : body.rows) {
        const int from = graph.vertex(row.cells[a], row.line);
        graph.add_edge(from, graph.vertex(row.cells[b], row.line));
    }
    graph.check_spellings(!body.is_named);
    graph.sort_vertices();
    return Reading<FoundGraph>{std::move(graph).finish("an edge list"), "an edge list",
                               ends_by_header(body) && body.rows.size() >= usual.cells.size()};
}

}  // namespace ktour
