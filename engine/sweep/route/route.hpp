// All that a sweep knows before it counts: the live profiles of every leg, and what they will cost.
#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <vector>

#include "ktour/ktour.hpp"
#include "sweep/route/profile_passes.hpp"

namespace ktour {

/// A block's largest counter sets its width, and is about so many bits above the layer's mean.
inline constexpr double bits_above_mean = 2;

/// The bytes that a stored counter takes, on average, in a layer whose mean has so many bits.
constexpr double counter_bytes(double mean_bits) { return (mean_bits + bits_above_mean) / 8 + 0.5; }

struct SweepSize {
    /// Over all layers.
    double counters = 0;
    double profiles = 0;
    /// In units of one narrow counter's step; wide counters cost more.
    double work = 0;
    /// The work of the largest chunk of each leg, in all. No two threads can share that.
    double chain = 0;
    /// The rest are in bytes. Counters' widths are known only once they are counted, so the sizes
    /// of the layer and the chunk are forecasts that err on the high side.
    double largest_layer = 0;
    double largest_chunk = 0;
    double plan = 0;
    /// The usual length of the last layer's counters.
    double last_bits = 0;
};

struct PlanOptions {
    Shard shard{};
    /// Planning throws Error when it would take more than this.
    Bytes memory = 0;
    /// False to size a count without keeping what is needed to run it.
    bool to_run = true;
    bool tile_every_chunk = false;
    /// If not null, told how far the planning is, from 0 to 1.
    std::atomic<double>* fraction_made = nullptr;
    /// The profiles of the first layer, in the first leg's slots, and its counters' usual length.
    std::vector<Profile> first_profiles{Profile()};
    double first_bits = 0;
    /// Which profiles of the last layer are wanted; all if it is empty.
    std::function<bool(Profile)> wanted{};
    /// If set, in place of `wanted`: the profiles that are wanted from the layer before a leg,
    /// beside those that go on; null for none. The rows must outlive the plan.
    std::function<const Rows*(std::size_t leg, const ProfileSet& layer)> wanted_before{};
};

class SweepPlan {
public:
    /// Throws Halted.
    SweepPlan(Legs legs, PlanOptions options, Arena& arena, const Halt& halt);
    SweepPlan(const SweepPlan&) = delete;
    SweepPlan& operator=(const SweepPlan&) = delete;

    /// Without the last of all legs, which only receives the result.
    [[nodiscard]] const std::vector<const LegPlan*>& legs() const { return legs_; }
    [[nodiscard]] const Legs& layout() const { return all_legs_; }
    /// Whether a layer may hold blocks that do not go on.
    [[nodiscard]] bool leaves_blocks() const { return options_.wanted_before != nullptr; }
    /// How much dearer each leg is for the width of its counters.
    [[nodiscard]] double width_cost(std::size_t leg) const { return width_costs_[leg]; }

    /// Whether one of the first profiles leads to any that is wanted.
    [[nodiscard]] bool starts_from(Profile profile) const;
    /// The wanted profiles that the last layer can have.
    [[nodiscard]] std::vector<Profile> last_profiles() const;

    [[nodiscard]] const SweepSize& size() const { return size_; }
    /// A digest of the legs and their division into shards, the same in every shard.
    [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_; }

private:
    const ProfileSet* intern(ProfileSet set);
    void need_room(Bytes more) const;
    void go_forwards(std::size_t first_leg, const ProfileSet* from, const PassContext& context);
    void go_backwards(bool whole, const PassContext& context);
    void cut_to_shard(const PassContext& context);
    void pass_legs(std::size_t legs, const PassContext& context);
    void forecast();

    Legs all_legs_;
    PlanOptions options_;
    // A strip's sets and plans repeat, and each is made and held once.
    std::deque<ProfileSet> sets_;
    std::map<std::tuple<std::size_t, std::size_t, const ProfileSet*>, LegProfiles> known_profiles_;
    std::deque<LegPlan> plans_;
    std::vector<const LegProfiles*> reached_;
    std::vector<const LegPlan*> legs_;
    std::vector<double> width_costs_;
    Rows last_rows_;
    std::deque<Rows> united_rows_;
    Bytes held_ = 0;
    std::size_t legs_passed_ = 0;
    SweepSize size_;
    std::uint64_t fingerprint_ = 0;
};

}  // namespace ktour
