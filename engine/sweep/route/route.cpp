#include "sweep/route/route.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/digest.hpp"
#include "runtime/units.hpp"
#include "sweep/kernel/counter_format.hpp"

namespace ktour {
namespace {

std::uint64_t fingerprint_of(const Legs& legs) {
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

/// Sorts chunks by their degrees slot by slot, so that a run of them agrees on the first few slots
/// and has ancestors and descendants in common.
std::uint64_t degree_order(Profile chunk) {
    std::uint64_t key = 0;
    for (int slot = 0; slot < max_slots; ++slot) key = key << 2 | chunk.degree(slot);
    return key;
}

}  // namespace

SweepPlan::SweepPlan(Legs legs, PlanOptions options, Arena& arena, const Halt& halt)
    : all_legs_(std::move(legs)),
      options_(std::move(options)),
      reached_(all_legs_.sequence.size() - 1),
      legs_(reached_.size()),
      fingerprint_(fingerprint_of(all_legs_)) {
    constexpr Bytes most_spare = 64 << 20;
    constexpr std::uint64_t cached_counters = 1 << 14;
    const PassContext context{arena, halt, [this](Bytes more) { need_room(more); },
                              std::min(options_.memory / 32, most_spare),
                              options_.tile_every_chunk ? 0 : cached_counters};
    const Leg& first = all_legs_.shapes[all_legs_.sequence.front()];
    go_forwards(0, intern(set_of(first, std::exchange(options_.first_profiles, {}))), context);
    if (options_.shard.count > 1) {
        go_backwards(false, context);
        cut_to_shard(context);
    }
    go_backwards(options_.to_run, context);
    forecast();
    // The passes free much that the layers, which map their own pages, could not reuse.
    if (held_ > most_spare / 4) return_free_memory();
}

void SweepPlan::pass_legs(std::size_t legs, const PassContext& context) {
    context.halt.check();
    legs_passed_ += legs;
    if (options_.fraction_made == nullptr) return;
    const std::size_t passes = options_.shard.count > 1 ? 4 : 2;
    *options_.fraction_made =
        static_cast<double>(legs_passed_) / static_cast<double>(passes * legs_.size());
}

bool SweepPlan::starts_from(Profile profile) const {
    return has_profile(*reached_.front()->from, legs_.front()->live.front(), profile);
}

std::vector<Profile> SweepPlan::last_profiles() const {
    std::vector<Profile> profiles;
    for_each_profile(*reached_.back()->to, last_rows_,
                     [&](Profile profile) { profiles.push_back(profile); });
    return profiles;
}

void SweepPlan::need_room(Bytes more) const {
    if (held_ + more <= options_.memory) return;
    throw OutOfReach("the sweep's plan alone needs more than " +
                     size_text(static_cast<double>(held_ + more)) +
                     " of memory; `ktour estimate` tells what the whole sweep needs");
}

const ProfileSet* SweepPlan::intern(ProfileSet set) {
    const auto known = std::find(sets_.rbegin(), sets_.rend(), set);
    if (known != sets_.rend()) return &*known;
    held_ += set.bytes();
    return &sets_.emplace_back(std::move(set));
}

void SweepPlan::go_forwards(std::size_t first_leg, const ProfileSet* from,
                            const PassContext& context) {
    for (std::size_t leg = first_leg; leg < reached_.size(); ++leg) {
        const std::size_t shape = all_legs_.sequence[leg];
        const std::size_t next = all_legs_.sequence[leg + 1];
        const auto [entry, fresh] = known_profiles_.try_emplace({shape, next, from});
        LegProfiles& reached = entry->second;
        if (fresh) {
            reached = begin_leg(all_legs_.shapes[shape], *from);
            held_ += reached.table.bytes() + reached.handovers.capacity() * sizeof(Handover);
            reached.to = intern(reach(reached, all_legs_.shapes[next], context));
        }
        reached_[leg] = &reached;
        from = reached.to;
        pass_legs(1, context);
    }
}

void SweepPlan::go_backwards(bool whole, const PassContext& context) {
    for (const LegPlan& plan : plans_) held_ -= plan.bytes();
    plans_.clear();
    std::multimap<const LegProfiles*, std::pair<const Rows*, const LegPlan*>> known;
    last_rows_ = options_.wanted ? rows_where(*reached_.back()->to, options_.wanted)
                                 : reached_.back()->to->rows;
    if (leaves_blocks()) last_rows_ = Rows(last_rows_.size());
    const Rows* after = &last_rows_;
    for (std::size_t leg = legs_.size(); leg-- > 0; pass_legs(1, context)) {
        const Rows* const more =
            leaves_blocks() ? options_.wanted_before(leg + 1, *reached_[leg]->to) : nullptr;
        if (more != nullptr)
            after = &united_rows_.emplace_back(united(*reached_[leg]->to, *after, *more));
        const auto [first, last] = known.equal_range(reached_[leg]);
        auto entry = std::find_if(first, last, [&](const auto& candidate) {
            return candidate.second.first == after || *candidate.second.first == *after;
        });
        if (entry == last) {
            const LegPlan& plan =
                plans_.emplace_back(prune(*reached_[leg], *after, whole, context));
            held_ += plan.bytes();
            entry = known.emplace(reached_[leg], std::pair(after, &plan));
        } else if (more != nullptr) {
            united_rows_.pop_back();
        }
        legs_[leg] = entry->second.second;
        after = &legs_[leg]->live.front();
    }
}

// The count is linear in any one layer. A shard keeps its share of the chunks of the dearest leg,
// and then only what leads to them or follows from them.
void SweepPlan::cut_to_shard(const PassContext& context) {
    const auto dearest = std::ranges::max_element(legs_, {}, &LegPlan::work);
    const std::size_t leg = dearest - legs_.begin();
    const LegPlan& plan = **dearest;
    ProfileSet share = *plan.reached->from;
    std::vector<std::pair<std::uint64_t, std::size_t>> chunks;
    for (std::size_t chunk = 0; chunk < share.chunks.size(); ++chunk) {
        if (plan.loads[chunk].peak > 0)
            chunks.emplace_back(degree_order(share.chunks[chunk]), chunk);
    }
    std::ranges::sort(chunks);

    Digest digest;
    digest.add_number(fingerprint_);
    digest.add_number(leg);
    std::vector<Lanes> mine(share.rows.size());
    double before = 0;
    for (const auto& [order, chunk] : chunks) {
        const int shard = std::min(static_cast<int>(before / plan.work * options_.shard.count),
                                   options_.shard.count - 1) +
                          1;
        if (shard == options_.shard.index)
            mine[chunk / group_size] |= Lanes{1} << chunk % group_size;
        digest.add_number(order);
        digest.add_number(shard);
        before += plan.loads[chunk].work;
    }
    fingerprint_ = digest.value();

    std::vector<Lanes> dense(share.states.size());
    for (std::size_t group = 0; group < share.rows.size(); ++group) {
        share.rows[group].spread(dense);
        for (Lanes& lanes : dense) lanes &= mine[group];
        share.rows[group] = SparseRow(dense);
    }
    pass_legs(leg, context);
    go_forwards(leg, intern(std::move(share)), context);
}

void SweepPlan::forecast() {
    size_ = {.plan = static_cast<double>(held_)};
    for (const LegPlan& plan : plans_) {
        if (!options_.to_run) size_.plan += plan.whole_bytes;
    }
    double log_sum = options_.first_bits + std::log2(std::max(1.0, legs_.front()->first_counters));
    for (const LegPlan* const leg : legs_) {
        const double mean_bits = std::max(0.0, log_sum - std::log2(leg->first_counters + 1));
        const double bits = mean_bits + bits_above_mean;
        const double width = counter_bytes(mean_bits);
        const auto format = CounterFormat::choose(static_cast<std::uint64_t>(bits),
                                                  leg->reached->table.growth_bits);
        const auto bytes = static_cast<double>(format.bytes());
        // Against a counter of four bytes, of whose cost 0.4 is moving those bytes.
        width_costs_.push_back(0.6 + bytes / 10);
        size_.counters += leg->counters;
        size_.profiles += leg->profiles;
        size_.work += leg->work * width_costs_.back();
        size_.largest_layer =
            std::max(size_.largest_layer,
                     leg->first_counters * width + leg->first_profiles * sizeof(BlockHeader));
        float longest = 0;
        for (const ChunkLoad& load : leg->loads) {
            longest = std::max(longest, load.work);
            const double chunk =
                static_cast<double>(load.room()) * bytes + static_cast<double>(load.peak) * width;
            size_.largest_chunk = std::max(size_.largest_chunk, chunk);
        }
        size_.chain += longest * width_costs_.back();
        log_sum += leg->growth;
        size_.last_bits = mean_bits + leg->growth;
    }
}

}  // namespace ktour
