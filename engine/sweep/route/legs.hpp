// A sweep's order cut into legs: a few steps that touch only part of the frontier.
//
// The degrees of the untouched slots cut a layer into chunks, and each chunk crosses the whole leg
// without the others. That makes a chunk the unit for threads, for the cache and for the disk. Legs
// speak only of slots, so the legs of a strip repeat and are planned once.
//
// Large chunks outgrow the cache. Each half of a leg touches fewer slots still, and the degrees of
// the others cut a chunk into tiles, each of which crosses that half alone.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "sweep/kernel/profile.hpp"
#include "sweep/route/order.hpp"

namespace ktour {

/// In one leg. It keeps a counter's growth over the leg well inside a machine word.
inline constexpr int most_steps = 6;

struct Exit {
    int slot;
    bool odd;
    bool required;
    friend auto operator<=>(const Exit&, const Exit&) = default;
};

/// Retires one vertex: gives it the moves that it lacks, and drops it from the frontier.
struct Step {
    int slot = 0;
    std::vector<Exit> exits;
    /// Slots that have too few edges left to do with fewer moves than this after the step.
    Slots need_one = 0;
    Slots need_two = 0;
    /// The frontier after the step, once no vertex lies beyond it. The cycle may close only when
    /// all of that has two moves.
    std::optional<Slots> all_left;
    /// The vertex is not retired: it takes any of its exits that it has room for, or none.
    bool stays = false;
    friend auto operator<=>(const Step&, const Step&) = default;
};

/// Slots are in the order of OrderedSquare::across, and so are the ends in a pairing.
struct Leg {
    std::vector<Step> steps;
    Slots touched = 0;
    /// The stage between the halves: the number of steps in the first. The second is never empty.
    std::size_t middle = 0;
    /// For each half, the touched slots that it leaves alone.
    std::array<Slots, 2> tile_slots{};
    Slots dark = 0;
    /// The slot that has "two moves" while the odd edges so far are odd in number; 0 for none.
    Slots parity = 0;
    /// Each slot's place in the next leg.
    SlotMap carried{};
    /// If all that is left after this leg is its own mirror image: the place of each slot's image.
    /// A state and its image then have equally many completions, and only one is kept.
    std::optional<SlotMap> mirrored;
    friend auto operator<=>(const Leg&, const Leg&) = default;

    /// The tile of a state at a stage. The middle stage counts as the end of the first half.
    [[nodiscard]] Profile tile_of(Profile state, std::size_t stage) const {
        return state.within(tile_slots[stage > middle ? 1 : 0]);
    }
};

struct Legs {
    std::vector<Leg> shapes;
    /// The shape of each leg in turn. The last has no steps: its layer is the result.
    std::vector<std::size_t> sequence;
    /// The first turn of each leg.
    std::vector<int> turns;
    /// The slots of each leg that the frontier has before it. The others wait for new vertices.
    std::vector<Slots> frontiers;

    [[nodiscard]] const Leg& operator[](std::size_t leg) const { return shapes[sequence[leg]]; }
};

/// With this limit, or any lower, a leg that needs very few slots touches some more, which keeps
/// its route small. Without any, it has the legs on which shards and samples rest.
inline constexpr int widest_legs = max_slots - 1;
/// For a small budget. Below the last, the route grows faster than the chunks shrink.
inline constexpr std::array narrower_legs{11, 8, 6};

/// The turns from `first` up to `last`, in legs that touch at most so many slots unless they are a
/// single step. Narrower legs have smaller chunks, but pack and unpack their layers more often.
struct LegRange {
    int first = 0;
    int last = 0;
    int touched = max_slots;
    /// Turns, in ascending order, before each of which a leg must end.
    std::vector<int> stops{};
};

/// Throws Error if the frontier has more slots than a profile. Throws Halted.
[[nodiscard]] Legs cut_into_legs(const SweepOrder& order, const LegRange& range,
                                 const Halt& halt = Halt());

/// A digest of what the legs do.
[[nodiscard]] std::uint64_t digest_of(const Legs& legs);

}  // namespace ktour
