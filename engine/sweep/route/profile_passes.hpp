// The two passes over profiles alone that precede a count: forwards to find those that can be
// reached, and backwards to keep those that can also finish.
#pragma once

#include <vector>

#include "runtime/arena.hpp"
#include "runtime/halt.hpp"
#include "runtime/machine.hpp"
#include "sweep/route/profile_set.hpp"

namespace ktour {

/// A leg, the profiles that can reach it, and those that it leads to.
struct LegProfiles {
    const Leg* leg = nullptr;
    const ProfileSet* from = nullptr;
    const ProfileSet* to = nullptr;
    LegTable table;
    /// For each state after the last step.
    std::vector<Handover> handovers;
};

struct ChunkLoad {
    /// In units of one counter's step.
    float work = 0;
    /// The most counters that it has at any stage.
    std::uint64_t peak = 0;
    /// The most that one of its tiles has, at any stage but the middle.
    std::uint64_t tile = 0;

    /// Where a tile may be as large as the chunk, cutting it gains nothing.
    [[nodiscard]] bool is_one_tile() const { return tile == peak; }
    /// The counters of a workspace for it: the middle stage, and a tile before and after a step.
    [[nodiscard]] std::uint64_t room() const { return peak + 2 * tile; }
};

/// A leg with its dead profiles dropped.
struct LegPlan {
    const LegProfiles* reached = nullptr;
    /// The live profiles at each stage.
    std::vector<Rows> live;
    std::vector<ChunkLoad> loads;

    /// In the layer at the start of the leg.
    double first_counters = 0;
    double first_profiles = 0;
    /// Over the stages after each step.
    double counters = 0;
    double profiles = 0;
    double work = 0;
    /// The binary logarithm of the factor by which the sum of all counters is expected to grow.
    double growth = 0;
    /// What `live` takes with every stage kept.
    double whole_bytes = 0;

    [[nodiscard]] std::size_t bytes() const;
};

/// What the passes run on. They throw Halted.
struct PassContext {
    Arena& arena;
    const Halt& halt;
    /// Called before a large allocation; throws Error if there is no room.
    std::function<void(Bytes)> need_room;
    /// What a pass may take for a while, only to go faster.
    Bytes spare;
    /// A chunk of up to this many counters fits the cache, and is faster as one tile.
    std::uint64_t one_tile_peak;
};

[[nodiscard]] LegProfiles begin_leg(const Leg& leg, const ProfileSet& from);

[[nodiscard]] ProfileSet reach(const LegProfiles& reached, const Leg& next,
                               const PassContext& context);

/// `live_after` are the live profiles of `reached.to`. With `whole` false, only the first stage
/// is kept, which is enough to size a count but not to run it.
[[nodiscard]] LegPlan prune(const LegProfiles& reached, const Rows& live_after, bool whole,
                            const PassContext& context);

}  // namespace ktour
