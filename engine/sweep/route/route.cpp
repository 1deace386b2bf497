#include "sweep/route/route.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/machine.hpp"
#include "sweep/kernel/counter_format.hpp"
#include "sweep/route/speeds.hpp"

namespace ktour {
namespace {

/// Making or dropping a route frees much that the layers, which map their own pages, could not use
/// again. That matters once it is such a part of the budget.
constexpr Bytes parts_of_budget = 256;

/// With only the layer before it as stored. `mean_bits` errs on the high side.
LegWork work_of(const LiveLeg& leg, double mean_bits, double layer_bytes) {
    constexpr double usual_part = 0.7;
    const std::vector<Step>& steps = leg.reached->leg->steps;
    double exits = 0;
    for (const Step& step : steps) exits += static_cast<double>(step.exits.size());
    return {.stepped = {leg.profiles, leg.counters},
            .exits = exits / static_cast<double>(steps.size()),
            .stored = {leg.first_profiles, leg.first_counters},
            .bytes = usual_part * layer_bytes,
            .bits = usual_part * mean_bits,
            .largest_chunk = leg.most_room / 2};
}

/// The last layer is taken to be like the one before it.
std::vector<double> shares_of(std::vector<LegWork> legs) {
    std::vector<double> shares;
    for (std::size_t leg = 0; leg < legs.size(); ++leg) {
        const LegWork next = legs[std::min(leg + 1, legs.size() - 1)];
        legs[leg].stored += next.stored;
        legs[leg].bytes += next.bytes;
        shares.push_back(time_of(legs[leg]).count());
    }
    const double all = std::reduce(shares.begin(), shares.end());
    for (double& share : shares) share /= all;
    return shares;
}

}  // namespace

Bytes table_bytes(const LiveLeg& leg) {
    std::size_t states = 0;
    for (const Stage& stage : leg.reached->table.stages)
        states = std::max(states, stage.states.size());
    return states * table_bytes_per_state + leg.loads.size() * sizeof(std::uint32_t);
}

Route::Route(Legs legs, RouteOptions options, Runtime& runtime)
    : runtime_(runtime),
      grant_(&runtime.memory),
      layout_(std::move(legs)),
      filters_(std::move(options.filters)),
      leaves_blocks_(options.also_wanted != nullptr),
      reached_(layout_.sequence.size() - 1),
      legs_(reached_.size()),
      wanted_(reached_.size() + 1) {
    {
        Pruner pruner(runtime);
        is_whole_ =
            legs_.empty() || (go_forwards(options, pruner) && go_backwards(options, pruner));
    }
    if (is_whole_) find_sizes();
    if (grant_.bytes() > runtime_.memory.budget() / parts_of_budget) return_free_memory();
}

Route::~Route() {
    if (grant_.bytes() <= runtime_.memory.budget() / parts_of_budget) return;
    sets_.clear();
    reached_legs_.clear();
    live_legs_.clear();
    return_free_memory();
}

const Filter* Route::filter_at(int turn) const {
    const auto filter = filters_.find(turn);
    return filter == filters_.end() ? nullptr : &filter->second;
}

bool Route::wants(std::size_t leg, Profile profile) const {
    if (leg < legs_.size()) return has_profile(*reached_[leg]->from, *wanted_[leg], profile);
    const Filter* const filter = filter_at(layout_.turns[leg]);
    return filter == nullptr || (*filter)(profile);
}

ProfileSource Route::last_profiles() const {
    const auto bits = static_cast<std::uint32_t>(size_.last_bits + bits_above_mean);
    return {last_rows_.size() * parts_per_group,
            [this, bits](std::size_t part, const ProfileSource::Visitor& visit) {
                for_each_profile(*reached_.back()->to, last_rows_, part,
                                 [&](Profile profile) { visit(profile, bits); });
            }};
}

const ProfileSet* Route::keep(std::optional<ProfileSet> set) {
    if (!set) return nullptr;
    const auto known = std::find(sets_.rbegin(), sets_.rend(), *set);
    if (known != sets_.rend()) return &*known;
    return grant_.try_to_grow(set->bytes()) ? &sets_.emplace_back(std::move(*set)) : nullptr;
}

// Those at the last turn go straight into the result.
std::vector<ProfileSource> Route::sources_at(std::size_t leg, const RouteOptions& options) const {
    std::vector<ProfileSource> sources;
    if (leg == legs_.size()) return sources;
    for (auto [at, end] = options.sources.equal_range(layout_.turns[leg]); at != end; ++at) {
        const auto visit_moved = [&source = at->second, map = spread_over(layout_.frontiers[leg])](
                                     std::size_t part, const ProfileSource::Visitor& visit) {
            source.visit(part, [&](Profile profile, std::uint32_t bits) {
                visit(profile.moved(map), bits);
            });
        };
        sources.push_back({at->second.parts, visit_moved});
    }
    return sources;
}

const ProfileSet* Route::filtered(std::size_t leg, const ProfileSet* set) {
    const Filter* const filter = filter_at(layout_.turns[leg]);
    if (filter == nullptr || set == nullptr || leg == legs_.size()) return set;
    const SlotMap to_frontier = inverse(spread_over(layout_.frontiers[leg]));
    ProfileSet part = *set;
    part.rows = rows_where(
        *set, [&](Profile profile) { return (*filter)(profile.moved(to_frontier)); },
        runtime_.arena);
    return keep(std::move(part));
}

bool Route::go_forwards(const RouteOptions& options, Pruner& pruner) {
    std::map<std::tuple<std::size_t, std::size_t, const ProfileSet*>, const ReachedLeg*> known;
    // A leg's table needs only the states before it, and is made while their rows are found.
    std::optional<ReachedLeg> begun;
    std::size_t begun_for = SIZE_MAX;
    const auto reach = [&](std::size_t leg, const ReachedLeg* before,
                           std::span<const ProfileSource> sources) {
        return keep(pruner.reach(before, sources, layout_[leg], [&](const ProfileSet& set) {
            if (leg == legs_.size()) return;
            begun = begin_leg(layout_[leg], set, runtime_);
            begun_for = leg;
        }));
    };
    const ProfileSet* from = reach(0, nullptr, sources_at(0, options));
    source_bits_[0] = pruner.bits_of_sources();
    for (std::size_t leg = 0; leg < legs_.size() && from != nullptr; ++leg) {
        runtime_.halt.check();
        const std::vector<ProfileSource> sources = sources_at(leg + 1, options);
        const std::tuple key(layout_.sequence[leg], layout_.sequence[leg + 1], from);
        if (sources.empty() && known.contains(key)) {
            reached_[leg] = known[key];
        } else {
            if (begun_for != leg || !begun) begun = begin_leg(layout_[leg], *from, runtime_);
            if (!begun) return false;
            ReachedLeg& reached = reached_legs_.emplace_back(std::move(*begun));
            reached.from = from;
            if (!grant_.try_to_grow(reached.table.bytes() +
                                    reached.handovers.capacity() * sizeof(Handover)))
                return false;
            reached.to = reach(leg + 1, &reached, sources);
            reached_[leg] = &reached;
            if (sources.empty()) known[key] = &reached;
            if (!sources.empty()) source_bits_[leg + 1] = pruner.bits_of_sources();
        }
        from = filtered(leg + 1, reached_[leg]->to);
    }
    return from != nullptr;
}

bool Route::go_backwards(const RouteOptions& options, Pruner& pruner) {
    const ProfileSet& last = *reached_.back()->to;
    const Filter* const filter = filter_at(layout_.turns.back());
    if (!grant_.try_to_grow(bytes_of(last.rows))) return false;
    last_rows_ = leaves_blocks_      ? Rows(last.rows.size())
                 : filter != nullptr ? rows_where(last, std::cref(*filter), runtime_.arena)
                                     : last.rows;
    std::multimap<const ReachedLeg*, std::pair<const Rows*, const LiveLeg*>> known;
    std::vector<ReachedLayer> layers;
    for (std::size_t leg = 0; leaves_blocks_ && leg <= legs_.size(); ++leg) {
        layers.push_back({layout_.turns[leg], layout_.frontiers[leg],
                          leg < legs_.size() ? reached_[leg]->from : &last});
    }
    const std::vector<const Rows*> also =
        leaves_blocks_ ? options.also_wanted(layers) : std::vector<const Rows*>(legs_.size() + 1);
    const auto with_more = [&](std::size_t leg, const ProfileSet& layer, const Rows* going_on) {
        const Rows* const more = also[leg];
        if (more == nullptr) return going_on;
        Rows rows = united(layer, *going_on, *more);
        const auto same = std::find(united_rows_.rbegin(), united_rows_.rend(), rows);
        if (same != united_rows_.rend()) return static_cast<const Rows*>(&*same);
        return grant_.try_to_grow(bytes_of(rows)) ? &united_rows_.emplace_back(std::move(rows))
                                                  : static_cast<const Rows*>(nullptr);
    };
    wanted_.back() = with_more(legs_.size(), last, &last_rows_);
    for (std::size_t leg = legs_.size(); leg-- > 0;) {
        runtime_.halt.check();
        const Rows* const after = wanted_[leg + 1];
        if (after == nullptr) return false;
        const auto [first, end] = known.equal_range(reached_[leg]);
        auto entry = std::find_if(first, end, [&](const auto& candidate) {
            return candidate.second.first == after || *candidate.second.first == *after;
        });
        if (entry == end) {
            std::optional<LiveLeg> live = pruner.prune(*reached_[leg], *after, options.to_run);
            if (!live || !grant_.try_to_grow(live->bytes())) return false;
            entry = known.emplace(reached_[leg],
                                  std::pair(after, &live_legs_.emplace_back(std::move(*live))));
        }
        legs_[leg] = entry->second.second;
        wanted_[leg] = with_more(leg, *reached_[leg]->from, &legs_[leg]->rows.front());
    }
    return wanted_.front() != nullptr;
}

void Route::find_sizes() {
    size_ = {.route = static_cast<double>(grant_.bytes())};
    for (const LiveLeg& leg : live_legs_)
        size_.tables = std::max(size_.tables, static_cast<double>(table_bytes(leg)));
    std::vector<LegWork> work;
    // The binary logarithm of the sum of a layer's counters.
    double log_sum = 0;
    for (const LiveLeg* const leg : legs_) {
        const double log_counters = std::log2(leg->first_counters + 1);
        if (const auto bits = source_bits_.find(work.size()); bits != source_bits_.end())
            log_sum =
                std::max(log_sum, std::max(0.0, bits->second - bits_above_mean) + log_counters);
        const double mean_bits = std::max(0.0, log_sum - log_counters);
        const double width = counter_bytes(mean_bits);
        const auto format =
            CounterFormat::choose(static_cast<std::uint64_t>(mean_bits + bits_above_mean),
                                  leg->reached->table.growth_bits);
        const auto bytes = static_cast<double>(format.bytes());
        size_.counters += leg->counters;
        layer_bytes_.push_back(leg->first_counters * width +
                               leg->first_profiles * sizeof(BlockHeader));
        size_.largest_layer = std::max(size_.largest_layer, layer_bytes_.back());
        size_.largest_chunk = std::max(size_.largest_chunk, leg->most_room * bytes);
        size_.least_chunk = std::max(size_.least_chunk, leg->most_least_room * bytes);
        work.push_back(work_of(*leg, mean_bits, layer_bytes_.back()));
        // A leg that nothing crosses has no growth to tell of.
        if (std::isfinite(leg->growth)) log_sum += leg->growth;
        size_.last_bits = std::max(0.0, mean_bits + leg->growth);
    }
    shares_ = shares_of(std::move(work));
}

}  // namespace ktour
