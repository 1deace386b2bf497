#include "search/root_cases.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <numeric>
#include <optional>
#include <set>

namespace ktour {
namespace {

using Links = std::vector<Link>;

constexpr std::size_t most_pivot_moves = 8;

template <class Keep>
SymmetrySet symmetries_that(const MoveGraph& graph, const Keep& keep) {
    SymmetrySet set;
    for (std::uint32_t g = 0; g < graph.symmetries().size(); ++g) {
        if (keep(graph.symmetries()[g])) set.push_back(g);
    }
    return set;
}

SymmetrySet every_symmetry(const MoveGraph& graph) {
    return symmetries_that(graph, [](const Symmetry&) { return true; });
}

/// A case without its moves, if it is the least of its orbit under `group`. `image(symmetry)` gives
/// a key that orders the cases.
template <class Image>
std::optional<RootCase> if_least(const SymmetrySet& group, const Image& image) {
    const auto own = image(0);
    if (std::ranges::any_of(group, [&](std::size_t g) { return image(g) < own; })) return {};
    std::set<decltype(image(0))> orbit;
    RootCase root{{}, {}, {}};
    for (const std::uint32_t g : group) {
        if (image(g) == own) root.stabiliser.push_back(g);
        if (orbit.insert(image(g)).second) root.images.push_back(g);
    }
    return root;
}

std::vector<RootCase> path_cases(const Instance& instance, const Halt& halt) {
    const MoveGraph& graph = *instance.graph;
    const SymmetrySet group = symmetries_that(
        graph, [&](const Symmetry& symmetry) { return instance.is_kept_by(symmetry); });
    std::vector<RootCase> roots;
    for (SquareId first = 0; first < graph.size(); ++first) {
        halt.check();
        if (instance.from.value_or(first) != first) continue;
        for (SquareId last = instance.clues.empty() ? first : 0; last < graph.size(); ++last) {
            if (instance.to.value_or(last) != last || !instance.may_end_on(first, last)) continue;
            const auto image = [&](std::size_t g) {
                return ordered(graph.symmetries()[g][first], graph.symmetries()[g][last]);
            };
            if (std::optional<RootCase> root = if_least(group, image)) {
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
    for (std::size_t moves = 3; moves <= most_pivot_moves; ++moves) {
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

    PivotMoves(const MoveGraph& graph, const std::vector<SquareId>& pivots,
               const SymmetrySet& group)
        : images_(graph.symmetries().size()) {
        std::set<Link> all;
        for (const SquareId pivot : pivots) {
            for (const SquareId to : graph.moves(pivot)) all.insert(ordered(pivot, to));
        }
        moves_.assign(all.rbegin(), all.rend());
        for (const std::uint32_t g : group) {
            const Symmetry& symmetry = graph.symmetries()[g];
            for (const auto& [a, b] : moves_) images_[g].push_back(only(symmetry[a], symmetry[b]));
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
    [[nodiscard]] Links list(Set set) const {
        Links moves(std::popcount(set));
        for (auto move = moves.rbegin(); set != 0; set &= set - 1) {
            *move++ = moves_[std::countr_zero(set)];
        }
        return moves;
    }

private:
    Links moves_;
    std::vector<std::vector<Set>> images_;
};

std::vector<RootCase> cycle_cases(const Instance& instance) {
    using Set = PivotMoves::Set;
    const MoveGraph& graph = *instance.graph;
    std::vector<SquareId> pivots;
    if (graph.symmetries().size() > 1) pivots = symmetric_pivots(graph);
    SymmetrySet group = every_symmetry(graph);
    // Where every orbit is large, one square is still left in place by some symmetries.
    const std::size_t exits_of_first = graph.moves(0).size();
    if (pivots.empty() && !graph.is_plain() && !instance.distinct && exits_of_first > 2 &&
        exits_of_first <= std::numeric_limits<Set>::digits) {
        pivots = {0};
        group = symmetries_that(graph, [](const Symmetry& symmetry) { return symmetry[0] == 0; });
    }
    const PivotMoves moves(graph, pivots, group);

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
        if (std::optional<RootCase> root = if_least(group, image)) {
            root->moves = moves.list(set);
            roots.push_back(std::move(*root));
        }
    }
    return roots;
}

}  // namespace

std::vector<RootCase> symmetric_root_cases(const Instance& instance, const Halt& halt) {
    if (instance.shape == Shape::numberings) return {RootCase{}};
    if (instance.folded) return {{.moves = {}, .stabiliser = every_symmetry(*instance.graph)}};
    return instance.shape == Shape::cycles ? cycle_cases(instance) : path_cases(instance, halt);
}

std::vector<RootCase> reusing_root_cases(const Instance& instance) {
    if (instance.shape == Shape::cycles) return {RootCase{}};
    std::vector<RootCase> roots = path_cases(instance, Halt());
    const auto later_first = [](Link ends) { return std::pair(ends.second, ends.first); };
    for (RootCase& root : roots) {
        const auto [first, last] = root.moves.front();
        Links images;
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
        roots.push_back({.moves = {{start, start}}, .stabiliser = every_symmetry(graph)});
    }
    std::ranges::sort(roots, {},
                      [&](const RootCase& root) { return graph.place(root.moves.front().first); });
    return roots;
}

}  // namespace ktour
