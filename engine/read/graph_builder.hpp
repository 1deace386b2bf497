// A graph as a layout finds it, edge by edge.
#pragma once

#include <string>
#include <unordered_map>

#include "ktour/boards.hpp"
#include "read/layout.hpp"

namespace ktour {

struct FoundGraph {
    GraphFile file;
    /// With the loops and the repeats.
    std::size_t edges_listed = 0;

    friend bool operator==(const FoundGraph& a, const FoundGraph& b) {
        return a.file.board == b.file.board;
    }
};

/// Its methods throw Objection.
class GraphBuilder {
public:
    /// Adds the vertices whose names are so many numbers from `first`.
    void add_numbered(std::optional<int> count, int first, LineNumber line);
    /// The vertex of that name, which is added if it is new.
    int vertex(const std::string& name, LineNumber line);
    void add_edge(int a, int b) { graph_.edges.emplace_back(a, b); }

    /// Objects to names that are likely to be two spellings of one. With `strictly`, case and a
    /// full stop are enough for that.
    void check_spellings(bool strictly) const;
    /// Puts the vertices in one order however the lines come, so that checkpoints and shards agree.
    void sort_vertices();
    [[nodiscard]] FoundGraph finish(std::string_view format) &&;

private:
    struct Use {
        LineNumber first_line;
        int times = 0;
    };

    Graph graph_;
    std::vector<Use> uses_;
    std::unordered_map<std::string, int> vertices_;
};

}  // namespace ktour
