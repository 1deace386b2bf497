#include "sweep/route/legs.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "runtime/digest.hpp"

namespace ktour {
namespace {

/// The touched slots' profiles are tabulated, and there are up to 3 to this power.
constexpr int most_touched = 12;
/// A frontier this small gives too little work to share out, so a leg may touch all of it.
constexpr int small_frontier = 7;

using Turns = std::set<int>;

/// The turns from `first` up to `last`, and the vertices that they involve.
struct LegExtent {
    int first;
    int last;
    Turns touched;
    /// The vertex in each slot. The parity slot, if any, comes after these.
    std::vector<int> slots;

    [[nodiscard]] int slot_of(int turn) const {
        return static_cast<int>(std::ranges::find(slots, turn) - slots.begin());
    }
};

Slots slots_touched(std::span<const Step> steps) {
    Slots touched = 0;
    for (const Step& step : steps) {
        touched |= slot_bit(step.slot);
        for (const Exit& exit : step.exits) touched |= slot_bit(exit.slot);
    }
    return touched;
}

/// Puts the middle where the wider half touches the fewest slots, as that makes the smallest tiles.
void halve(Leg& leg) {
    const std::span<const Step> steps = leg.steps;
    int narrowest = max_slots + 1;
    for (std::size_t middle = 0; middle < steps.size(); ++middle) {
        const Slots first = slots_touched(steps.first(middle)) | leg.parity;
        const Slots second = slots_touched(steps.subspan(middle)) | leg.parity;
        const int wider = std::max(std::popcount(first), std::popcount(second));
        if (wider >= narrowest) continue;
        narrowest = wider;
        leg.middle = middle;
        leg.tile_slots = {leg.touched & ~first, leg.touched & ~second};
    }
}

class LegCutter {
public:
    LegCutter(const SweepOrder& order, const LegRange& range)
        : order_(order), range_(range), odd_left_(order.odd_edges), unseen_(order.vertices) {
        for (const Turn& turn : order.turns) edges_left_.push_back(turn.edges);
        if (order.turns.back().edges > 0) frontier_.insert(order.hub());
        for (int turn = 0; turn < range.first; ++turn) (void)take_turn(turn, {}, 0);
    }

    Legs run(const Halt& halt) {
        Legs legs;
        std::map<Leg, std::size_t> known;
        LegExtent extent = next_extent(range_.first);
        for (;;) {
            Slots& slots = legs.frontiers.emplace_back(parity_slot(extent));
            for (const int turn : frontier_) slots |= slot_bit(extent.slot_of(turn));
            legs.turns.push_back(extent.first);
            Leg leg = take(extent);
            LegExtent next = next_extent(extent.last);
            connect(leg, extent, next);
            const auto [shape, fresh] = known.emplace(leg, legs.shapes.size());
            if (fresh) legs.shapes.push_back(std::move(leg));
            legs.sequence.push_back(shape->second);
            if (extent.first == extent.last) return legs;
            halt.check();
            extent = std::move(next);
        }
    }

private:
    [[nodiscard]] std::vector<int> frontier() const { return in_slot_order(frontier_); }

    [[nodiscard]] Slots parity_slot(const LegExtent& extent) const {
        return order_.needs_odd ? slot_bit(static_cast<int>(extent.slots.size())) : 0;
    }

    // With fewer untouched slots, a few chunks would have nearly all of a leg's work. The legs on
    // which shards rest cannot heed that.
    [[nodiscard]] std::size_t most_in_a_phase() const {
        constexpr int least_untouched = 5;
        if (range_.touched == max_slots) return most_touched;
        return std::clamp(order_.cost.frontier - least_untouched, small_frontier, most_touched);
    }

    // A leg is as many whole phases as touch no more than half of the frontier, or else as much of
    // one phase as can be tabulated.
    [[nodiscard]] LegExtent next_extent(int first) const {
        const auto half =
            static_cast<std::size_t>(std::max(small_frontier, (order_.cost.frontier + 1) / 2));
        // On a wide board the last legs reach no new squares, and would make the largest chunks.
        const int steps = order_.cost.frontier > 2 * small_frontier ? most_steps - 1 : most_steps;
        LegExtent extent{first, first, first == range_.last ? touched_next() : Turns(), {}};
        bool has_whole_phase = false;
        Turns touched;
        std::size_t retiring = 0;
        const auto stop = std::ranges::upper_bound(range_.stops, first);
        const int last = stop == range_.stops.end() ? range_.last : std::min(*stop, range_.last);
        for (int turn = first; turn < std::min(first + steps, last); ++turn) {
            add_touched(turn, touched);
            retiring += order_.turns[turn].on_behalf_of ? 0 : 1;
            const bool fits = involved(touched).size() < max_slots;
            if (turn == first && !fits) throw Error("the sweep's frontier is too wide");
            const std::size_t active = touched.size() - retiring;
            const bool too_wide = !fits || std::ssize(touched) > range_.touched ||
                                  active > (has_whole_phase ? half : most_in_a_phase());
            if (turn > first && too_wide) break;
            const bool ends_phase =
                turn + 1 == last || order_.turns[turn + 1].phase != order_.turns[turn].phase;
            if (ends_phase || !has_whole_phase) extent = {first, turn + 1, touched, {}};
            has_whole_phase = has_whole_phase || ends_phase;
        }
        // A leg that touches very few slots has so many chunks that its route outgrows them.
        for (const int turn : range_.touched < max_slots ? frontier() : std::vector<int>()) {
            if (std::ssize(extent.touched) < std::min(range_.touched, small_frontier))
                extent.touched.insert(turn);
        }
        extent.slots = in_slot_order(involved(extent.touched));
        return extent;
    }

    void add_touched(int turn, Turns& touched) const {
        touched.insert(order_.turns[turn].on_behalf_of.value_or(turn));
        for (const Onward edge : order_.turns[turn].onward) touched.insert(edge.to);
    }

    /// For the last leg, which has no steps. Where turns are left, its layer is cut into chunks as
    /// their first phase will want it. At a cut, any half of the frontier will do.
    [[nodiscard]] Turns touched_next() const {
        Turns touched;
        const int next = range_.last;
        for (int turn = next;
             turn < order_.taken && order_.turns[turn].phase == order_.turns[next].phase; ++turn) {
            add_touched(turn, touched);
        }
        std::erase_if(touched, [&](int turn) { return !frontier_.contains(turn); });
        if (next < order_.taken || order_.taken == order_.hub()) return touched;
        const std::vector<int> slots = frontier();
        const auto quarter = std::ssize(slots) / 4;
        return {slots.begin() + quarter, slots.end() - quarter};
    }

    [[nodiscard]] std::vector<int> in_slot_order(const Turns& turns) const {
        std::vector<int> slots(turns.begin(), turns.end());
        std::ranges::sort(slots, {}, [&](int turn) { return order_.turns[turn].across; });
        return slots;
    }

    [[nodiscard]] Turns involved(Turns touched) const {
        touched.insert(frontier_.begin(), frontier_.end());
        return touched;
    }

    Leg take(const LegExtent& extent) {
        Leg leg;
        for (const int turn : extent.slots) {
            const Slots bit = slot_bit(extent.slot_of(turn));
            if (extent.touched.contains(turn)) leg.touched |= bit;
            if (order_.turns[turn].colour == Colour::dark) leg.dark |= bit;
        }
        leg.parity = parity_slot(extent);
        leg.touched |= leg.parity;
        for (int turn = extent.first; turn < extent.last; ++turn) {
            leg.steps.push_back(take_turn(turn, extent, leg.parity));
        }
        halve(leg);
        return leg;
    }

    Step take_turn(int turn, const LegExtent& extent, Slots parity) {
        Step step;
        const std::optional<int> stays = order_.turns[turn].on_behalf_of;
        step.slot = extent.slot_of(stays.value_or(turn));
        step.stays = stays.has_value();
        if (!stays && frontier_.erase(turn) == 0) --unseen_;
        const auto decide_edge_at = [&](int vertex) {
            if (frontier_.insert(vertex).second) --unseen_;
            const int left = --edges_left_[vertex];
            if (left < 2)
                (left == 0 ? step.need_two : step.need_one) |= slot_bit(extent.slot_of(vertex));
        };
        for (const Onward edge : order_.turns[turn].onward) {
            step.exits.push_back({extent.slot_of(edge.to), edge.odd, edge.required});
            decide_edge_at(edge.to);
            if (stays) decide_edge_at(*stays);
            if (edge.odd && --odd_left_ == 0) step.need_two |= parity;
        }
        if (unseen_ == 0) {
            step.all_left = parity;
            for (const int left : frontier_) *step.all_left |= slot_bit(extent.slot_of(left));
        }
        return step;
    }

    /// Where each vertex of the frontier, or its image, goes from one leg to the next.
    template <class Image>
    [[nodiscard]] SlotMap slot_map(const LegExtent& from, const LegExtent& to, Image image) const {
        SlotMap map;
        map.fill(retired);
        for (const int turn : frontier_) {
            map[from.slot_of(turn)] = static_cast<std::uint8_t>(to.slot_of(image(turn)));
        }
        map[from.slots.size()] = static_cast<std::uint8_t>(to.slots.size());
        return map;
    }

    void connect(Leg& leg, const LegExtent& extent, const LegExtent& next) const {
        leg.carried = slot_map(extent, next, [](int turn) { return turn; });
        const int mirror = extent.first < extent.last ? order_.turns[extent.last - 1].mirror : -1;
        if (mirror < 0) return;
        const auto image = [&](int turn) { return order_.mirrors[mirror][turn]; };
        if (std::ranges::all_of(frontier_, [&](int t) { return frontier_.contains(image(t)); })) {
            leg.mirrored = slot_map(extent, next, image);
        }
    }

    const SweepOrder& order_;
    LegRange range_;
    Turns frontier_;
    std::vector<int> edges_left_;
    int odd_left_;
    int unseen_;
};

}  // namespace

std::uint64_t digest_of(const Legs& legs) {
    Digest digest;
    for (const Leg& leg : legs.shapes) {
        for (const Step& step : leg.steps) {
            digest.add_number(step.slot);
            for (const Exit& exit : step.exits) {
                digest.add_number(edge_code(exit.slot, exit.odd, exit.required));
            }
        }
        digest.add(std::as_bytes(std::span(leg.carried)));
        if (leg.mirrored) digest.add(std::as_bytes(std::span(*leg.mirrored)));
    }
    for (const std::size_t shape : legs.sequence) digest.add_number(shape);
    return digest.value();
}

Legs cut_into_legs(const SweepOrder& order, const LegRange& range, const Halt& halt) {
    return LegCutter(order, range).run(halt);
}

}  // namespace ktour
