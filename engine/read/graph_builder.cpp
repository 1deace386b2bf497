#include "read/graph_builder.hpp"

#include <numeric>

#include "text/text.hpp"

namespace ktour {

void GraphBuilder::add_numbered(std::optional<int> count, int first, LineNumber line) {
    if (!count || *count < 1 || *count > Graph::max_vertices)
        throw Objection{
            line, fmt::format("the number of vertices must be from 1 to {}", Graph::max_vertices)};
    for (int number = first; number < first + *count; ++number)
        vertex(std::to_string(number), line);
}

int GraphBuilder::vertex(const std::string& name, LineNumber line) {
    if (trimmed(name) != name) return vertex(std::string(trimmed(name)), line);
    if (name.empty()) throw Objection{line, "a cell that should name a vertex is empty"};
    const auto [known, is_new] = vertices_.try_emplace(composed(name), std::ssize(uses_));
    if (is_new) {
        if (uses_.size() == Graph::max_vertices)
            throw Objection{line, fmt::format("the graph has more than {} vertices", uses_.size())};
        graph_.names.push_back(name);
        uses_.push_back({line});
    }
    ++uses_[known->second].times;
    return known->second;
}

void GraphBuilder::check_spellings(bool strictly) const {
    std::unordered_map<std::string, std::size_t> alike;
    for (std::size_t vertex = 0; vertex < uses_.size(); ++vertex) {
        const std::string& name = graph_.names[vertex];
        const auto object = [&](std::string_view other, std::string_view remedy) {
            throw Objection{uses_[vertex].first_line,
                            fmt::format("{} and {} could be one vertex or two: {}", excerpt(name),
                                        excerpt(other), remedy)};
        };
        // A spreadsheet may write one column as 1.0 or 1E+00, and a space as one byte of its own.
        const std::optional<int> number = digits_value(name) ? std::nullopt : whole_number(name);
        std::string plainer =
            number && !only(name, "0123456789eE") ? std::to_string(*number) : name;
        if (!is_utf8(name)) std::erase(plainer, '\xa0');
        if (plainer != name && vertices_.contains(plainer)) object(plainer, "write it in one way");

        const std::vector<std::string_view> pieces = chunks(name, " ,;[]'");
        const auto is_vertex = [&](std::string_view piece) {
            return vertices_.contains(std::string(piece));
        };
        if (strictly && !pieces.empty() && pieces[0] != name &&
            std::ranges::all_of(pieces, is_vertex))
            throw Objection{uses_[vertex].first_line,
                            fmt::format("{} could be one name or a list of them: give each a "
                                        "cell, or give --graph-format",
                                        excerpt(name)),
                            true};

        std::string folded = lower_case(name);
        if (folded.ends_with('.')) folded.pop_back();
        const std::size_t other = alike.try_emplace(folded, vertex).first->second;
        if (strictly && other != vertex && std::ranges::count_if(folded, is_letter) > 1 &&
            std::min(uses_[vertex].times, uses_[other].times) == 1)
            object(graph_.names[other], "write it in one way, or give --graph-format to keep both");
    }
}

void GraphBuilder::sort_vertices() {
    std::vector<int> order(uses_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](int vertex) {
        return std::pair(graph_.names[vertex].size(), std::string_view(graph_.names[vertex]));
    });
    std::vector<int> place(order.size());
    std::vector<std::string> names;
    for (const int vertex : order) {
        place[vertex] = static_cast<int>(names.size());
        names.push_back(std::move(graph_.names[vertex]));
    }
    graph_.names = std::move(names);
    for (auto& [a, b] : graph_.edges) std::tie(a, b) = std::pair(place[a], place[b]);
}

FoundGraph GraphBuilder::finish(std::string_view format) && {
    // A name is printed as it is, so it must be safe for a terminal and for JSON.
    for (std::string& name : graph_.names) name = printable(name);
    const std::size_t listed = graph_.edges.size();
    const auto loops = static_cast<std::size_t>(
        std::ranges::count_if(graph_.edges, [](auto edge) { return edge.first == edge.second; }));
    Board board = Board::of_graph(std::move(graph_));
    const std::size_t repeats = listed - loops - board.graph()->edges.size();
    return {{std::move(board), format, repeats, loops}, listed};
}

}  // namespace ktour
