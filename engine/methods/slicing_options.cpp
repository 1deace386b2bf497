#include "methods/slicing_options.hpp"

#include <fmt/format.h>

#include "ktour/boards.hpp"
#include "ktour/text.hpp"

namespace ktour {

Slicing slicing_on(const std::optional<std::vector<Square>>& squares, const Cut& cut,
                   const MoveGraph& graph, const Board& board) {
    if (!squares) return {cut, std::nullopt};
    std::vector<Vertex> vertices;
    for (const Square square : *squares) {
        if (!board.is_hole(square) && std::ranges::count(cut.vertices, graph.id(square)) > 0) {
            vertices.push_back(graph.id(square));
            continue;
        }
        std::string names;
        for (const Vertex vertex : cut.vertices) {
            if (vertex < graph.size()) names += " " + square_name(graph.place(vertex), board);
        }
        throw Error(fmt::format("cannot slice on {}: the squares between the halves are{}",
                                square_name(square, board), names));
    }
    return {cut, vertices};
}

Slice named_slice(const Slicing& slicing, const std::vector<Square>& squares,
                  const Options& options, const Board& board) {
    const std::string& digits = options.slice.value();
    if (digits.size() != squares.size() || digits.find_first_not_of("012") != std::string::npos) {
        std::string names;
        for (const Square square : squares) names += " " + square_name(square, board);
        throw Error(fmt::format("{} is no slice: it needs a digit from 0 to 2 for each of{}",
                                excerpt(digits), names));
    }
    const std::vector<Square> named = options.slice_on.value_or(squares);
    Pattern pattern = digits;
    for (std::size_t i = 0; i < squares.size() && std::ranges::is_permutation(named, squares); ++i)
        pattern[i] = digits[std::ranges::find(named, squares[i]) - named.begin()];
    return slicing.slice_of(pattern);
}

}  // namespace ktour
