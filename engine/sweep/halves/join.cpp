#include "sweep/halves/join.hpp"

#include <algorithm>

#include "sweep/halves/meeting.hpp"

namespace ktour {
namespace {

/// Where each slot of a half's last layer, or its image under `map`, lies among the cut's.
SlotMap into_cut(const Cut& cut, const Half& half, const VertexMap* map) {
    SlotMap result;
    result.fill(retired);
    const auto slots = half.slots_of(cut.vertices, half.order.taken);
    for (std::size_t i = 0; i < slots.size(); ++i) {
        const Vertex image = map != nullptr ? (*map)[cut.vertices[i]] : cut.vertices[i];
        if (!slots[i]) continue;
        result[*slots[i]] = static_cast<std::uint8_t>(std::ranges::find(cut.vertices, image) -
                                                      cut.vertices.begin());
    }
    // The parity slot comes last in both. The halves' odd edges must be odd in all, so it too needs
    // "two moves" from just one of them.
    result[frontier_after(half.order, half.order.taken).size()] =
        static_cast<std::uint8_t>(slots.size());
    return result;
}

}  // namespace

/// A block, as it is or mirrored, under the profile that it meets at.
struct Join::Entry {
    Profile key;
    Profile profile;
    PackedBlock block;
    Side side;
    bool is_mirrored;
};

/// One worker's own.
class Join::Joiner {
public:
    explicit Joiner(const Join* join) : join_(join), blocks_(join->storage_.runtime.cpu) {}

    /// The buffer that a bin needs.
    [[nodiscard]] static Bytes room_for(const Layer& upper, const Layer& lower, std::size_t bin) {
        const Bin& a = upper[bin];
        const Bin& b = lower[bin];
        const int ends = std::min(a.most_ends(), b.most_ends());
        const std::size_t blocks = std::max(upper.copies, 2 * lower.copies);
        return aligned(a.bytes() + word_slack) + aligned(b.bytes() + word_slack) +
               aligned((a.blocks() + 2 * b.blocks()) * sizeof(Entry)) +
               Meeting::room(ends, join_format(std::max(a.bits(), b.bits()), ends, blocks));
    }

    /// False if it is halted first. Stopping resumably, what is not joined is then back in the bin.
    bool join_bin(const std::array<Layer*, 2>& layers, std::size_t bin, std::byte* buffer) {
        const std::span<const Entry> entries = take_entries(layers, bin, buffer);
        for (auto first = entries.begin(); first != entries.end();) {
            const auto end =
                std::ranges::upper_bound(first, entries.end(), first->key, {}, &Entry::key);
            if (join_all_or_none({first, end}, buffer)) {
                first = end;
                continue;
            }
            for (; first != entries.end() && join_->stopping_ == Stopping::resumably; ++first) {
                if (first->is_mirrored) continue;
                layers[static_cast<int>(first->side)]->add(first->block.header(),
                                                           first->block.counters());
            }
            return false;
        }
        return true;
    }

    /// Small blocks wait in the joiner for others of their size, and this joins them.
    void settle() { sum += blocks_.take_total(); }

    BigCount sum;

private:
    // A folded layer and its mirror image add up to twice the unfolded one. So the lower blocks are
    // entered both ways, and `cycles_in` halves the total.
    std::span<const Entry> take_entries(const std::array<Layer*, 2>& layers, std::size_t bin,
                                        std::byte*& buffer) const {
        std::array<std::span<const std::byte>, 2> copies;
        for (const int side : {0, 1}) {
            copies[side] = layers[side]->read(bin, buffer);
            buffer += aligned(copies[side].size() + word_slack);
            layers[side]->clear(bin);
        }
        auto* const first = reinterpret_cast<Entry*>(buffer);
        Entry* last = first;
        for (const Side side : {Side::upper, Side::lower}) {
            for (std::span<const std::byte> rest = copies[static_cast<int>(side)]; !rest.empty();) {
                const PackedBlock block = take_block(rest);
                const Profile profile = block.header().profile;
                const Profile plain = join_->above(side, profile, map_of(side, false));
                const Profile image =
                    join_->mirrored_ ? join_->above(side, profile, map_of(side, true)) : plain;
                *last++ = {std::min(plain, image), plain, block, side, false};
                if (join_->mirrored_ && side == Side::lower)
                    *last++ = {std::min(plain, image), image, block, side, true};
            }
        }
        buffer += aligned((last - first) * sizeof(Entry));
        std::ranges::sort(first, last, {}, [](const Entry& entry) {
            return std::tuple(entry.key, entry.profile, entry.side);
        });
        return {first, last};
    }

    [[nodiscard]] const SlotMap& map_of(Side side, bool mirrored) const {
        return (mirrored ? *join_->mirrored_ : join_->plain_)[static_cast<int>(side)];
    }

    /// The entries of one key. A short join is finished whatever happens, and a long one has the
    /// joiner to itself, so that a halt can drop it.
    bool join_all_or_none(std::span<const Entry> entries, std::byte* buffer) {
        // So many counters take about a fifth of a second.
        constexpr std::uint64_t long_join = 4 << 20;
        const Halt& halt = join_->storage_.runtime.halt;
        if (halt.requested()) return false;
        const int ends = entries.front().profile.ends();
        if (ends == 0) throw_damaged_layer();
        const std::uint64_t limbs = join_format(bits_of(entries), ends, 2).limbs;
        if (pairings[ends] * limbs * limbs < long_join) {
            join_profiles(entries, buffer, Halt());
            return true;
        }
        settle();
        try {
            join_profiles(entries, buffer, halt);
        } catch (const Halted&) {
            (void)blocks_.take_total();
            return false;
        }
        return true;
    }

    void join_profiles(std::span<const Entry> entries, std::byte* buffer, const Halt& halt) {
        while (!entries.empty()) {
            const Profile profile = entries.front().profile;
            const std::size_t count = std::ranges::count(entries, profile, &Entry::profile);
            const std::span<const Entry> both =
                std::exchange(entries, entries.subspan(count)).first(count);
            const std::size_t above = std::ranges::count(both, Side::upper, &Entry::side);
            if (above == 0 || above == count) continue;
            Meeting meeting(
                profile.ends(),
                join_format(bits_of(both), profile.ends(), std::max(above, count - above)),
                reinterpret_cast<Meeting::Word*>(buffer), halt);
            for (const Entry& entry : both)
                meeting.add(entry.side, entry.block, map_of(entry.side, entry.is_mirrored));
            meeting.join(blocks_);
        }
    }

    [[nodiscard]] static std::uint32_t bits_of(std::span<const Entry> entries) {
        std::uint32_t bits = 0;
        for (const Entry& entry : entries) bits = std::max(bits, entry.block.header().bits);
        return bits;
    }

    const Join* join_;
    BlockJoiner blocks_;
};

Join::Join(const Cut& cut, Storage& storage, Stopping stopping)
    : storage_(storage),
      stopping_(stopping),
      slots_(slot_bit(static_cast<int>(cut.vertices.size()) +
                      (cut[Side::upper].order.needs_odd ? 1 : 0)) -
             1),
      plain_{into_cut(cut, cut[Side::upper], nullptr), into_cut(cut, cut[Side::lower], nullptr)},
      joiners_(std::make_unique<Seats<Joiner>>(storage.runtime)) {
    if (!cut.mirror) return;
    mirrored_ = {into_cut(cut, cut[Side::upper], &*cut.mirror),
                 into_cut(cut, cut[Side::lower], &*cut.mirror)};
}

Join::~Join() = default;

Profile Join::above(Side side, Profile profile, const SlotMap& map) const {
    profile = profile.moved(map);
    if (side == Side::upper) return profile;
    return {profile.one(), slots_ & ~(profile.one() | profile.two())};
}

Profile Join::key_of(Side side, Profile profile) const {
    const auto half = static_cast<int>(side);
    const Profile plain = above(side, profile, plain_[half]);
    return mirrored_ ? std::min(plain, above(side, profile, (*mirrored_)[half])) : plain;
}

Sorting Join::sorting(Side side) const {
    const std::size_t bins = storage_.paging.bins;
    return {bins,
            [=, this](Profile profile) { return spread_profile(key_of(side, profile), bins); }};
}

bool Join::advance(Layer& upper, Layer& lower, BigCount& sum, const Halt& pause,
                   const std::function<void(Bytes)>& on_bin) {
    Runtime& runtime = storage_.runtime;
    std::vector<Bytes> needs(upper.bins());
    int most_ends = 0;
    for (std::size_t bin = 0; bin < needs.size(); ++bin) {
        if (upper[bin].bytes() == 0 || lower[bin].bytes() == 0) continue;
        needs[bin] = Joiner::room_for(upper, lower, bin);
        most_ends = std::max(most_ends, std::min(upper[bin].most_ends(), lower[bin].most_ends()));
    }
    Seats<Joiner>& joiners = *joiners_;
    joiners.insist_on(BlockJoiner::bytes_for(most_ends), this);
    const bool done = storage_.workspace.work_through(
        needs, joiners.size(), [&](std::size_t bin, std::size_t seat, std::byte* buffer) {
            const Bytes bytes = upper[bin].bytes() + lower[bin].bytes();
            if (runtime.halt.requested() || pause.requested() ||
                !joiners[seat].join_bin({&upper, &lower}, bin, buffer))
                return false;
            on_bin(bytes);
            return true;
        });
    runtime.arena.for_each(joiners.size(),
                           [&](std::size_t seat, Arena::Context&) { joiners[seat].settle(); });
    for (std::size_t seat = 0; seat < joiners.size(); ++seat)
        sum += std::exchange(joiners[seat].sum, 0);
    if (!done) runtime.halt.check();
    return done;
}

BigCount Join::cycles_in(const BigCount& sum) const {
    if (mirrored_ && sum % 2 != 0) throw_failed_check();
    return mirrored_ ? sum / 2 : sum;
}

}  // namespace ktour
