// A route is all that a pass knows before it counts: its legs, their live profiles, and what they
// will cost.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "sweep/route/filter.hpp"
#include "sweep/route/pruning.hpp"

namespace ktour {

/// A block's largest counter sets its width, and is about so many bits above the layer's mean.
inline constexpr double bits_above_mean = 2;

/// The bytes that a stored counter takes, on average, in a layer whose mean has so many bits.
constexpr double counter_bytes(double mean_bits) { return (mean_bits + bits_above_mean) / 8 + 0.5; }

struct RouteSize {
    /// Over all layers.
    double counters = 0;
    /// The rest are in bytes. Counters' widths are known only once they are counted, so the sizes
    /// of the layer and the chunk are forecasts that err on the high side.
    double largest_layer = 0;
    /// A worker's buffer for the largest chunk, and the least in which every chunk can cross.
    double largest_chunk = 0;
    double least_chunk = 0;
    /// The route itself, and one worker's tables.
    double route = 0;
    double tables = 0;
    /// The usual length of the last layer's counters.
    double last_bits = 0;
};

/// Three stages have an offset, a residue and a place in a list for each state, and one has a link.
inline constexpr Bytes table_bytes_per_state = 3 * (8 + 8 + 4) + 4;
/// The bytes of a worker's tables for one leg.
[[nodiscard]] Bytes table_bytes(const LiveLeg& leg);

/// All the profiles that can reach the layer before a leg, or the last.
struct ReachedLayer {
    int turn = 0;
    /// As in Legs.
    Slots frontier = 0;
    const ProfileSet* set = nullptr;
};

/// Profiles here have their slots numbered as by `frontier_after`.
struct RouteOptions {
    /// By turn, each of which must start a leg.
    std::multimap<int, ProfileSource> sources;
    /// What is kept of the layer at a turn. The sources must heed it themselves.
    std::map<int, Filter> filters{};
    /// If set, the last layer is not wanted as such. This is shown all layers, and returns for each
    /// the profiles that are wanted beside those that go on; null for none. Those must last until
    /// the route is made.
    std::function<std::vector<const Rows*>(std::span<const ReachedLayer>)> also_wanted{};
    /// False to learn its loads without keeping what is needed to run it.
    bool to_run = true;
};

class Route {
public:
    /// Throws Halted.
    Route(Legs legs, RouteOptions options, Runtime& runtime);
    Route(const Route&) = delete;
    Route& operator=(const Route&) = delete;
    ~Route();

    /// False if the budget had no room for all of it. It is then of no other use.
    [[nodiscard]] bool is_whole() const { return is_whole_; }

    /// Without the last of all legs, which only receives the result.
    [[nodiscard]] const std::vector<const LiveLeg*>& legs() const { return legs_; }
    [[nodiscard]] const Legs& layout() const { return layout_; }
    /// Null if it keeps all at that turn.
    [[nodiscard]] const Filter* filter_at(int turn) const;
    /// Whether a layer may hold blocks that do not go on.
    [[nodiscard]] bool leaves_blocks() const { return leaves_blocks_; }
    /// The part of all its time that a leg takes.
    [[nodiscard]] double share_of(std::size_t leg) const { return shares_[leg]; }

    /// The forecast size of the layer before a leg.
    [[nodiscard]] double layer_bytes(std::size_t leg) const { return layer_bytes_[leg]; }

    /// Whether a profile of the layer before a leg, in that leg's slots, is of any use.
    [[nodiscard]] bool wants(std::size_t leg, Profile profile) const;
    /// The wanted profiles that the last layer can have. There must be a leg.
    [[nodiscard]] ProfileSource last_profiles() const;

    [[nodiscard]] const RouteSize& size() const { return size_; }

private:
    /// Null if there is no room.
    [[nodiscard]] const ProfileSet* keep(std::optional<ProfileSet> set);
    /// The sources at a leg, in its slots.
    [[nodiscard]] std::vector<ProfileSource> sources_at(std::size_t leg,
                                                        const RouteOptions& options) const;
    [[nodiscard]] const ProfileSet* filtered(std::size_t leg, const ProfileSet* set);
    [[nodiscard]] bool go_forwards(const RouteOptions& options, Pruner& pruner);
    [[nodiscard]] bool go_backwards(const RouteOptions& options, Pruner& pruner);
    void find_sizes();

    Runtime& runtime_;
    Grant grant_;
    Legs layout_;
    std::map<int, Filter> filters_;
    bool leaves_blocks_;
    // A strip's sets and legs repeat, and each is made and held once.
    std::deque<ProfileSet> sets_;
    std::deque<ReachedLeg> reached_legs_;
    std::deque<LiveLeg> live_legs_;
    std::deque<Rows> united_rows_;
    std::vector<const ReachedLeg*> reached_;
    std::vector<const LiveLeg*> legs_;
    /// For each leg, the profiles of the layer before it that are of any use, and for the last
    /// layer.
    std::vector<const Rows*> wanted_;
    Rows last_rows_;
    /// The usual length of the counters that sources bring to a leg.
    std::map<std::size_t, double> source_bits_;
    std::vector<double> shares_;
    std::vector<double> layer_bytes_;
    RouteSize size_;
    bool is_whole_ = false;
};

}  // namespace ktour
