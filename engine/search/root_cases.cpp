#include "search/root_cases.hpp"

#include <algorithm>
#include <set>

namespace ktour {
namespace {

using Moves = std::vector<Move>;

constexpr SymmetrySet every_symmetry{0xff};

Moves image_of(const Moves& moves, const Symmetry& symmetry) {
    Moves image;
    for (const Move& move : moves) {
        image.emplace_back(std::minmax(symmetry[move.first], symmetry[move.second]));
    }
    std::ranges::sort(image);
    image.erase(std::unique(image.begin(), image.end()), image.end());
    return image;
}

/// Adds the case if it is the least of its orbit under `group`.
void add_if_least(RootCase root, const MoveGraph& graph, SymmetrySet group,
                  std::vector<RootCase>& roots) {
    std::vector<Moves> orbit{image_of(root.moves, graph.symmetries().front())};
    for (std::size_t g = 1; g < graph.symmetries().size(); ++g) {
        if (!group[g]) continue;
        Moves image = image_of(root.moves, graph.symmetries()[g]);
        if (image < orbit.front()) return;
        root.stabiliser[g] = image == orbit.front();
        root.images[g] = std::ranges::find(orbit, image) == orbit.end();
        orbit.push_back(std::move(image));
    }
    roots.push_back(std::move(root));
}

std::vector<RootCase> path_cases(const Question& question) {
    const MoveGraph& graph = *question.graph;
    SymmetrySet group;
    for (std::size_t g = 0; g < graph.symmetries().size(); ++g) {
        group[g] = question.is_kept_by(graph.symmetries()[g]);
    }
    std::vector<RootCase> roots;
    for (SquareId first = 0; first < graph.size(); ++first) {
        if (question.from.value_or(first) != first) continue;
        for (SquareId last = question.clues.empty() ? first : 0; last < graph.size(); ++last) {
            if (question.to.value_or(last) != last || !question.may_end_on(first, last)) continue;
            add_if_least({.moves = {{first, last}}}, graph, group, roots);
        }
    }
    return roots;
}

/// Whole orbits of squares with few moves: enough that a case is seldom its own image, and few
/// enough to list the cases. Empty when even one orbit gives too many.
std::vector<SquareId> symmetric_pivots(const MoveGraph& graph) {
    constexpr double most_cases = 50'000;
    constexpr double enough_cases = 500;
    std::vector<SquareId> pivots;
    double cases = 1;
    for (std::size_t moves = 3; moves <= MoveGraph::max_moves; ++moves) {
        for (SquareId square = 0; square < graph.size() && cases < enough_cases; ++square) {
            if (graph.moves(square).size() != moves) continue;
            std::set<SquareId> orbit;
            for (const Symmetry& symmetry : graph.symmetries()) orbit.insert(symmetry[square]);
            double more = cases;
            for (std::size_t i = 0; i < orbit.size(); ++i) {
                more *= static_cast<double>(moves * (moves - 1)) / 2;
            }
            if (square != *orbit.begin() || more > most_cases) continue;
            pivots.insert(pivots.end(), orbit.begin(), orbit.end());
            cases = more;
        }
    }
    return pivots;
}

// Two pivots one move apart may disagree about that move. One of them then has three moves, and
// the case is dropped: kept, it would be the same set of moves as some other disagreement.
bool has_two_moves_at(const Moves& moves, const std::vector<SquareId>& pivots) {
    return std::ranges::all_of(pivots, [&](SquareId pivot) {
        return std::ranges::count_if(moves, [&](const Move& move) {
                   return move.first == pivot || move.second == pivot;
               }) == 2;
    });
}

std::vector<RootCase> cycle_cases(const Question& question) {
    const MoveGraph& graph = *question.graph;
    std::vector<SquareId> pivots;
    if (graph.symmetries().size() > 1) pivots = symmetric_pivots(graph);

    std::vector<Moves> cases{{}};
    for (const SquareId pivot : pivots) {
        const auto to = graph.moves(pivot);
        std::vector<Moves> longer;
        for (const Moves& moves : cases) {
            for (std::size_t a = 0; a < to.size(); ++a) {
                for (std::size_t b = a + 1; b < to.size(); ++b) {
                    Moves& more = longer.emplace_back(moves);
                    more.insert(more.end(), {{pivot, to[a]}, {pivot, to[b]}});
                }
            }
        }
        cases = std::move(longer);
    }
    std::vector<RootCase> roots;
    for (const Moves& moves : cases) {
        RootCase root{.moves = image_of(moves, graph.symmetries().front())};
        if (has_two_moves_at(root.moves, pivots))
            add_if_least(std::move(root), graph, every_symmetry, roots);
    }
    return roots;
}

}  // namespace

std::vector<RootCase> pruned_root_cases(const Question& question) {
    if (question.shape == Shape::numberings) return {RootCase{}};
    return question.shape == Shape::cycles ? cycle_cases(question) : path_cases(question);
}

std::vector<RootCase> naive_root_cases(const Question& question) {
    const MoveGraph& graph = *question.graph;
    std::vector<RootCase> roots;
    for (SquareId start = 0; start < graph.size(); ++start) {
        if (question.from.value_or(start) != start) continue;
        roots.push_back({.moves = {{start, start}}, .stabiliser = every_symmetry});
    }
    std::ranges::sort(roots, {},
                      [&](const RootCase& root) { return graph.place(root.moves.front().first); });
    return roots;
}

}  // namespace ktour
