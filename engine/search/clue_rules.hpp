// The tree of the pruned search when clues fix steps in mid-tour.
//
// Fragments do not know their step numbers, so clues could only filter that search. Here the
// numbered stretches grow from the clues. A step can lie only on a free square at the right
// distance from the placed steps on both sides of it, over free squares, and every free square
// needs a step.
#pragma once

#include <algorithm>
#include <climits>
#include <span>
#include <vector>

#include "ktour/ktour.hpp"
#include "search/fragments.hpp"
#include "search/root_cases.hpp"
#include "search/spread.hpp"

namespace ktour {

template <int Words>
class ClueRules {
public:
    using Squares = Bitboard<Words>;
    using Choice = Clue;

    struct Node {
        Squares free;
        /// The steps that have a square, as a set of numbers.
        Squares placed;
        typename Fragments<Words>::Mates square_of{};
        /// The step to branch on, and where it may go.
        int step = 0;
        Squares options;
    };

    struct Trail {
        explicit Trail(SquareId squares) : domains(squares) {}
        /// Working space: the squares on which each step might fall.
        std::vector<Squares> domains;
    };

    ClueRules(const Instance& instance, ClueDistances distances)
        : moves_(*instance.graph),
          instance_(instance),
          closed_(instance.closure == Closure::closed),
          follows_paths_(distances == ClueDistances::along_free_squares),
          spread_(moves_),
          walks_(static_cast<std::size_t>(moves_.size) * (longest_walk + 1)) {
        for (SquareId square = 0; square < moves_.size; ++square) {
            walks_[square] = Squares::of(square);
        }
        for (int entry = moves_.size; entry < std::ssize(walks_); ++entry) {
            const SquareId square = entry % moves_.size;
            for (const SquareId next : instance.graph->moves(square)) {
                walks_[entry] |= walks_[entry - square - moves_.size + next];
            }
        }
    }

    Standing enter(const RootCase&, Node& node, Trail& trail) const {
        node = Node{};
        node.free = moves_.all;
        for (const Clue clue : instance_.clues) {
            if (!place(clue, node)) return Standing::dead_end;
        }
        return settle(node, trail.domains);
    }

    void choices(const Node& node, std::vector<Choice>& out) const {
        for (Squares to = node.options; to;) out.push_back({node.step, to.pop()});
    }

    Standing play(Choice choice, Node& node, Trail& trail) const {
        return place(choice, node) ? settle(node, trail.domains) : Standing::dead_end;
    }

    void tour(const RootCase&, const Node& node, const Trail&, std::span<SquareId> out) const {
        std::copy_n(node.square_of.begin(), out.size(), out.begin());
    }

    [[nodiscard]] static std::vector<SquareId> moves_of(Choice choice) {
        return {choice.step, choice.square};
    }

    [[nodiscard]] static int squares_left(const Node& node) { return node.free.count(); }

    [[nodiscard]] static bool follows(Choice choice, const std::vector<int>& steps) {
        return steps[choice.square] == choice.step;
    }

    /// The free squares beside a choice; a first tour is sought where they are fewest.
    [[nodiscard]] int exits(Choice choice, const Node& node) const {
        return (moves_.from[choice.square] & node.free).count();
    }

private:
    static constexpr int longest_walk = 24;
    static constexpr int no_step = -1;

    /// The squares that `length` moves could reach on an empty board.
    [[nodiscard]] const Squares& walk(SquareId from, int length) const {
        return length > longest_walk ? moves_.all : walks_[length * moves_.size + from];
    }

    /// The step one before or after, going round on a closed tour.
    [[nodiscard]] int beside(int step, int direction) const {
        const int next = step + direction;
        if (next >= 0 && next < moves_.size) return next;
        return closed_ ? next - direction * moves_.size : no_step;
    }

    [[nodiscard]] static bool is_missing(int step, const Node& node) {
        return step != no_step && !node.placed.has(step);
    }

    bool place(Clue clue, Node& node) const {
        if (!node.free.has(clue.square) || node.placed.has(clue.step)) return false;
        for (const int next : {beside(clue.step, -1), beside(clue.step, 1)}) {
            const bool known = next != no_step && node.placed.has(next);
            if (known && !moves_.from[clue.square].has(node.square_of[next])) return false;
        }
        node.free ^= Squares::of(clue.square);
        node.placed |= Squares::of(clue.step);
        node.square_of[clue.step] = static_cast<typename Fragments<Words>::Mate>(clue.square);
        return true;
    }

    /// Confines every missing step by its distance from the placed ones. Returns the squares of
    /// the placed steps that still lack a neighbour.
    Squares confine_by_distance(const Node& node, std::vector<Squares>& domains) const {
        for (Squares steps = moves_.all - node.placed; steps;) domains[steps.pop()] = node.free;
        Squares tips;
        for (Squares steps = node.placed; steps;) {
            const int step = steps.pop();
            for (const int direction : {-1, 1}) {
                int length = 0;
                Squares before = Squares::of(node.square_of[step]);
                for (int s = beside(step, direction); is_missing(s, node);
                     s = beside(s, direction)) {
                    ++length;
                    const bool follows = follows_paths_ && length <= Spread<Words>::useful_moves;
                    before = domains[s] &=
                        follows ? spread_(before) : walk(node.square_of[step], length);
                }
                tips |= Squares::of(node.square_of[step]).only_if(length > 0);
            }
        }
        return tips;
    }

    /// A free square with one exit must end the tour, and one with two that cannot end it must use
    /// both. False if that is impossible.
    bool confine_by_exits(const Node& node, Squares tips, std::vector<Squares>& domains) const {
        Squares one, two, three;
        for (Squares usable = node.free | tips; usable;) {
            const Squares& around = moves_.from[usable.pop()];
            three |= two & around;
            two |= one & around;
            one |= around;
        }
        const Squares starved = node.free - two;
        Squares may_end;
        int open_ends = 0;
        for (const int end : {0, moves_.size - 1}) {
            if (closed_ || node.placed.has(end)) continue;
            may_end |= domains[end];
            ++open_ends;
        }
        if ((starved - (may_end & one)) || starved.count() > open_ends) return false;
        if (starved.count() == open_ends) may_end = starved;

        const Squares tight = (node.free - three) - may_end;
        for (Squares steps = node.placed; steps;) {
            const int step = steps.pop();
            const Squares bound = moves_.from[node.square_of[step]] & tight;
            if (!bound) continue;
            const bool before = is_missing(beside(step, -1), node);
            if (before == is_missing(beside(step, 1), node)) continue;
            if (bound.count() > 1) return false;
            domains[beside(step, before ? -1 : 1)] &= bound;
        }
        return true;
    }

    /// A gap with little room fails soonest, and once filled it narrows the others.
    [[nodiscard]] int step_in_tightest_gap(const Node& node,
                                           const std::vector<Squares>& domains) const {
        int best = node.step;
        std::int64_t least = INT64_MAX;
        for (Squares steps = node.placed; steps;) {
            const int step = steps.pop();
            for (const int direction : {-1, 1}) {
                const int first = beside(step, direction);
                if (!is_missing(first, node)) continue;
                int room = 0;
                for (int s = first; is_missing(s, node); s = beside(s, direction))
                    room += domains[s].count();
                const std::int64_t options = domains[first].count();
                const std::int64_t score = room * options * options;
                if (score < least) std::tie(least, best) = std::pair(score, first);
            }
        }
        return best;
    }

    /// Picks the step to place next: one that some square depends on, or else the most confined
    /// one beside a placed step. False if a step or a square is left with nothing.
    bool pick_step(Node& node, const std::vector<Squares>& domains) const {
        Squares once, twice;
        int fewest = Squares::capacity + 1;
        for (Squares steps = moves_.all - node.placed; steps;) {
            const int step = steps.pop();
            twice |= once & domains[step];
            once |= domains[step];
            const int options = domains[step].count();
            if (options >= fewest) continue;
            const auto is_placed = [&](int s) { return s != no_step && node.placed.has(s); };
            if (options > 1 && !is_placed(beside(step, -1)) && !is_placed(beside(step, 1)))
                continue;
            fewest = options;
            node.step = step;
        }
        if (fewest == 0 || (node.free - once)) return false;
        if (follows_paths_ && fewest > 1) node.step = step_in_tightest_gap(node, domains);
        node.options = domains[node.step];
        if (const Squares dependent = node.free - twice) {
            node.options = Squares::of(dependent.lowest());
            Squares steps = moves_.all - node.placed;
            do {
                node.step = steps.pop();
            } while (!(domains[node.step] & node.options));
        }
        return true;
    }

    Standing settle(Node& node, std::vector<Squares>& domains) const {
        while (node.free) {
            const Squares tips = confine_by_distance(node, domains);
            if (!confine_by_exits(node, tips, domains) || !pick_step(node, domains)) {
                return Standing::dead_end;
            }
            if (node.options.count() > 1) return Standing::branching;
            if (!place({node.step, node.options.lowest()}, node)) return Standing::dead_end;
        }
        if (instance_.graph->required().empty() && instance_.closure != Closure::strictly_open)
            return Standing::tour;
        const std::vector<SquareId> path(node.square_of.begin(),
                                         node.square_of.begin() + moves_.size);
        return instance_.accepts(path) ? Standing::tour : Standing::dead_end;
    }

    MoveTable<Words> moves_;
    Instance instance_;
    bool closed_;
    bool follows_paths_;
    Spread<Words> spread_;
    std::vector<Squares> walks_;
};

}  // namespace ktour
