// The symmetries of a move graph: the flips of its rectangle, the motions of a surface or a box, or
// the automorphisms of a graph.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "ktour/system.hpp"
#include "ktour/text.hpp"
#include "problem/automorphisms.hpp"
#include "problem/move_graph.hpp"

namespace ktour {
namespace {

/// Where symmetries only save work, any group of them gives the same count. A surface or a box then
/// takes those of its whole, by which stored work is numbered.
Extent extent_to_turn(const Problem& problem) {
    const bool matter =
        problem.convention == Convention::distinct ||
        problem.symmetry.value_or(NamedSymmetry::left_right) != NamedSymmetry::left_right;
    return matter || is_flat(problem.board) ? without_margins(problem.board)
                                            : whole_of(problem.board);
}

}  // namespace

struct MoveGraph::Flip {
    SquareMap map;
    std::optional<NamedSymmetry> name;
};

// The bits of `kind` flip the short side, flip the long side, and transpose.
std::vector<MoveGraph::Flip> MoveGraph::flips_of(const Problem& problem) const {
    using enum NamedSymmetry;
    const Board& board = problem.board;
    const Extent extent = extent_to_turn(problem);
    const Square corner{extent.first[1], extent.first[2]};
    const bool transposes =
        height_ == width_ && (is_flat(board) || board.surface() == Surface::torus);
    const int kinds = !is_rectangle(board) ? 1 : transposes ? 8 : 4;
    std::vector<Flip> flips;
    for (int kind = 0; kind < kinds; ++kind) {
        const bool rows = (kind & (width_ > height_ ? 1 : 2)) != 0;
        const bool cols = (kind & (width_ > height_ ? 2 : 1)) != 0;
        const auto map = [=](Square square) {
            Square image{square.row - corner.row, square.col - corner.col};
            if (rows) image.row = extent.sides[1] - 1 - image.row;
            if (cols) image.col = extent.sides[2] - 1 - image.col;
            if (kind >= 4) std::swap(image.row, image.col);
            return Square{image.row + corner.row, image.col + corner.col};
        };
        const NamedSymmetry straight = rows && cols ? half_turn : rows ? top_bottom : left_right;
        const NamedSymmetry swapped = rows != cols ? quarter_turn : rows ? antidiagonal : diagonal;
        flips.push_back({map, kind >= 4 ? swapped : straight});
    }
    flips.front().name.reset();
    return flips;
}

Symmetry MoveGraph::symmetry_of(const SquareMap& map) const {
    Symmetry images;
    for (const Square place : places_) {
        if (images.emplace_back(id(map(place))) < 0) return {};
    }
    return images;
}

Symmetry MoveGraph::wanted_symmetry(const Problem& problem) const {
    if (!problem.symmetry) return {};
    const std::vector<Flip> flips = flips_of(problem);
    const auto flip = std::ranges::find(flips, problem.symmetry, &Flip::name);
    Symmetry images = flip == flips.end() ? Symmetry() : symmetry_of(flip->map);
    if (!images.empty()) return images;
    throw Error(fmt::format("the board has no {} symmetry: {}", name(*problem.symmetry),
                            flip != flips.end()            ? "its holes have none"
                            : !is_rectangle(problem.board) ? "it is no rectangle"
                            : is_flat(problem.board) || problem.board.surface() == Surface::torus
                                ? "it is not square"
                                : "only two of its edges are joined"));
}

void MoveGraph::find_symmetries(const Problem& problem, const Symmetry& wanted) {
    const Board& board = problem.board;
    std::set<Symmetry> known;
    const auto add = [&](Symmetry images) {
        const auto keeps = [&](const std::vector<Link>& links) {
            return std::ranges::all_of(links, [&](Link link) {
                return std::ranges::binary_search(links, image_of(link, images));
            });
        };
        if (images.empty() || !keeps(required_) || !keeps(forbidden_) ||
            !known.insert(images).second)
            return false;
        take(2 * sizeof(SquareId) * images.size());
        symmetries_.push_back(std::move(images));
        return true;
    };
    const std::vector<Flip> flips = flips_of(problem);
    for (const Flip& flip : flips) {
        if (add(symmetry_of(flip.map))) flip_names_.push_back(flip.name);
    }
    if (!wanted.empty())
        wanted_flip_ = std::ranges::find(symmetries_, wanted) - symmetries_.begin();

    const bool distinct = problem.convention == Convention::distinct;
    if (board.graph() && distinct) {
        std::vector<Link> all = links();
        all.insert(all.end(), forbidden_.begin(), forbidden_.end());
        for (Symmetry& images : automorphisms(size(), all)) add(std::move(images));
    }
    // Only a search has any use for the rest, and none takes a larger board.
    if (is_flat(board) || board.graph() || size() > max_search_squares) return;
    for (const SquareMap& motion : motions_of(board, extent_to_turn(problem))) {
        for (const Flip& flip : flips)
            add(symmetry_of([&](Square square) { return motion(flip.map(square)); }));
    }
}

}  // namespace ktour
