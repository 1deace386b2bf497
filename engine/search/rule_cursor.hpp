// A Cursor for any set of rules: a stack of nodes, and plain recursion to count or visit below it.
#pragma once

#include <memory>
#include <vector>

#include "search/fragment_counter.hpp"
#include "search/fragment_rules.hpp"
#include "search/pulse_meter.hpp"
#include "search/tree.hpp"

namespace ktour {

/// What all cursors of a tree share.
template <class Rules>
struct TreeParts {
    Rules rules;
    std::vector<RootCase> roots;
    SquareId squares;
    CpuPath cpu;
    std::unique_ptr<EndingTable> endings;
    /// The step of each square in the guide tour; empty without one.
    std::vector<int> guide{};
};

template <class Rules>
class RuleCursor : public Cursor {
public:
    explicit RuleCursor(const TreeParts<Rules>& tree)
        : tree_(tree), trail_(tree.squares), levels_(1) {}

    bool enter(std::size_t root) final {
        root_ = root;
        depth_ = 0;
        return arrive(levels_[0], tree_.rules.enter(tree_.roots[root], levels_[0].node, trail_));
    }

    [[nodiscard]] int choices() const final {
        return static_cast<int>(levels_[depth_].choices.size());
    }

    bool descend(int choice) final {
        if (depth_ + 1 == levels_.size()) levels_.emplace_back();
        const bool alive = step(levels_[depth_], choice, levels_[depth_ + 1]);
        depth_ += alive ? 1 : 0;
        return alive;
    }

    void ascend() final { --depth_; }

    [[nodiscard]] int guided_choice() const final { return guided_choice(levels_[depth_]); }

    bool count(const Pulse& pulse) override {
        return explore(pulse, [](const Level&, PulseMeter& meter) { ++meter.tours; });
    }

    bool visit(const Pulse& pulse, const TourSink& sink) final {
        std::vector<SquareId> tour(tree_.squares);
        return explore(pulse, [&](const Level& level, PulseMeter&) {
            tree_.rules.tour(tree_.roots[root_], level.node, trail_, tour);
            sink(tour);
        });
    }

    void jump_to(const Cursor& other) final {
        const auto& source = static_cast<const RuleCursor&>(other);
        levels_[0] = source.levels_[source.depth_];
        trail_ = source.trail_;
        root_ = source.root_;
        depth_ = 0;
    }

protected:
    [[nodiscard]] const typename Rules::Node& node() const { return levels_[depth_].node; }
    [[nodiscard]] const TreeParts<Rules>& tree() const { return tree_; }

private:
    struct Level {
        typename Rules::Node node{};
        std::vector<typename Rules::Choice> choices;
    };

    bool arrive(Level& level, Standing standing) const {
        level.choices.clear();
        if (standing == Standing::branching) tree_.rules.choices(level.node, level.choices);
        return standing == Standing::tour || !level.choices.empty();
    }

    bool step(const Level& parent, int choice, Level& child) {
        child.node = parent.node;
        return arrive(child, tree_.rules.play(parent.choices[choice], child.node, trail_));
    }

    [[nodiscard]] int guided_choice([[maybe_unused]] const Level& level) const {
        if constexpr (requires { tree_.rules.follows(level.choices[0], tree_.guide); }) {
            for (int choice = 0; !tree_.guide.empty() && choice < std::ssize(level.choices);
                 ++choice) {
                if (tree_.rules.follows(level.choices[choice], tree_.guide)) return choice;
            }
        }
        return 0;
    }

    template <class OnTour>
    bool explore(const Pulse& pulse, const OnTour& on_tour) {
        levels_.resize(tree_.squares + 1);
        PulseMeter meter(pulse);
        explore(&levels_[depth_], meter, on_tour);
        return meter.flush();
    }

    template <class OnTour>
    void explore(Level* level, PulseMeter& meter, const OnTour& on_tour) {
        const int count = static_cast<int>(level->choices.size());
        if (count == 0) return on_tour(*level, meter);
        if (!meter.tick()) return;
        meter.tries += count;
        for (int turn = 0, choice = guided_choice(*level); turn < count; ++turn) {
            if (step(*level, choice, level[1])) explore(level + 1, meter, on_tour);
            choice = choice + 1 == count ? 0 : choice + 1;
        }
    }

    const TreeParts<Rules>& tree_;
    typename Rules::Trail trail_;
    std::vector<Level> levels_;
    std::size_t root_ = 0;
    std::size_t depth_ = 0;
};

/// Counts with the tuned kernel.
template <int Words>
class FragmentCursor final : public RuleCursor<FragmentRules<Words>> {
public:
    using RuleCursor<FragmentRules<Words>>::RuleCursor;

    bool count(const Pulse& pulse) override {
        if (this->choices() == 0) return pulse(1, 0);
        if (!counter_) {
            const auto& parts = this->tree();
            counter_ = FragmentCounter<Words>::make(parts.rules.moves(), parts.cpu, *parts.endings);
        }
        return counter_->count(this->node(), pulse);
    }

private:
    std::unique_ptr<FragmentCounter<Words>> counter_;
};

}  // namespace ktour
