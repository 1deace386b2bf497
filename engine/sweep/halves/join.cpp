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
    Profile profile;
    PackedBlock block;
    Side side;
    bool is_mirrored;
};

/// One bin of both layers.
class Join::BinJoin {
public:
    BinJoin(const Join& join, const Layer& upper, const Layer& lower, std::size_t bin)
        : join_(join), layers_{&upper, &lower}, bin_(bin) {}

    [[nodiscard]] int most_ends() const {
        return std::min(bin_of(Side::upper).most_ends(), bin_of(Side::lower).most_ends());
    }

    /// The buffer that it needs; 0 if there is nothing to join.
    [[nodiscard]] Bytes room() const {
        if (bin_of(Side::upper).bytes() == 0 || bin_of(Side::lower).bytes() == 0) return 0;
        const Bytes fixed = BinCopy::room_for(bin_of(Side::upper)) +
                            BinCopy::room_for(bin_of(Side::lower)) + room_for_entries();
        const int ends = std::max(2, most_ends());
        return join_.storage_.workspace.buffer_for(bin_, fixed, Meeting::least_room(ends),
                                                   Meeting::most_room(ends));
    }

    /// Into the account that has the bin's number. Throws Halted.
    void run(BlockJoiner& joiner, std::span<std::byte> buffer) const {
        Runtime& runtime = join_.storage_.runtime;
        const Divider divider(runtime);
        Meeting meeting;
        for (std::span<const Entry> rest = list_entries(buffer); !rest.empty();) {
            runtime.halt.check();
            if (gather(meeting, rest)) meeting.join(joiner, bin_, buffer, divider);
        }
    }

private:
    [[nodiscard]] const Bin& bin_of(Side side) const {
        return (*layers_[static_cast<int>(side)])[bin_];
    }
    [[nodiscard]] Bytes room_for_entries() const {
        return aligned((bin_of(Side::upper).blocks() + 2 * bin_of(Side::lower).blocks()) *
                       sizeof(Entry));
    }
    [[nodiscard]] const SlotMap& map_of(Side side, bool mirrored) const {
        return (mirrored ? *join_.mirrored_ : join_.plain_)[static_cast<int>(side)];
    }

    // A folded layer and its mirror image add up to twice the unfolded one. So the lower blocks are
    // entered both ways, and `cycles_in` halves the total.
    [[nodiscard]] std::span<const Entry> list_entries(std::span<std::byte>& buffer) const {
        const auto take = [&](Bytes bytes) {
            return std::exchange(buffer, buffer.subspan(bytes)).data();
        };
        const std::span room(reinterpret_cast<Entry*>(take(room_for_entries())),
                             room_for_entries() / sizeof(Entry));
        std::size_t count = 0;
        for (const Side side : {Side::upper, Side::lower}) {
            const BinCopy copy(*layers_[static_cast<int>(side)], bin_,
                               take(BinCopy::room_for(bin_of(side))), join_.storage_.runtime);
            const int ways = join_.mirrored_ && side == Side::lower ? 2 : 1;
            copy.for_each([&](PackedBlock block) {
                if (count + ways > room.size()) throw_damaged_layer();
                for (int way = 0; way < ways; ++way) {
                    const bool mirrored = way == 1;
                    room[count++] = {
                        join_.above(side, block.header().profile, map_of(side, mirrored)), block,
                        side, mirrored};
                }
            });
        }
        std::ranges::sort(room.first(count), {}, &Entry::profile);
        return room.first(count);
    }

    /// Takes the entries of the first profile. False if one of the halves has none.
    bool gather(Meeting& meeting, std::span<const Entry>& entries) const {
        const Profile profile = entries.front().profile;
        meeting.ends = profile.ends();
        if (meeting.ends == 0) throw_damaged_layer();
        auto& [plain, mirrored] = meeting.lower;
        for (Party* const party : {&meeting.upper, &plain, &mirrored}) party->blocks.clear();
        for (; !entries.empty() && entries.front().profile == profile;
             entries = entries.subspan(1)) {
            const Entry& entry = entries.front();
            Party& party = entry.side == Side::upper ? meeting.upper
                                                     : meeting.lower[entry.is_mirrored ? 1 : 0];
            if (party.blocks.empty()) {
                party.numbers = ends_after(entry.block.header().profile.one(),
                                           map_of(entry.side, entry.is_mirrored));
            }
            party.blocks.push_back(entry.block);
        }
        return !meeting.upper.blocks.empty() && !(plain.blocks.empty() && mirrored.blocks.empty());
    }

    const Join& join_;
    std::array<const Layer*, 2> layers_;
    std::size_t bin_;
};

Join::Join(const Cut& cut, Storage& storage, double layer_bytes)
    : storage_(storage),
      bins_(storage.bins_for(layer_bytes)),
      slots_(slot_bit(static_cast<int>(cut.vertices.size()) +
                      (cut[Side::upper].order.needs_odd ? 1 : 0)) -
             1),
      plain_{into_cut(cut, cut[Side::upper], nullptr), into_cut(cut, cut[Side::lower], nullptr)} {
    if (!cut.mirror) return;
    mirrored_ = {into_cut(cut, cut[Side::upper], &*cut.mirror),
                 into_cut(cut, cut[Side::lower], &*cut.mirror)};
}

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
    return {bins_,
            [=, this](Profile profile) { return spread_profile(key_of(side, profile), bins_); }};
}

bool Join::advance(Layer& upper, Layer& lower, BigCount& sum, const Halt& pause,
                   const std::function<void(Bytes)>& on_bin) {
    Runtime& runtime = storage_.runtime;
    int most_ends = 0;
    for (std::size_t bin = 0; bin < bins_; ++bin)
        most_ends = std::max(most_ends, BinJoin(*this, upper, lower, bin).most_ends());
    BlockJoiner joiner(runtime, most_ends);
    std::vector<Bytes> needs(bins_);
    for (std::size_t bin = 0; bin < bins_; ++bin)
        needs[bin] = BinJoin(*this, upper, lower, bin).room();
    const auto join_bin = [&](std::size_t bin, std::size_t, std::span<std::byte> buffer) {
        if (runtime.halt.requested() || pause.requested()) return false;
        try {
            BinJoin(*this, upper, lower, bin).run(joiner, buffer);
        } catch (const Halted&) {
            return false;
        }
        on_bin(upper[bin].bytes() + lower[bin].bytes());
        upper.clear(bin);
        lower.clear(bin);
        return true;
    };
    const bool done = storage_.workspace.work_through(needs, runtime.arena.threads(), join_bin);
    for (const auto& [bin, cycles] : joiner.take_accounts()) {
        if (upper[bin].bytes() == 0) sum += cycles;
    }
    if (!done) runtime.halt.check();
    return done;
}

BigCount Join::cycles_in(const BigCount& sum) const {
    if (mirrored_ && sum % 2 != 0) throw_failed_check();
    return mirrored_ ? sum / 2 : sum;
}

}  // namespace ktour
