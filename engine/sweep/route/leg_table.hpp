// What a leg's steps do to the touched slots. It is the same for every chunk, so it is worked out
// once: the profiles of those slots after each step, and the transitions into each.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/arena.hpp"
#include "sweep/route/legs.hpp"

namespace ktour {

enum class Edit : std::uint8_t { keep, move, join, insert };

/// An end that an edit involves: its slot, and how many touched ends lie below it.
struct EndPlace {
    std::uint8_t slot = 0;
    std::uint8_t touched_below = 0;
};

/// Places in Step::exits.
using ExitsTaken = std::array<std::uint8_t, 2>;
inline constexpr std::uint8_t no_exit = UINT8_MAX;

/// For a move, `first` is the end before the step and `second` after it. The ends of a join are
/// placed as before the step, and those of an insert as after it.
struct Transition {
    std::uint32_t from;
    Edit edit;
    EndPlace first;
    EndPlace second;
    ExitsTaken exits{};
};

/// The touched slots' profiles at one point of a leg, in ascending order of their tiles.
struct Stage {
    std::vector<Profile> states;
    std::vector<std::uint8_t> ends;
    /// For each state, the first that is in a later tile.
    std::vector<std::uint32_t> tile_end;
    std::vector<std::uint32_t> first_transition;
    std::vector<Transition> transitions;

    [[nodiscard]] std::span<const Transition> into(std::size_t state) const {
        return {transitions.data() + first_transition[state],
                transitions.data() + first_transition[state + 1]};
    }
};

struct LegTable {
    /// One before the first step, and one after each.
    std::vector<Stage> stages;
    /// No counter grows by more than this many bits anywhere in the leg.
    int growth_bits = 0;

    [[nodiscard]] std::size_t bytes() const;
};

/// `most_other_ends` is the most ends that any chunk has in its untouched slots. `room` grows by
/// what making it takes, and if it cannot, there is no table.
[[nodiscard]] std::optional<LegTable> make_leg_table(const Leg& leg,
                                                     const std::vector<Profile>& first_states,
                                                     int most_other_ends, Grant& room,
                                                     Arena& arena);

}  // namespace ktour
