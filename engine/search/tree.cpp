#include "search/tree.hpp"

#include <fmt/format.h>

#include "search/clue_rules.hpp"
#include "search/first_tour.hpp"
#include "search/graph_rules.hpp"
#include "search/naive_rules.hpp"
#include "search/rule_cursor.hpp"

namespace ktour {
namespace {

template <class Rules, class CursorType = RuleCursor<Rules>>
class RuleTree final : public Tree {
public:
    RuleTree(Rules rules, SquareId squares, std::vector<RootCase> roots, CpuPath cpu)
        : parts_{std::move(rules), std::move(roots), squares, cpu} {}

    [[nodiscard]] const std::vector<RootCase>& roots() const override { return parts_.roots; }

    [[nodiscard]] std::unique_ptr<Cursor> cursor() const override {
        return std::make_unique<CursorType>(parts_);
    }

    [[nodiscard]] std::vector<SquareId> find_tour(
        [[maybe_unused]] std::uint64_t seed, [[maybe_unused]] const Halt& halt) const override {
        if constexpr (requires { &Rules::follows; }) {
            if (auto found = FirstTourFinder<Rules>(parts_, seed).find(halt))
                return std::move(found->tour);
        }
        return {};
    }

    std::size_t start_at_a_tour([[maybe_unused]] const Halt& halt) override {
        if constexpr (requires { &Rules::follows; }) {
            if (const auto found = FirstTourFinder<Rules>(parts_, 1).find(halt)) {
                parts_.first_tour.resize(found->tour.size());
                int step = 0;
                for (const SquareId square : found->tour) parts_.first_tour[square] = step++;
                return found->root;
            }
        }
        return 0;
    }

private:
    TreeParts<Rules> parts_;
};

/// Whether the knight's own rules, with their kernel, apply.
bool suits_fragment_rules(const Instance& instance) {
    const MoveGraph& graph = *instance.graph;
    return !instance.folded && graph.required().empty() &&
           graph.most_moves() <= most_fragment_moves && !graph.has_triangle();
}

}  // namespace

bool is_searchable(const MoveGraph& graph) {
    return graph.size() <= max_search_squares && graph.most_moves() <= max_search_moves;
}

void check_searchable(const Instance& instance) {
    if (is_searchable(*instance.graph)) return;
    if (instance.graph->size() <= max_search_squares) {
        throw OutOfReach(fmt::format("a square has {} moves, and a search takes at most {}",
                                     instance.graph->most_moves(), max_search_moves));
    }
    throw OutOfReach(fmt::format("the board has {} squares, and a search takes at most {}",
                                 instance.graph->size(), max_search_squares));
}

bool has_endings(const Instance& instance, TreeKind kind) {
    return kind == TreeKind::pruned && instance.shape != Shape::numberings &&
           instance.graph->size() <= Bitboard<1>::capacity && suits_fragment_rules(instance);
}

std::unique_ptr<Tree> make_tree(const Instance& instance, TreeKind kind,
                                std::vector<RootCase> roots, CpuPath cpu, ClueDistances distances) {
    constexpr int widest = max_search_squares / 64;
    const int words = (instance.graph->size() + 63) / 64;
    const auto make = [&]<class Rules, class CursorType = RuleCursor<Rules>>(auto... more) {
        return std::unique_ptr<Tree>(std::make_unique<RuleTree<Rules, CursorType>>(
            Rules(instance, more...), instance.graph->size(), std::move(roots), cpu));
    };
    if (kind == TreeKind::naive) {
        if (words == 1) return make.operator()<NaiveRules<1>>();
        return make.operator()<NaiveRules<widest>>();
    }
    if (instance.shape == Shape::numberings) {
        if (words == 1) return make.operator()<ClueRules<1>>(distances);
        if (words <= 4) return make.operator()<ClueRules<4>>(distances);
        return make.operator()<ClueRules<widest>>(distances);
    }
    if (!suits_fragment_rules(instance)) {
        // The hub is a vertex too.
        const int vertices = (instance.folded ? instance.folded->size : instance.graph->size()) + 1;
        if (vertices <= Bitboard<1>::capacity) return make.operator()<GraphRules<1>>();
        if (vertices <= Bitboard<3>::capacity) return make.operator()<GraphRules<3>>();
        return make.operator()<GraphRules<widest + 1>>();
    }
    if (words == 1) return make.operator()<FragmentRules<1>, FragmentCursor<1>>();
    if (words == 2) return make.operator()<FragmentRules<2>, FragmentCursor<2>>();
    if (words <= 4) return make.operator()<FragmentRules<4>>();
    return make.operator()<FragmentRules<widest>>();
}

}  // namespace ktour
