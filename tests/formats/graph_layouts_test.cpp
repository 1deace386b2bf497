// Random graphs in every layout, under titles and headers of random words.
#include <set>

#include "ktour/boards.hpp"
#include "random_text.hpp"

namespace ktour {
namespace {

using NamedEdges = std::set<std::pair<std::string, std::string>>;

NamedEdges edges_of(const Graph& graph) {
    NamedEdges edges;
    for (const auto& [a, b] : graph.edges)
        edges.insert(std::minmax(graph.names[a], graph.names[b]));
    return edges;
}

/// Its vertices are numbered from 0, and each has an edge. Some are in two parts, of which none
/// is a single edge: a first row whose names never recur is a header.
Graph random_graph(Random& random) {
    Graph graph;
    const int size = between(random, 4, 14);
    const int percent = one_of(random, {10, 25, 40, 60});
    std::vector<int> order;
    for (int vertex = 0; vertex < size; ++vertex) {
        graph.names.push_back(std::to_string(vertex));
        order.push_back(vertex);
    }
    shuffle(order, random);
    const int second_part = size > 5 && random.below(8) == 0 ? between(random, 3, size - 3) : size;
    for (int b = 1; b < size; ++b) {
        if (b == second_part) continue;
        const int first = b < second_part ? 0 : second_part;
        const int joined = random.below(3) == 0 ? between(random, first, b - 1) : b - 1;
        for (int a = first; a < b; ++a) {
            if (a == joined || between(random, 1, 100) <= percent)
                graph.edges.emplace_back(std::minmax(order[a], order[b]));
        }
    }
    std::ranges::sort(graph.edges);
    return graph;
}

class GraphWriter {
public:
    GraphWriter(Graph& graph, Random& random) : graph_(graph), random_(random) {}

    std::string edge_list() {
        rename(between(random_, 0, 4));
        if (random_.below(2) == 0) shuffle(graph_.edges, random_);
        const auto [before, between, after] =
            one_of<std::array<const char*, 3>>(random_, {{"", " ", ""},
                                                         {"", " ", ""},
                                                         {"", ",", ""},
                                                         {"", ",", ""},
                                                         {"", ";", ""},
                                                         {"", "\t", ""},
                                                         {"", ", ", ""},
                                                         {"\"", "\",\"", "\""},
                                                         {"[", ", ", "]"},
                                                         {"(", ", ", "),"},
                                                         {"| ", " | ", " |"}});
        const auto line = [&](const Cells& cells) {
            return fmt::format("{}{}{}\n", before, fmt::join(cells, between), after);
        };
        const int first_row = one_of(random_, {-1, -1, -1, 0, 1});
        const int weights = one_of(random_, {0, 0, 0, 5, 100, -1});
        std::string text = random_title(random_);
        if (const std::size_t head = random_.below(3);
            head == 0 || (first_row >= 0 && weights > 0)) {
            Cells header{random_word(random_) + "1", random_word(random_) + "s"};
            if (first_row >= 0)
                header.insert(header.begin(), between[0] == ',' && before[0] == 0 ? "" : "id");
            if (weights != 0) header.push_back(random_word(random_));
            text += line(header);
        } else if (head == 1 && first_row < 0) {
            text += fmt::format("{} {}\n", graph_.names.size(), graph_.edges.size());
        }
        int row = first_row;
        for (const auto& [a, b] : graph_.edges) {
            Cells cells{graph_.names[a], graph_.names[b]};
            if (first_row >= 0) cells.insert(cells.begin(), std::to_string(row++));
            if (weights > 0) cells.push_back(std::to_string(test::between(random_, 1, weights)));
            if (weights < 0) cells.push_back(fmt::format("0.{}", test::between(random_, 1, 99)));
            text += line(cells);
        }
        return text;
    }

    std::string pairs() {
        rename(between(random_, 0, 4));
        const auto [before, each, between, after] = one_of<std::array<const char*, 4>>(
            random_, {{"edges = [", "('{}', '{}')", ", ", "]"},
                      {"[", "[{},{}]", ",", "]"},
                      {"", "{} -- {}", "\n", ""},
                      {"", "{}-{}", "\n", ""},
                      {"", "e {} {}", "\n", ""},
                      {"", "{} {} {{'weight': 2}}", "\n", ""},
                      {"graph G {\n", "  {} -- {};", "\n", "\n}"}});
        Cells edges;
        for (const auto& [a, b] : graph_.edges)
            edges.push_back(fmt::format(fmt::runtime(each), graph_.names[a], graph_.names[b]));
        return fmt::format("{}{}{}{}\n", random_title(random_), before, fmt::join(edges, between),
                           after);
    }

    std::string adjacency() {
        const std::size_t style = random_.below(6);
        rename(between(random_, 0, style < 2 ? 1 : 4));
        const bool both_ways = style < 2 || random_.below(2) == 0;
        std::vector<Cells> lists(graph_.names.size());
        for (const auto& [a, b] : graph_.edges) {
            lists[a].push_back(graph_.names[b]);
            if (both_ways) lists[b].push_back(graph_.names[a]);
        }
        const auto [before, each, between, joiner, after] =
            std::array<std::array<const char*, 5>, 6>{
                {{"", "{1}", " ", "\n", ""},
                 {"[", "[{1}]", ", ", ", ", "]"},
                 {"", "{} {}", " ", "\n", ""},
                 {"", "{}: {}", " ", "\n", ""},
                 {"", "{}: {}", ", ", "\n", ""},
                 {"graph = {\n", "  '{}': [{}]", ", ", ",\n", "\n}"}}}[style];
        Cells rows;
        for (std::size_t vertex = 0; vertex < lists.size(); ++vertex)
            rows.push_back(fmt::format(fmt::runtime(each), graph_.names[vertex],
                                       fmt::join(lists[vertex], between)));
        return fmt::format("{}{}{}{}\n", random_title(random_), before, fmt::join(rows, joiner),
                           after);
    }

    std::string matrix() {
        const bool has_labels = random_.below(3) == 0;
        if (has_labels) rename(between(random_, 0, 4));
        const std::size_t size = graph_.names.size();
        const std::string between =
            has_labels ? text_of(random_, {",", "\t", " "}) : text_of(random_, {",", " ", ""});
        std::vector<Cells> rows(size, Cells(size, "0"));
        for (const auto& [a, b] : graph_.edges) rows[a][b] = rows[b][a] = "1";
        std::string text = random_title(random_) +
                           (!has_labels && random_.below(3) == 0 ? fmt::format("{}\n", size) : "");
        if (has_labels) text += fmt::format("{}{}\n", between, fmt::join(graph_.names, between));
        for (std::size_t row = 0; row < size; ++row)
            text += fmt::format("{}{}\n", has_labels ? graph_.names[row] + between : "",
                                fmt::join(rows[row], between));
        return text;
    }

    std::string with_keywords() {
        rename(1);
        const bool dimacs = random_.below(2) == 0;
        std::string text = fmt::format(
            fmt::runtime(dimacs ? "c {}\np edge {} {}\n"
                                : "NAME : {}\nTYPE : HCP\nDIMENSION : {}\nEDGE_DATA_SECTION\n"),
            random_word(random_), graph_.names.size(), graph_.edges.size());
        for (const auto& [a, b] : graph_.edges)
            text += fmt::format("{}{} {}\n", dimacs ? "e " : "", a + 1, b + 1);
        return text + (dimacs ? "" : "-1\nEOF\n");
    }

    std::string graph6() {
        const int size = static_cast<int>(graph_.names.size());
        const bool sparse = random_.below(2) == 0 && !std::has_single_bit(graph_.names.size());
        std::vector<bool> bits;
        const auto add_item = [&](int vertex) {
            for (auto bit = std::bit_width(size - 1U) + 1; bit-- > 0;)
                bits.push_back((vertex >> bit & 1) != 0);
        };
        for (int b = 1; b < size; ++b) {
            if (sparse) add_item(b);
            for (int a = 0; a < b; ++a) {
                const bool is_edge = std::ranges::count(graph_.edges, std::pair(a, b)) > 0;
                if (!sparse) bits.push_back(is_edge);
                if (sparse && is_edge) add_item(a);
            }
        }
        bits.resize((bits.size() + 5) / 6 * 6, sparse);
        std::string code = (sparse ? ":" : "") + std::string(1, static_cast<char>('?' + size));
        for (std::size_t at = 0; at < bits.size(); ++at) {
            if (at % 6 == 0) code += '?';
            code.back() = static_cast<char>(code.back() + (bits[at] ? 32 >> at % 6 : 0));
        }
        return text_of(random_, {"", "# a comment\n", sparse ? ">>sparse6<<" : ">>graph6<<"}) +
               code + "\n";
    }

private:
    void rename(int style) {
        for (int vertex = 0; vertex < std::ssize(graph_.names); ++vertex) {
            const std::string letter(1, static_cast<char>('A' + vertex));
            graph_.names[vertex] =
                std::array{std::to_string(vertex), std::to_string(vertex + 1), letter,
                           "v" + std::to_string(vertex), letter + "shire"}[style];
        }
    }

    Graph& graph_;
    Random& random_;
};

TEST(Layouts, AGraphIsReadRightlyOrRefused) {
    Random random(82);
    Score score;
    for (int round = 0; round < rounds(3000) && !HasFailure(); ++round) {
        Graph graph = random_graph(random);
        const auto write = one_of(
            random, {&GraphWriter::edge_list, &GraphWriter::edge_list, &GraphWriter::edge_list,
                     &GraphWriter::pairs, &GraphWriter::adjacency, &GraphWriter::adjacency,
                     &GraphWriter::matrix, &GraphWriter::with_keywords, &GraphWriter::graph6});
        const std::string text = (GraphWriter(graph, random).*write)();
        SCOPED_TRACE(text);
        score.add([&] {
            std::istringstream in(text);
            const Graph read = read_graph(in, "in.txt").board.graph().value();
            EXPECT_TRUE(edges_of(read) == edges_of(graph) &&
                        read.names.size() == graph.names.size());
        });
    }
}

}  // namespace
}  // namespace ktour
