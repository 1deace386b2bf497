#include "search/root_cases.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <optional>
#include <set>

namespace ktour {
namespace {

using Moves = std::vector<Move>;

constexpr SymmetrySet every_symmetry{0xff};

Move ordered(SquareId a, SquareId b) { return std::minmax(a, b); }

/// A case without its moves, if it is the least of its orbit under `group`. `image(symmetry)` gives
/// a key that orders the cases.
template <class Image>
std::optional<RootCase> if_least(const MoveGraph& graph, SymmetrySet group, const Image& image) {
    std::array<decltype(image(0)), every_symmetry.size()> orbit{image(0)};
    auto end = orbit.begin() + 1;
    RootCase root;
    for (std::size_t g = 1; g < graph.symmetries().size(); ++g) {
        if (!group[g]) continue;
        const auto key = image(g);
        if (key < orbit.front()) return {};
        root.stabiliser[g] = key == orbit.front();
        root.images[g] = std::find(orbit.begin(), end, key) == end;
        *end++ = key;
    }
    return root;
}

std::vector<RootCase> path_cases(const Instance& instance, const Halt& halt) {
    const MoveGraph& graph = *instance.graph;
    SymmetrySet group;
    for (std::size_t g = 0; g < graph.symmetries().size(); ++g) {
        group[g] = instance.is_kept_by(graph.symmetries()[g]);
    }
    std::vector<RootCase> roots;
    for (SquareId first = 0; first < graph.size(); ++first) {
        halt.check();
        if (instance.from.value_or(first) != first) continue;
        for (SquareId last = instance.clues.empty() ? first : 0; last < graph.size(); ++last) {
            if (instance.to.value_or(last) != last || !instance.may_end_on(first, last)) continue;
            const auto image = [&](std::size_t g) {
                return ordered(graph.symmetries()[g][first], graph.symmetries()[g][last]);
            };
            if (std::optional<RootCase> root = if_least(graph, group, image)) {
                root->moves = {{first, last}};
                roots.push_back(std::move(*root));
            }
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

/// The moves at the pivots, which the limit on cases keeps far below 64. A set of them is a word in
/// which the first move is the highest bit.
class PivotMoves {
public:
    using Set = std::uint64_t;

    PivotMoves(const MoveGraph& graph, const std::vector<SquareId>& pivots) {
        std::set<Move> all;
        for (const SquareId pivot : pivots) {
            for (const SquareId to : graph.moves(pivot)) all.insert(ordered(pivot, to));
        }
        moves_.assign(all.rbegin(), all.rend());
        for (const Symmetry& symmetry : graph.symmetries()) {
            std::vector<Set>& images = images_.emplace_back();
            for (const auto& [a, b] : moves_) images.push_back(only(symmetry[a], symmetry[b]));
        }
    }

    [[nodiscard]] Set only(SquareId a, SquareId b) const {
        return Set{1} << (std::ranges::find(moves_, ordered(a, b)) - moves_.begin());
    }

    [[nodiscard]] Set image(Set set, std::size_t symmetry) const {
        Set result = 0;
        for (; set != 0; set &= set - 1) result |= images_[symmetry][std::countr_zero(set)];
        return result;
    }

    /// In ascending order.
    [[nodiscard]] Moves list(Set set) const {
        Moves moves(std::popcount(set));
        for (auto move = moves.rbegin(); set != 0; set &= set - 1) {
            *move++ = moves_[std::countr_zero(set)];
        }
        return moves;
    }

private:
    Moves moves_;
    std::vector<std::vector<Set>> images_;
};

std::vector<RootCase> cycle_cases(const Instance& instance) {
    using Set = PivotMoves::Set;
    const MoveGraph& graph = *instance.graph;
    std::vector<SquareId> pivots;
    if (graph.symmetries().size() > 1) pivots = symmetric_pivots(graph);
    const PivotMoves moves(graph, pivots);

    std::vector<Set> cases{0};
    Set decided = 0;
    for (const SquareId pivot : pivots) {
        std::vector<Set> exits;
        for (const SquareId to : graph.moves(pivot)) exits.push_back(moves.only(pivot, to));
        const Set here = std::reduce(exits.begin(), exits.end());
        std::vector<Set> longer;
        for (const Set earlier : cases) {
            for (std::size_t a = 0; a < exits.size(); ++a) {
                for (std::size_t b = a + 1; b < exits.size(); ++b) {
                    // Two pivots one move apart must agree about that move.
                    const Set taken = exits[a] | exits[b];
                    if ((taken & decided) == (earlier & here)) longer.push_back(earlier | taken);
                }
            }
        }
        cases = std::move(longer);
        decided |= here;
    }
    std::vector<RootCase> roots;
    for (const Set set : cases) {
        const auto image = [&](std::size_t g) { return ~moves.image(set, g); };
        if (std::optional<RootCase> root = if_least(graph, every_symmetry, image)) {
            root->moves = moves.list(set);
            roots.push_back(std::move(*root));
        }
    }
    return roots;
}

}  // namespace

std::vector<RootCase> symmetric_root_cases(const Instance& instance, const Halt& halt) {
    if (instance.shape == Shape::numberings) return {RootCase{}};
    return instance.shape == Shape::cycles ? cycle_cases(instance) : path_cases(instance, halt);
}

std::vector<RootCase> reusing_root_cases(const Instance& instance) {
    if (instance.shape == Shape::cycles) return {RootCase{}};
    std::vector<RootCase> roots = path_cases(instance, Halt());
    const auto later_first = [](Move ends) { return std::pair(ends.second, ends.first); };
    for (RootCase& root : roots) {
        const auto [first, last] = root.moves.front();
        Moves images;
        for (const Symmetry& symmetry : instance.graph->symmetries()) {
            images.push_back(ordered(symmetry[first], symmetry[last]));
        }
        root.moves = {std::ranges::min(images, {}, later_first)};
    }
    std::ranges::sort(roots, {}, [&](const RootCase& root) { return later_first(root.moves[0]); });
    return roots;
}

std::vector<RootCase> naive_root_cases(const Instance& instance) {
    const MoveGraph& graph = *instance.graph;
    std::vector<RootCase> roots;
    for (SquareId start = 0; start < graph.size(); ++start) {
        if (instance.from.value_or(start) != start) continue;
        roots.push_back({.moves = {{start, start}}, .stabiliser = every_symmetry});
    }
    std::ranges::sort(roots, {},
                      [&](const RootCase& root) { return graph.place(root.moves.front().first); });
    return roots;
}

}  // namespace ktour
