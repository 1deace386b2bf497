// A Cursor for any set of rules: a stack of nodes, each with the list of its choices.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "search/fragment_counter.hpp"
#include "search/fragment_rules.hpp"
#include "search/tree.hpp"

namespace ktour {

/// What all cursors of a tree share.
template <class Rules>
struct TreeParts {
    Rules rules;
    std::vector<RootCase> roots;
    SquareId squares;
    CpuPath cpu;
    /// The step of each square in the tour whose choices come first; empty without one.
    std::vector<int> first_tour{};
};

/// It is its own walk too, on the levels of its stack below the node where it stands.
template <class Rules>
class RuleCursor : public Cursor, private Walk {
public:
    explicit RuleCursor(const TreeParts<Rules>& tree)
        : Walk(tree.squares), tree_(tree), trail_(tree.squares), levels_(1), tour_(tree.squares) {}

    bool enter(std::size_t root) final {
        root_ = root;
        here_ = 0;
        const Standing standing = tree_.rules.enter(tree_.roots[root], levels_[0].node, trail_);
        settled_ = tree_.squares - Rules::squares_left(levels_[0].node);
        return arrive(levels_[0], standing);
    }

    [[nodiscard]] int choices() const final {
        return static_cast<int>(levels_[here_].choices.size());
    }

    [[nodiscard]] ChoiceMoves moves_of(int choice) const final {
        return Rules::moves_of(levels_[here_].choices[choice]);
    }

    bool descend(int choice) final {
        if (here_ + 1 == levels_.size()) levels_.emplace_back();
        Level* const level = &levels_[here_];
        const bool alive = step(level, choice);
        settled_ = Rules::squares_left(level[0].node) - Rules::squares_left(level[1].node);
        here_ += alive ? 1 : 0;
        return alive;
    }

    void ascend() final { --here_; }

    [[nodiscard]] int squares_settled() const final { return settled_; }

    Walk& count(EndingTable* /*endings*/) override { return begin_walk(nullptr); }
    Walk& visit(const TourSink& sink) final { return begin_walk(&sink); }

    [[nodiscard]] std::span<const SquareId> tour() final { return tour_at(levels_[here_]); }

    void jump_to(const Cursor& other) final {
        const auto& source = static_cast<const RuleCursor&>(other);
        levels_[0] = source.levels_[source.here_];
        trail_ = source.trail_;
        root_ = source.root_;
        here_ = 0;
    }

protected:
    [[nodiscard]] const typename Rules::Node& node() const { return levels_[here_].node; }
    [[nodiscard]] const TreeParts<Rules>& tree() const { return tree_; }

private:
    struct Level {
        typename Rules::Node node{};
        std::vector<typename Rules::Choice> choices;
    };

    /// Lists a node's choices. False if it is a dead end.
    bool arrive(Level& level, Standing standing) const {
        auto& choices = level.choices;
        choices.clear();
        if (standing != Standing::branching) return standing == Standing::tour;
        tree_.rules.choices(level.node, choices);
        if constexpr (requires { &Rules::follows; }) {
            const auto follows = [&](const auto& choice) {
                return tree_.rules.follows(choice, tree_.first_tour);
            };
            if (!tree_.first_tour.empty()) {
                std::ranges::rotate(choices, std::ranges::find_if(choices, follows));
            }
        }
        return !choices.empty();
    }

    /// Makes the next level from one of this level's choices.
    bool step(Level* level, int choice) {
        level[1].node = level->node;
        return arrive(level[1], tree_.rules.play(level->choices[choice], level[1].node, trail_));
    }

    std::span<const SquareId> tour_at(const Level& level) {
        tree_.rules.tour(tree_.roots[root_], level.node, trail_, tour_);
        return tour_;
    }

    Walk& begin_walk(const TourSink* sink) {
        levels_.resize(tree_.squares + 1);
        sink_ = sink;
        depth_ = 0;
        forks_[0] = {0, choices(), choices()};
        uncounted_tries_ = choices();
        return *this;
    }

    Tally advance(int nodes) final {
        std::uint64_t tours = 0;
        std::uint64_t tries = std::exchange(uncounted_tries_, 0);
        Fork* const top = forks_.data();
        Fork* fork = top + depth_;
        Level* level = &levels_[here_ + depth_];
        while (nodes > 0) {
            if (fork->next == fork->end) {
                if (fork == top) {
                    depth_ = -1;
                    return {tours, tries};
                }
                --fork;
                --level;
            } else if (!step(level, fork->next++)) {
                continue;
            } else if (const auto count = static_cast<int>(level[1].choices.size()); count > 0) {
                *++fork = {0, count, count};
                ++level;
                tries += count;
                --nodes;
            } else if (sink_ != nullptr) {
                (*sink_)(tour_at(level[1]));
            } else {
                ++tours;
            }
        }
        depth_ = static_cast<int>(fork - top);
        return {tours, tries};
    }

    [[nodiscard]] int choice_of(int /*level*/, int child) const final { return child; }

    const TreeParts<Rules>& tree_;
    typename Rules::Trail trail_;
    std::vector<Level> levels_;
    std::vector<SquareId> tour_;
    std::size_t root_ = 0;
    /// The level on which the cursor stands.
    std::size_t here_ = 0;
    int settled_ = 0;
    const TourSink* sink_ = nullptr;
    std::uint64_t uncounted_tries_ = 0;
};

/// Counts with the tuned kernel.
template <int Words>
class FragmentCursor final : public RuleCursor<FragmentRules<Words>> {
public:
    using RuleCursor<FragmentRules<Words>>::RuleCursor;

    ktour::Walk& count(EndingTable* endings) override {
        if (!counter_) {
            counter_ = FragmentCounter<Words>::make(this->tree().rules.moves(), this->tree().cpu);
        }
        counter_->begin(this->node(), endings);
        return *counter_;
    }

private:
    std::unique_ptr<FragmentCounter<Words>> counter_;
};

}  // namespace ktour
