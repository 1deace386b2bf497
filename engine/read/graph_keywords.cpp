#include "read/graph_keywords.hpp"

#include <bit>
#include <map>

#include "text/text.hpp"

namespace ktour {
namespace {

int vertex_from_one(const Line& line, std::string_view word, int vertices) {
    const int number = digits_value(word).value_or(0);
    if (number >= 1 && number <= vertices) return number - 1;
    throw Objection{line.number,
                    fmt::format("{} is no vertex from 1 to {}", excerpt(word), vertices)};
}

/// Takes one section from the front of `lines`. A list of edges ends with -1. So does each vertex's
/// list of neighbours, and then all of those.
std::vector<std::pair<int, int>> take_section(std::span<const Line>& lines, int vertices,
                                              bool adjacency) {
    std::vector<std::pair<int, int>> edges;
    constexpr int none = -1;
    int from = none;
    for (LineNumber last = lines.front().number;;) {
        lines = lines.subspan(1);
        if (lines.empty()) throw Objection{last, "the edges are cut short: they must end with -1"};
        last = lines.front().number;
        const std::vector<std::string_view> words = chunks(lines.front().text, " \t");
        for (const std::string_view& word : words) {
            if ((word == "-1" || word == "EOF") && from == none && &word == &words.back())
                return edges;
            if (word == "-1" && adjacency) {
                from = none;
            } else if (from == none) {
                from = vertex_from_one(lines.front(), word, vertices);
            } else {
                edges.emplace_back(from, vertex_from_one(lines.front(), word, vertices));
                if (!adjacency) from = none;
            }
        }
    }
}

/// The six bits of each character, from the highest.
class Sextets {
public:
    explicit Sextets(std::string_view text) : text_(text) {}

    [[nodiscard]] std::int64_t left() const { return std::ssize(text_) * 6 - taken_; }
    /// Zeros follow the end.
    std::int64_t take(int bits) {
        std::int64_t value = 0;
        for (; bits > 0; --bits, ++taken_)
            value =
                value << 1 | (left() > 0 ? (text_[taken_ / 6] - '?') >> (5 - taken_ % 6) & 1 : 0);
        return value;
    }
    int take_size() {
        const std::int64_t small = take(6);
        return static_cast<int>(small < 63 ? small : take(18));
    }

private:
    std::string_view text_;
    std::int64_t taken_ = 0;
};

std::string_view code_of(const Line& line) {
    std::string_view code = trimmed(line.text);
    if (code.starts_with(">>") && has(code, "6<<")) code.remove_prefix(code.find("6<<") + 3);
    return code;
}

bool is_code(std::string_view code) {
    if (code.starts_with(':') || code.starts_with('&')) code.remove_prefix(1);
    return !code.empty() && std::ranges::all_of(code, [](char c) { return c >= '?' && c <= '~'; });
}

}  // namespace

std::optional<FoundGraph> as_tsplib(std::span<const Line> lines) {
    const auto key_of = [](const Line& line) {
        const std::vector<std::string_view> words = chunks(line.text, " \t:");
        return words.empty() ? "" : words[0];
    };
    std::map<std::string_view, std::pair<std::string_view, LineNumber>> header;
    for (; !lines.empty() && !key_of(lines.front()).ends_with("_SECTION");
         lines = lines.subspan(1)) {
        const std::vector<std::string_view> words = chunks(lines.front().text, " \t:");
        if (words.size() > 1 && has(lines.front().text, ":"))
            header[words[0]] = {words[1], lines.front().number};
    }
    if (lines.empty() && !header.contains("DIMENSION")) return {};
    if (header.contains("TYPE") && header["TYPE"].first != "HCP")
        throw Objection{header["TYPE"].second,
                        "only the type HCP is an undirected graph without weights"};
    if (lines.empty() || !header.contains("DIMENSION"))
        throw Objection{1, "a TSPLIB graph needs a DIMENSION and an EDGE_DATA_SECTION"};
    const std::optional<int> vertices = digits_value(header["DIMENSION"].first);
    GraphBuilder graph;
    graph.add_numbered(vertices, 1, header["DIMENSION"].second);
    std::vector<Move> fixed;
    for (; !lines.empty() && key_of(lines.front()) != "EOF"; lines = lines.subspan(1)) {
        const std::string_view key = key_of(lines.front());
        const bool fixes = key.starts_with("FIXED_EDGES");
        if (key.empty()) continue;
        if (!fixes && key != "EDGE_DATA_SECTION")
            throw Objection{lines.front().number, excerpt(key) + " begins no section of edges"};
        const bool adjacency = !fixes && header["EDGE_DATA_FORMAT"].first == "ADJ_LIST";
        for (const auto& [a, b] : take_section(lines, *vertices, adjacency)) {
            graph.add_edge(a, b);
            if (fixes) fixed.push_back({{0, a}, {0, b}});
        }
    }
    FoundGraph found = std::move(graph).finish("TSPLIB HCP");
    found.file.repeated_edges -= std::min(found.file.repeated_edges, fixed.size());
    found.file.fixed_edges = std::move(fixed);
    return found;
}

std::optional<FoundGraph> as_dimacs(std::span<const Line> lines) {
    const auto head = std::ranges::find_if(lines, [](const Line& line) {
        if (!trimmed(line.text).starts_with('p')) return false;
        const std::vector<std::string_view> words = chunks(line.text, " \t");
        return words.size() == 4 && words[0] == "p" && is_letter(words[1][0]) &&
               digits_value(words[2]) && digits_value(words[3]);
    });
    if (head == lines.end()) return {};
    const std::vector<std::string_view> sizes = chunks(head->text, " \t");
    if (!is_one_of(sizes[1], {"edge", "edges", "col"}))
        throw Objection{
            head->number,
            fmt::format("a DIMACS file of kind {} is directed, or no graph", excerpt(sizes[1]))};
    const int vertices = digits_value(sizes[2]).value();
    GraphBuilder graph;
    graph.add_numbered(vertices, 1, head->number);
    for (const Line& line : lines) {
        const std::vector<std::string_view> words = chunks(line.text, " \t");
        if (&line == &*head || words.empty() || is_one_of(words[0], {"c", "n", "#", "%"}) ||
            is_rule(line.text))
            continue;
        if (words[0] == "a")
            throw Objection{line.number, "this is an arc, and the graph must be undirected"};
        const bool is_edge = words[0] == "e" && words.size() >= 3 && words.size() <= 4;
        if (!is_edge && line.number < head->number) continue;
        if (!is_edge)
            throw Objection{line.number, "expected an edge, such as e 1 2, or a comment after c"};
        const int a = vertex_from_one(line, words[1], vertices);
        graph.add_edge(a, vertex_from_one(line, words[2], vertices));
    }
    FoundGraph found = std::move(graph).finish("DIMACS");
    // Some writers list each edge both ways, and count it once.
    const auto declared = static_cast<std::size_t>(digits_value(sizes[3]).value());
    if (declared != found.edges_listed &&
        declared != found.edges_listed - found.file.repeated_edges)
        throw Objection{head->number, fmt::format("this says {} edges, but the file has {}",
                                                  declared, found.edges_listed)};
    return found;
}

std::vector<const Line*> graph6_lines(std::span<const Line> lines) {
    constexpr int most_titles = 2;
    std::vector<const Line*> codes;
    int titles = 0;
    for (const Line& line : lines) {
        const std::string_view code = code_of(line);
        if (code.empty() || code.starts_with('#') || is_rule(code.starts_with("```") ? code : ""))
            continue;
        // Under a title, a lone word or bracket is more likely the end of another layout.
        if (is_code(code) && (titles == 0 || code.size() > 1)) {
            codes.push_back(&line);
        } else if (!codes.empty() || !has(code, " ") || !has_letter(code) ||
                   ++titles > most_titles) {
            return {};
        }
    }
    return codes;
}

FoundGraph from_graph6(const Line& line) {
    const std::string_view code = code_of(line);
    if (code.starts_with('&'))
        throw Objection{line.number, "this is digraph6, and the graph must be undirected"};
    const bool sparse = code.starts_with(':');
    Sextets bits(code.substr(sparse ? 1 : 0));
    const int vertices = bits.take_size();
    GraphBuilder graph;
    graph.add_numbered(vertices, 0, line.number);
    if (sparse) {
        // Each item moves on to a vertex, or joins the current one to an earlier one.
        const auto width = static_cast<int>(std::bit_width(std::max(1U, vertices - 1U)));
        for (std::int64_t current = 0; bits.left() > width;) {
            current += bits.take(1);
            const std::int64_t other = bits.take(width);
            if (other <= current && current < vertices)
                graph.add_edge(static_cast<int>(other), static_cast<int>(current));
            current = std::max(current, other);
        }
    }
    const std::int64_t spare = bits.left() - std::int64_t{vertices} * (vertices - 1) / 2;
    for (int b = 1; b < vertices && !sparse && spare >= 0; ++b) {
        for (int a = 0; a < b; ++a) {
            if (bits.take(1) != 0) graph.add_edge(a, b);
        }
    }
    if (!sparse && (spare < 0 || spare >= 6 || bits.take(6) != 0))
        throw Objection{line.number, fmt::format("as graph6 this has {} vertices, but is of the "
                                                 "wrong length for that; start a title with #",
                                                 vertices)};
    FoundGraph found = std::move(graph).finish(sparse ? "sparse6" : "graph6");
    found.file.line = line.number;
    return found;
}

}  // namespace ktour
