// Finds one tour quickly, for a listing to start from.
//
// On a large board a depth-first search that errs early may never recover. This one therefore
// gives up soon and starts again at random. It also branches where the exits are fewest, which
// leaves the roomy middle of the board for last; the counting order does not.
#pragma once

#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

#include "runtime/random.hpp"
#include "search/clue_rules.hpp"
#include "search/rule_cursor.hpp"

namespace ktour {

template <int Words>
void promising_choices(const FragmentRules<Words>& rules, const Fragments<Words>& node,
                       Random& random, std::vector<typename FragmentRules<Words>::Choice>& out) {
    using Squares = Bitboard<Words>;
    const auto options = [&](SquareId square) {
        return (rules.moves().from[square] & node.planes.live) - Squares::of(node.mates[square]);
    };
    if (!node.planes.ends) return rules.choices(node, out);
    SquareId pivot = node.planes.ends.lowest();
    for (Squares ends = node.planes.ends; ends;) {
        const SquareId end = ends.pop();
        if (options(end).count() < options(pivot).count()) pivot = end;
    }
    for (Squares to = options(pivot); to;) {
        out.push_back({pivot, to.pop(), FragmentRules<Words>::none});
    }
    random.shuffle(out);
    // Warnsdorff's rule, left out now and then so that no two descents need be alike.
    if (random.below(8) == 0) return;
    std::ranges::sort(out, {}, [&](const auto& choice) {
        return options(choice.first).count() + (node.planes.ends.has(choice.first) ? 1 : 0);
    });
}

template <int Words>
void promising_choices(const ClueRules<Words>& rules, const typename ClueRules<Words>::Node& node,
                       Random& random, std::vector<Clue>& out) {
    rules.choices(node, out);
    random.shuffle(out);
    if (random.below(8) == 0) return;
    std::ranges::sort(out, {}, [&](Clue choice) { return rules.exits(choice, node); });
}

template <class Rules>
class FirstTourFinder {
public:
    struct Find {
        std::size_t root;
        std::vector<SquareId> tour;
    };

    FirstTourFinder(const TreeParts<Rules>& tree, std::uint64_t seed)
        : tree_(tree), trail_(tree.squares), nodes_(tree.squares + 1), random_(seed) {}

    /// Nothing if there is no tour, or if none turns up within a few seconds' worth of tries.
    std::optional<Find> find(const Halt& halt) {
        std::vector<std::size_t> hopeful(tree_.roots.size());
        std::iota(hopeful.begin(), hopeful.end(), 0);
        long spent = 0;
        for (unsigned descent = 1; !hopeful.empty() && spent < most_tries; ++descent) {
            halt.check();
            const std::size_t pick = random_.below(hopeful.size());
            const RootCase& root = tree_.roots[hopeful[pick]];
            // Every second descent may go on half as long again, every fourth twice as long...
            const long allowance = tree_.squares * (2L + (descent & -descent)) / 2;
            tries_left_ = allowance;
            const Standing standing = tree_.rules.enter(root, nodes_[0], trail_);
            if (const Node* const node = descend(nodes_.data(), standing)) {
                Find found{hopeful[pick], std::vector<SquareId>(tree_.squares)};
                tree_.rules.tour(root, *node, trail_, found.tour);
                return found;
            }
            spent += allowance - tries_left_;
            if (tries_left_ > 0) {
                hopeful[pick] = hopeful.back();
                hopeful.pop_back();
            }
        }
        return {};
    }

private:
    using Node = typename Rules::Node;
    static constexpr long most_tries = 10'000'000;

    const Node* descend(Node* node, Standing standing) {
        if (standing != Standing::branching) return standing == Standing::tour ? node : nullptr;
        std::vector<typename Rules::Choice> choices;
        promising_choices(tree_.rules, *node, random_, choices);
        for (const auto& choice : choices) {
            if (--tries_left_ <= 0) break;
            node[1] = *node;
            const Node* const found = descend(node + 1, tree_.rules.play(choice, node[1], trail_));
            if (found != nullptr) return found;
        }
        return nullptr;
    }

    const TreeParts<Rules>& tree_;
    typename Rules::Trail trail_;
    std::vector<Node> nodes_;
    Random random_;
    long tries_left_ = 0;
};

}  // namespace ktour
