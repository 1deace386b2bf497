// The forward half of pruning.hpp. It goes over the profiles that arrive twice: to number their
// chunks and states, and then to set their bits.
#include "sweep/kernel/pairings.hpp"
#include "sweep/route/lattice.hpp"

namespace ktour {

/// All that comes into one layer, in parts: the groups of the leg before, and then the sources'.
class Pruner::Arrivals {
public:
    Arrivals(const ReachedLeg* before, std::span<const ProfileSource> sources, Slots next_touched)
        : before_(before), sources_(sources), next_touched_(next_touched) {}

    [[nodiscard]] std::size_t parts() const {
        std::size_t parts = groups();
        for (const ProfileSource& source : sources_) parts += source.parts;
        return parts;
    }

    template <class Visit>
    void visit(std::size_t part, Tables& tables, const Visit& visit) const {
        if (part < groups()) {
            return for_each_arrival(*before_, part, next_touched_, tables.lattice,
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
};

std::optional<ReachedLeg> begin_leg(const Leg& leg, const ProfileSet& from, Memory& memory) {
    const int most_ends = from.rows.empty() ? 0 : from.ends_of_group(from.rows.size() - 1);
    Grant room(&memory);
    std::optional<LegTable> table = make_leg_table(leg, from.states.profiles(), most_ends, room);
    if (!table) return {};
    ReachedLeg reached{&leg, &from, nullptr, std::move(*table), {}};
    reached.handovers.reserve(reached.table.stages.back().states.size());
    for (const Profile state : reached.table.stages.back().states) {
        reached.handovers.emplace_back(leg, state);
    }
    return reached;
}

// A worker numbers about as many chunks and states as the layer before has.
bool Pruner::make_room_for(const ReachedLeg* reached) {
    constexpr Bytes for_sources = 1 << 20;
    if (reached == nullptr) return seats_.fit(std::min(for_sources, runtime_.memory.room() / 16));
    Bytes bytes = reached->from->chunks.bytes() + reached->from->states.bytes();
    for (const Stage& stage : reached->table.stages) bytes += stage.states.size() * sizeof(Lanes);
    return seats_.fit(bytes);
}

std::optional<ProfileSet> Pruner::reach(const ReachedLeg* before,
                                        std::span<const ProfileSource> sources, const Leg& next) {
    if (!make_room_for(before)) return {};
    const Arrivals arrivals(before, sources, next.touched);
    std::optional<ProfileSet> set = empty_set(arrivals, next);
    if (!set || !fill_rows(*set, arrivals)) return {};
    return set;
}

std::optional<ProfileSet> Pruner::empty_set(const Arrivals& arrivals, const Leg& next) {
    std::atomic<bool> fits{true};
    seats_.for_each(arrivals.parts(), [&](std::size_t part, std::size_t seat) {
        if (!fits) return;
        Tables& tables = seats_[seat];
        arrivals.visit(part, tables, [&](Profile to) {
            tables.chunks.add(to.within(~next.touched));
            tables.states.add(to.within(next.touched));
        });
        // The merged index and the set's own come beside the workers'.
        const Bytes all = (tables.chunks.bytes() + tables.states.bytes()) * (seats_.size() + 2);
        if (all > runtime_.memory.room()) fits = false;
    });
    Tables all;
    for (std::size_t seat = 0; seat < seats_.size(); ++seat) {
        Tables& tables = seats_[seat];
        for (const Profile chunk : tables.chunks.profiles()) all.chunks.add(chunk);
        for (const Profile state : tables.states.profiles()) all.states.add(state);
        all.counters += tables.counters;
        all.bits += tables.bits;
        tables = {std::move(tables.lattice), {}, {}};
    }
    if (!fits) return {};
    bits_of_sources_ = all.bits / std::max(1.0, all.counters);
    return make_profile_set(next, all.chunks.profiles(), all.states.profiles());
}

bool Pruner::fill_rows(ProfileSet& set, const Arrivals& arrivals) {
    constexpr Bytes most_spare = 64 << 20;
    const Bytes each = DenseSet::bytes(set);
    // Workers that set bits in the same words hold each other up, so each has its own if there is
    // room.
    const bool shared = seats_.size() > 1 &&
                        seats_.size() * each > std::min(runtime_.memory.room() / 32, most_spare);
    Grant grant(&runtime_.memory);
    if (!grant.try_to_grow(set.bytes() + (shared ? 1 : seats_.size()) * each)) return false;
    std::vector<DenseSet> copies;
    while (copies.size() < (shared ? 1 : seats_.size())) copies.emplace_back(set);
    seats_.for_each(arrivals.parts(), [&](std::size_t part, std::size_t seat) {
        DenseSet& dense = copies[shared ? 0 : seat];
        arrivals.visit(part, seats_[seat], [&](Profile to) {
            const auto [word, bit] = dense.find(to);
            if (shared) {
                std::atomic_ref(*word).fetch_or(bit, std::memory_order_relaxed);
            } else {
                *word |= bit;
            }
        });
    });
    for (std::size_t seat = 0; seat < seats_.size(); ++seat)
        seats_[seat].counters = seats_[seat].bits = 0;
    std::atomic<bool> fits{true};
    seats_.for_each(set.rows.size(), [&](std::size_t group, std::size_t) {
        if (!fits) return;
        const std::span<Lanes> row = copies.front().row(group);
        for (DenseSet& other : std::span(copies).subspan(1)) {
            std::ranges::transform(row, other.row(group), row.begin(), std::bit_or());
        }
        set.rows[group] = SparseRow(row);
        if (!grant.try_to_grow(set.rows[group].bytes())) fits = false;
    });
    return fits;
}

}  // namespace ktour
