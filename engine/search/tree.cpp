#include "search/tree.hpp"

#include <fmt/core.h>

#include "run/units.hpp"
#include "search/clue_rules.hpp"
#include "search/naive_rules.hpp"
#include "search/rule_cursor.hpp"
#include "search/scout.hpp"

namespace ktour {
namespace {

template <class Rules, class CursorType = RuleCursor<Rules>>
class RuleTree final : public Tree {
public:
    RuleTree(const Question& question, std::vector<RootCase> roots, const TreeOptions& options)
        : parts_{Rules(question), std::move(roots), question.graph->size(), options.cpu,
                 std::make_unique<EndingTable>(remembers ? options.endings_table : 0)} {}

    [[nodiscard]] const std::vector<RootCase>& roots() const override { return parts_.roots; }

    [[nodiscard]] std::unique_ptr<Cursor> cursor() const override {
        return std::make_unique<CursorType>(parts_);
    }

    std::size_t scout([[maybe_unused]] const std::function<bool()>& keep_going) override {
        if constexpr (requires { &Rules::follows; }) {
            if (const auto found = Scout<Rules>(parts_).find(keep_going)) {
                parts_.guide.resize(found->tour.size());
                int step = 0;
                for (const SquareId square : found->tour) parts_.guide[square] = step++;
                return found->root;
            }
        }
        return 0;
    }

private:
    static constexpr bool remembers = std::is_same_v<CursorType, FragmentCursor<1>>;

    TreeParts<Rules> parts_;
};

template <class Rules, class CursorType = RuleCursor<Rules>>
std::unique_ptr<Tree> tree_of(const Question& question, const TreeOptions& options) {
    const bool naive = options.kind == TreeKind::naive;
    return std::make_unique<RuleTree<Rules, CursorType>>(
        question, naive ? naive_root_cases(question) : pruned_root_cases(question), options);
}

}  // namespace

std::unique_ptr<Tree> make_tree(const Question& question, const TreeOptions& options) {
    constexpr int widest = max_search_squares / 64;
    const int words = (question.graph->size() + 63) / 64;
    if (words > widest) {
        throw OutOfReach(fmt::format("the board has {} squares, and a search takes at most {}",
                                     question.graph->size(), max_search_squares));
    }
    if (options.kind == TreeKind::naive) {
        if (words == 1) return tree_of<NaiveRules<1>>(question, options);
        return tree_of<NaiveRules<widest>>(question, options);
    }
    if (question.shape == Shape::numberings) {
        if (words == 1) return tree_of<ClueRules<1>>(question, options);
        if (words <= 4) return tree_of<ClueRules<4>>(question, options);
        return tree_of<ClueRules<widest>>(question, options);
    }
    if (words == 1) return tree_of<FragmentRules<1>, FragmentCursor<1>>(question, options);
    if (words == 2) return tree_of<FragmentRules<2>, FragmentCursor<2>>(question, options);
    if (words <= 4) return tree_of<FragmentRules<4>>(question, options);
    return tree_of<FragmentRules<widest>>(question, options);
}

}  // namespace ktour
