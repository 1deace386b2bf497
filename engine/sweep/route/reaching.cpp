// The forward half of pruning.hpp. It goes over the profiles that arrive twice: to number their
// chunks and states, and then to set their bits.
#include "sweep/kernel/pairings.hpp"
#include "sweep/route/lattice.hpp"
#include "sweep/route/profile_gathering.hpp"

namespace ktour {

/// All that comes into one layer, in parts: the groups of the leg before, and then the sources'.
class Pruner::Arrivals {
public:
    Arrivals(const ReachedLeg* before, std::span<const ProfileSource> sources, Slots next_touched,
             Arena& arena)
        : before_(before), sources_(sources), next_touched_(next_touched), arena_(arena) {}

    [[nodiscard]] std::size_t parts() const {
        std::size_t parts = groups();
        for (const ProfileSource& source : sources_) parts += source.parts;
        return parts;
    }

    /// Several threads may call `visit` at once.
    template <class Visit>
    void visit(std::size_t part, Tables& tables, const Visit& visit) const {
        if (part < groups()) {
            return for_each_arrival(*before_, part, tables.lattice, next_touched_, arena_,
                                    [&](Lanes, Lanes, Profile to) { visit(to); });
        }
        auto source = sources_.begin();
        for (part -= groups(); part >= source->parts; ++source) part -= source->parts;
        source->visit(part, [&](Profile profile, std::uint32_t bits) {
            const auto counters = static_cast<double>(pairings[profile.ends()]);
            tables.counters += counters;
            tables.bits += counters * bits;
            visit(profile);
        });
    }

private:
    [[nodiscard]] std::size_t groups() const {
        return before_ == nullptr ? 0 : before_->from->rows.size();
    }

    const ReachedLeg* before_;
    std::span<const ProfileSource> sources_;
    Slots next_touched_;
    Arena& arena_;
};

std::optional<ReachedLeg> begin_leg(const Leg& leg, const ProfileSet& from, Runtime& runtime) {
    const int most_ends = from.rows.empty() ? 0 : from.ends_of_group(from.rows.size() - 1);
    Grant room(&runtime.memory);
    std::optional<LegTable> table =
        make_leg_table(leg, from.states.profiles(), most_ends, room, runtime.arena);
    if (!table) return {};
    ReachedLeg reached{&leg, &from, nullptr, std::move(*table), {}};
    reached.handovers.reserve(reached.table.stages.back().states.size());
    for (const Profile state : reached.table.stages.back().states) {
        reached.handovers.emplace_back(leg, state);
    }
    return reached;
}

bool Pruner::make_room_for(const ReachedLeg* reached) {
    Bytes bytes = 0;
    if (reached != nullptr) {
        for (const Stage& stage : reached->table.stages)
            bytes += stage.states.size() * sizeof(Lanes);
    }
    return seats_.fit(bytes);
}

Lanes* Pruner::dense_words(const ProfileSet& set) {
    const Bytes bytes = (set.rows.size() * set.states.size() + 1) * sizeof(Lanes);
    if (bytes > dense_grant_.bytes()) {
        if (!dense_grant_.try_to_grow(bytes - dense_grant_.bytes())) return nullptr;
        if (bytes > dense_.bytes().size()) dense_.grow(bytes);
    }
    return reinterpret_cast<Lanes*>(dense_.bytes().data());
}

std::optional<ProfileSet> Pruner::reach(const ReachedLeg* before,
                                        std::span<const ProfileSource> sources, const Leg& next,
                                        const Meanwhile& meanwhile) {
    if (!make_room_for(before)) return {};
    const Arrivals arrivals(before, sources, next.touched, runtime_.arena);
    std::optional<ProfileSet> set = empty_set(arrivals, next);
    if (!set || !fill_rows(*set, arrivals, meanwhile)) return {};
    return set;
}

// If a gathering is too small, that soon shows.
std::optional<ProfileSet> Pruner::empty_set(const Arrivals& arrivals, const Leg& next) {
    constexpr std::size_t growth = 4;
    for (;;) {
        Grant grant(&runtime_.memory);
        if (!grant.try_to_grow(ProfileGathering::bytes_for(most_chunks_) +
                               ProfileGathering::bytes_for(most_states_)))
            return {};
        ProfileGathering chunks(most_chunks_);
        ProfileGathering states(most_states_);
        seats_.for_each(arrivals.parts(), [&](std::size_t part, std::size_t seat) {
            if (chunks.is_full() || states.is_full()) return;
            arrivals.visit(part, seats_[seat], [&](Profile to) {
                chunks.add(to.within(~next.touched));
                states.add(to.within(next.touched));
            });
        });
        if (!chunks.is_full() && !states.is_full()) {
            std::vector<Profile> all_chunks = chunks.profiles();
            std::vector<Profile> all_states = states.profiles();
            most_chunks_ = std::max(least_gathered, growth * all_chunks.size());
            most_states_ = std::max(least_gathered, growth * all_states.size());
            if (!grant.try_to_grow(bytes_to_make_a_set(all_chunks.size() + all_states.size())))
                return {};
            return make_profile_set(next, std::move(all_chunks), std::move(all_states));
        }
        most_chunks_ *= chunks.is_full() ? growth : 1;
        most_states_ *= states.is_full() ? growth : 1;
    }
}

bool Pruner::fill_rows(ProfileSet& set, const Arrivals& arrivals, const Meanwhile& meanwhile) {
    Grant grant(&runtime_.memory);
    Lanes* const words = dense_words(set);
    if (words == nullptr || !grant.try_to_grow(set.bytes())) return false;
    for (std::size_t seat = 0; seat < seats_.size(); ++seat)
        seats_[seat].counters = seats_[seat].bits = 0;
    seats_.for_each(arrivals.parts() + 1, [&](std::size_t part, std::size_t seat) {
        if (part == 0) return meanwhile(set);
        arrivals.visit(part - 1, seats_[seat], [&](Profile to) {
            const auto [word, bit] = DenseSet{set, words}.find(to);
            std::atomic_ref(*word).fetch_or(bit, std::memory_order_relaxed);
        });
    });
    Tables all;
    for (std::size_t seat = 0; seat < seats_.size(); ++seat) {
        all.counters += seats_[seat].counters;
        all.bits += seats_[seat].bits;
    }
    bits_of_sources_ = all.bits / std::max(1.0, all.counters);
    std::atomic<bool> fits{true};
    seats_.for_each(set.rows.size(), [&](std::size_t group, std::size_t) {
        const std::span<Lanes> row = DenseSet{set, words}.row(group);
        if (fits) set.rows[group] = SparseRow(row);
        std::ranges::fill(row, 0);
        if (!grant.try_to_grow(set.rows[group].bytes())) fits = false;
    });
    return fits;
}

}  // namespace ktour
