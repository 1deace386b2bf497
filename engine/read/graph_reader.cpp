// Four formats of graph. The first lines say which one a file is in, and it must then be that
// whole.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "ktour/boards.hpp"
#include "read/line_reader.hpp"
#include "text/text.hpp"

namespace ktour {
namespace {

using Words = std::vector<std::string_view>;

struct Line {
    std::string text;
    std::int64_t number;

    [[nodiscard]] Words words(std::string_view separators = " \t") const {
        return chunks(text, separators);
    }
};

class GraphReader {
public:
    GraphReader(std::istream& in, std::string_view name) : source_(in, name) {
        while (const std::optional<std::string_view> line = source_.next()) {
            if (lines_.size() > 2 * std::size_t{Board::max_moves})
                source_.fail("the file has too many lines for a graph");
            if (line->find_first_not_of(" \t,;") != std::string_view::npos)
                lines_.push_back({std::string(trimmed(*line)), source_.line()});
        }
        if (lines_.empty()) source_.fail("the file is empty");
    }

    GraphFile read() {
        const std::string_view format = read_tsplib()   ? "TSPLIB HCP"
                                        : read_dimacs() ? "DIMACS"
                                        : read_graph6() ? "graph6"
                                                        : "an edge list";
        if (format == "an edge list") read_edge_list();
        const auto loops = static_cast<std::size_t>(std::ranges::count_if(
            graph_.edges, [](auto edge) { return edge.first == edge.second; }));
        const std::size_t listed = graph_.edges.size();
        Board board = Board::of_graph(std::move(graph_));
        const std::size_t repeats = listed - loops - board.graph()->edges.size();
        return {std::move(board), format, repeats, loops};
    }

private:
    [[noreturn]] void fail(const Line& line, std::string_view cause) const {
        source_.fail(line.number, cause);
    }

    void name_vertices(const Line& line, std::optional<int> count, int first) {
        if (!count || *count < 1 || *count > Graph::max_vertices)
            fail(line,
                 fmt::format("the number of vertices must be from 1 to {}", Graph::max_vertices));
        for (int vertex = 0; vertex < *count; ++vertex)
            graph_.names.push_back(std::to_string(vertex + first));
    }

    [[nodiscard]] int vertex_from_one(const Line& line, std::string_view word) const {
        const int number = digits_value(word).value_or(0);
        if (number < 1 || number > std::ssize(graph_.names))
            fail(line,
                 fmt::format("{} is no vertex from 1 to {}", excerpt(word), graph_.names.size()));
        return number - 1;
    }

    bool read_tsplib() {
        const auto section = std::ranges::find_if(lines_, [](const Line& line) {
            return line.words(" \t:").size() == 1 &&
                   line.text.find("_SECTION") != std::string::npos;
        });
        std::map<std::string_view, const Line*> header;
        for (const Line& line : std::span(lines_.begin(), section)) {
            if (line.text.find(':') != std::string::npos && line.words(" \t:").size() > 1)
                header[line.words(" \t:")[0]] = &line;
        }
        if (section == lines_.end() && !header.contains("DIMENSION")) return false;
        const auto value = [&](std::string_view key) {
            return header.contains(key) ? header[key]->words(" \t:")[1] : "";
        };
        if (header.contains("TYPE") && value("TYPE") != "HCP")
            fail(*header["TYPE"], "only the type HCP is an undirected graph without weights");
        if (section == lines_.end() || !section->text.starts_with("EDGE_DATA_SECTION") ||
            !header.contains("DIMENSION"))
            source_.fail("a TSPLIB graph needs a DIMENSION and an EDGE_DATA_SECTION");
        name_vertices(*header["DIMENSION"], digits_value(value("DIMENSION")), 1);
        read_tsplib_edges({section + 1, lines_.end()}, value("EDGE_DATA_FORMAT") == "ADJ_LIST");
        return true;
    }

    /// A list of edges ends with -1. So does each vertex's list of neighbours, and then all of
    /// those.
    void read_tsplib_edges(std::span<const Line> lines, bool adjacency) {
        constexpr int none = -1;
        int from = none;
        bool ended = false;
        for (const Line& line : lines) {
            for (const std::string_view word : line.words()) {
                if (word == "EOF" && from == none) return;
                if (ended)
                    fail(line, fmt::format("{} follows the edges; give fixed edges with --require",
                                           excerpt(word)));
                if (word == "-1" && (adjacency || from == none)) {
                    ended = std::exchange(from, none) == none;
                } else if (from == none) {
                    from = vertex_from_one(line, word);
                } else {
                    graph_.edges.emplace_back(from, vertex_from_one(line, word));
                    if (!adjacency) from = none;
                }
            }
        }
        if (!ended) fail(lines_.back(), "the edges are cut short: they must end with -1");
    }

    bool read_dimacs() {
        const auto is_comment = [](const Line& line) { return line.words()[0] == "c"; };
        const auto head = std::ranges::find_if(lines_, [](const Line& line) {
            const Words words = line.words();
            return words.size() == 4 && words[0] == "p" && digits_value(words[2]) &&
                   digits_value(words[3]);
        });
        if (head == lines_.end()) return false;
        const Words sizes = head->words();
        if (sizes[1] != "edge" && sizes[1] != "edges" && sizes[1] != "col")
            fail(*head, fmt::format("a DIMACS file of kind {} is directed, or no graph",
                                    excerpt(sizes[1])));
        name_vertices(*head, digits_value(sizes[2]), 1);
        std::set<std::pair<int, int>> different;
        for (auto line = lines_.begin(); line != lines_.end(); ++line) {
            const Words words = line->words();
            if (line == head || is_comment(*line) || (words[0] == "n" && line > head)) continue;
            if (words[0] == "a") fail(*line, "this is an arc, and the graph must be undirected");
            if (line < head || words[0] != "e" || words.size() < 3 || words.size() > 4)
                fail(*line, "expected an edge, such as e 1 2, or a comment after c");
            const auto [a, b] = graph_.edges.emplace_back(vertex_from_one(*line, words[1]),
                                                          vertex_from_one(*line, words[2]));
            different.insert(std::minmax(a, b));
        }
        // Some writers list each edge both ways, and count it once.
        const auto declared = static_cast<std::size_t>(digits_value(sizes[3]).value());
        if (declared != graph_.edges.size() && declared != different.size())
            fail(*head, fmt::format("this says {} edges, but the file has {}", declared,
                                    graph_.edges.size()));
        return true;
    }

    bool read_graph6() {
        constexpr char zero = '?';
        constexpr int bits = 6;
        const Line& line = lines_.front();
        std::string_view text = line.text;
        if (text.starts_with(">>graph6<<")) text.remove_prefix(text.find("<<") + 2);
        if (line.words().size() == 1 && (text.starts_with('&') || text.starts_with(">>digraph6")))
            fail(line, "this is digraph6, and the graph must be undirected");
        if (line.words().size() == 1 && (text.starts_with(':') || text.starts_with(">>sparse6")))
            fail(line, "this is sparse6: convert it to graph6, as nauty's copyg -g does");
        if (text.empty() ||
            !std::ranges::all_of(text, [](char c) { return c >= zero && c <= '~'; }))
            return false;
        if (lines_.size() > 1)
            fail(lines_[1],
                 "the first line is a graph in graph6, and a file holds one; start a title with #");
        const std::string_view size = text.starts_with('~') ? text.substr(1, 3) : text.substr(0, 1);
        int count = 0;
        for (const char digit : size) count = count << bits | (digit - zero);
        name_vertices(line, count, 0);
        text.remove_prefix(size.size() + (text.starts_with('~') ? 1 : 0));
        const auto pairs = static_cast<std::size_t>(count) * (count - 1) / 2;
        if (text.size() != (pairs + bits - 1) / bits)
            fail(line,
                 fmt::format("as graph6 this has {} vertices, but is of the wrong length for that",
                             count));
        std::size_t at = 0;
        for (int b = 1; b < count; ++b) {
            for (int a = 0; a < b; ++a, ++at) {
                if (((text[at / bits] - zero) >> (bits - 1 - at % bits) & 1) != 0)
                    graph_.edges.emplace_back(a, b);
            }
        }
        return true;
    }

    /// The names on a line, and any weight. Data in braces and a comment are dropped.
    [[nodiscard]] std::vector<std::string> fields_of(const Line& line) const {
        if (line.text.starts_with('%') || line.text.starts_with("//") ||
            line.text.starts_with("sep="))
            return {};
        std::string text =
            without_spaces_in_brackets(line.text.substr(0, line.text.find_first_of("#{")));
        if (text.find("->") != std::string::npos)
            fail(line, "this is an arc, and the graph must be undirected");
        int depth = 0;
        for (char& c : text) {
            depth += (c == '(' ? 1 : 0) - (c == ')' ? 1 : 0);
            if (depth == 0 && (c == ',' || c == ';' || c == '"')) c = ' ';
        }
        std::vector<std::string> fields;
        for (const std::string_view word : chunks(text, " \t")) {
            if (word != "--" && word != "-") fields.emplace_back(word);
        }
        return fields;
    }

    using Row = std::pair<const Line*, std::vector<std::string>>;

    void read_edge_list() {
        std::vector<Row> rows;
        for (const Line& line : lines_) {
            std::vector<std::string> fields = fields_of(line);
            if (is_header(fields) && !rows.empty())
                fail(line,
                     "this could be an edge or the heading of the columns: start it, and any title "
                     "above it, with #");
            if (!fields.empty() && !is_header(fields)) rows.emplace_back(&line, std::move(fields));
        }
        if (rows.empty())
            source_.fail("no graph found: expected an edge list, DIMACS, TSPLIB HCP or graph6");
        check_rows(rows);
        std::map<std::string, int> numbers;
        for (const auto& [line, fields] : rows) {
            for (const std::string& name : std::span(fields).first(2)) {
                if (numbers.emplace(name, 0).second) graph_.names.push_back(name);
            }
            if (numbers.size() > Graph::max_vertices)
                fail(*line,
                     fmt::format("the graph has more than {} vertices", Graph::max_vertices));
        }
        check_spellings(rows, numbers);
        // In one order however the lines come, so that checkpoints and shards agree.
        std::ranges::sort(graph_.names, {}, [](const std::string& name) {
            return std::pair(name.size(), std::string_view(name));
        });
        for (int vertex = 0; vertex < std::ssize(graph_.names); ++vertex)
            numbers[graph_.names[vertex]] = vertex;
        for (const auto& [line, fields] : rows)
            graph_.edges.emplace_back(numbers[fields[0]], numbers[fields[1]]);
    }

    /// A spreadsheet may write one column as 1.0 or 1E+00 and the other as 1.
    void check_spellings(const std::vector<Row>& rows,
                         const std::map<std::string, int>& names) const {
        for (const auto& [line, fields] : rows) {
            for (const std::string& name : std::span(fields).first(2)) {
                const std::optional<int> value = whole_number(name);
                if (value && name.find_first_of(".+") != std::string::npos &&
                    names.contains(std::to_string(*value)))
                    fail(*line,
                         fmt::format(
                             "{} and '{}' could be one vertex or two: write each number in one way",
                             excerpt(name), *value));
            }
        }
    }

    static bool is_header(std::vector<std::string> fields) {
        for (std::string& field : fields) std::ranges::transform(field, field.begin(), to_lower);
        return fields.size() > 1 && ((fields[0] == "source" && fields[1] == "target") ||
                                     (fields[0] == "from" && fields[1] == "to"));
    }

    /// Whatever else might be taken for edges: other layouts, titles, and a line of sizes.
    void check_rows(const std::vector<Row>& rows) const {
        const auto is_numeric = [](const Row& row) {
            return digits_value(row.second[0]) && digits_value(row.second[1]);
        };
        const auto is_weight = [](const std::string& field) {
            return field.find_first_not_of("0123456789.eE+-") == std::string::npos;
        };
        const std::size_t width = rows[rows.size() / 2].second.size();
        for (const auto& [line, fields] : rows) {
            if (fields.size() != width || width < 2 || width > 3 ||
                (width == 3 && !is_weight(fields[2]))) {
                fail(*line,
                     "each line of an edge list must be two names, or each two names and a weight; "
                     "start any other line with #");
            }
        }
        const auto numeric = static_cast<std::size_t>(std::ranges::count_if(rows, is_numeric));
        for (const Row* const row : {&rows.front(), &rows.back()}) {
            if (numeric + 1 == rows.size() && numeric > 2 && !is_numeric(*row))
                fail(*row->first,
                     "this could be an edge or a title: start it with #, or move it among the "
                     "other edges");
        }
        std::set<std::string> names;
        for (const Row& row : std::span(rows).subspan(1))
            names.insert(row.second.begin(), row.second.begin() + 2);
        const std::vector<std::string>& first = rows.front().second;
        if (first[0] == std::to_string(names.size()) &&
            first[1] == std::to_string(rows.size() - 1) && rows.size() > 2)
            fail(*rows.front().first,
                 "this could be an edge or the numbers of vertices and edges: start it with #, or "
                 "move it down");
        if (width == 3 && rows.size() == 3 && names.size() <= 2)
            fail(*rows.front().first, "this looks like a matrix, not an edge list");
    }

    LineReader source_;
    std::vector<Line> lines_;
    Graph graph_;
};

}  // namespace

GraphFile read_graph(std::istream& in, std::string_view name) {
    return GraphReader(in, name).read();
}

}  // namespace ktour
