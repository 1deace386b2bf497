// Following profiles alone through a leg, before any counting: forwards to find those that can be
// reached, and backwards to keep those that can also finish.
#pragma once

#include <vector>

#include "runtime/mapping.hpp"
#include "runtime/runtime.hpp"
#include "sweep/kernel/pairings.hpp"
#include "sweep/route/profile_set.hpp"

namespace ktour {

/// A leg, the profiles that can reach it, and those that it leads to.
struct ReachedLeg {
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
    /// Of any of its blocks.
    int most_ends = 0;
    /// The most counters that it has at any stage.
    std::uint64_t peak = 0;
    /// The most that one of its tiles has, at any stage but the middle.
    std::uint64_t tile = 0;

    /// For another stage of the chunk, or another chunk of the bin.
    void add(const ChunkLoad& other) {
        *this = {work + other.work, std::max(most_ends, other.most_ends),
                 std::max(peak, other.peak), std::max(tile, other.tile)};
    }
    /// Where a tile may be as large as the chunk, cutting it gains nothing.
    [[nodiscard]] bool is_one_tile() const { return tile == peak; }
    /// The counters of a workspace for it: the middle stage, and a tile before and after a step.
    [[nodiscard]] std::uint64_t room() const { return peak + 2 * tile; }
    /// The same at the least, if it is divided: a block before and after an edit.
    [[nodiscard]] std::uint64_t least_room() const { return 2 * pairings[most_ends]; }
};

/// A leg with its dead profiles dropped.
struct LiveLeg {
    const ReachedLeg* reached = nullptr;
    /// The live profiles at each stage.
    std::vector<Rows> rows;
    std::vector<ChunkLoad> loads;

    /// In the layer at the start of the leg.
    double first_counters = 0;
    double first_profiles = 0;
    /// Over the stages after each step.
    double counters = 0;
    double profiles = 0;
    double work = 0;
    /// The most that any chunk has of ChunkLoad::room, and of the least room in which it can cross.
    double most_room = 0;
    double most_least_room = 0;
    /// The binary logarithm of the factor by which the sum of all counters is expected to grow.
    double growth = 0;

    [[nodiscard]] std::size_t bytes() const;
};

/// Profiles from outside the route, in parts that can be visited side by side. Each comes with the
/// length of its longest counter, and may come more than once.
struct ProfileSource {
    using Visitor = std::function<void(Profile, std::uint32_t bits)>;

    std::size_t parts = 0;
    std::function<void(std::size_t part, const Visitor&)> visit;
};

/// Nothing if the budget has no room for its table.
[[nodiscard]] std::optional<ReachedLeg> begin_leg(const Leg& leg, const ProfileSet& from,
                                                  Runtime& runtime);

/// One group's lanes for every state of every stage.
using Lattice = std::vector<std::vector<Lanes>>;

/// Its functions throw Halted, and return nothing if the budget has no room for their work.
class Pruner {
public:
    explicit Pruner(Runtime& runtime)
        : runtime_(runtime), seats_(runtime), dense_grant_(&runtime.memory) {}

    /// Work for one thread, on a set that has its chunks and states, while others find its rows.
    using Meanwhile = std::function<void(const ProfileSet&)>;

    /// The layer before `next`: what comes through the leg `before`, unless that is null, and from
    /// the sources.
    [[nodiscard]] std::optional<ProfileSet> reach(const ReachedLeg* before,
                                                  std::span<const ProfileSource> sources,
                                                  const Leg& next, const Meanwhile& meanwhile);
    /// The usual length of the counters in the sources of the last `reach`.
    [[nodiscard]] double bits_of_sources() const { return bits_of_sources_; }

    /// `live_after` are the live profiles of `reached.to`. With `whole` false, only the first stage
    /// is kept, which is enough for its loads but not to run it.
    [[nodiscard]] std::optional<LiveLeg> prune(const ReachedLeg& reached, const Rows& live_after,
                                               bool whole);

private:
    /// One worker's own.
    struct Tables {
        Lattice lattice;
        /// Over the sources' blocks: their counters, and those times their lengths.
        double counters = 0;
        double bits = 0;
    };
    class Arrivals;

    [[nodiscard]] bool make_room_for(const ReachedLeg* reached);
    /// For a DenseSet; null if there is no room. They are zero until the first `prune`, after which
    /// there may be no `reach`.
    [[nodiscard]] Lanes* dense_words(const ProfileSet& set);
    [[nodiscard]] std::optional<ProfileSet> empty_set(const Arrivals& arrivals, const Leg& next);
    [[nodiscard]] bool fill_rows(ProfileSet& set, const Arrivals& arrivals,
                                 const Meanwhile& meanwhile);

    static constexpr std::size_t least_gathered = 2048;

    Runtime& runtime_;
    Seats<Tables> seats_;
    /// Kept from leg to leg, as fresh memory is slow to come by.
    Mapping dense_;
    Grant dense_grant_;
    /// What the next layer is expected to have.
    std::size_t most_chunks_ = least_gathered;
    std::size_t most_states_ = least_gathered;
    double bits_of_sources_ = 0;
};

}  // namespace ktour
