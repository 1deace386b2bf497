#include "sweep/halves/join.hpp"

#include <algorithm>
#include <numeric>

#include "sweep/kernel/block_edits.hpp"
#include "sweep/kernel/sparse_block.hpp"
#include "sweep/route/legs.hpp"

namespace ktour {
namespace {

using Word = std::uint64_t;

/// Up to four blocks are added up: a profile and its mirror image, each of which may be stored
/// twice.
constexpr int bits_of_parts = 2;

/// Counters are cut into limbs so short that a limb's sum over a whole block fits a word.
CounterFormat join_format(std::uint32_t bits, int ends) {
    const int room = 64 - bits_of_parts - static_cast<int>(std::bit_width(pairings[ends]));
    if (room < 8) throw OutOfReach("the cut is too wide to be joined");
    if (bits <= static_cast<std::uint32_t>(room)) return {sizeof(Word), 1, sizeof(Word)};
    const int limb_bytes = room / 8;
    return {sizeof(Word), static_cast<int>((bits - 1) / 8) / limb_bytes + 1, limb_bytes};
}

/// The blocks of one profile, unpacked in a worker's buffer.
class Meeting {
public:
    Meeting(int ends, CounterFormat format, Word* buffer)
        : ends_(ends),
          format_(format),
          edits_(format.limbs, 8 * format.limb_bytes),
          free_(buffer) {}

    /// The two sums, and two blocks to work in. With several limbs, two of a single limb as well.
    [[nodiscard]] static Bytes room(int ends, CounterFormat format) {
        return aligned(pairings[ends] *
                       (4 * format.bytes() + (format.limbs > 1 ? 2 * sizeof(Word) : 0)));
    }

    /// Adds a block to a side's sum, with its ends in the order of the cut's slots.
    void add(Side side, const PackedBlock& packed, const SlotMap& map) {
        unpack_block(Write::assign, block_, packed.header, packed.counters, format_);
        if (sum_of(block_) != packed.header.check) throw_failed_check();
        const EndNumbers numbers = ends_after(packed.header.profile.one(), map);
        Word*& sum = sums_[static_cast<int>(side)];
        const bool first = !std::exchange(begun_[static_cast<int>(side)], true);
        if (format_.limbs == 1) {
            BlockEdits<Word, 1>(1, 64).renumber(block_, spare_, ends_, numbers);
        } else {
            edits_.renumber(block_, spare_, ends_, numbers);
        }
        if (first) return std::swap(sum, block_);
        edits_.keep(Write::add, sum, block_, ends_);
    }

    void join(BlockJoiner& joiner) {
        if (format_.limbs == 1) return joiner.add(sums_[0], sums_[1], ends_, 0, spare_);
        const std::size_t count = pairings[ends_];
        const auto limb_of = [&](int side, int limb) {
            Word* const out = free_ + side * count;
            for (std::size_t r = 0; r < count; ++r) out[r] = sums_[side][r * format_.limbs + limb];
            return out;
        };
        for (int i = 0; i < format_.limbs; ++i) {
            const Word* const a = limb_of(0, i);
            for (int j = 0; j < format_.limbs; ++j) {
                joiner.add(a, limb_of(1, j), ends_, 8 * format_.limb_bytes * (i + j), spare_);
            }
        }
    }

private:
    Word* take_block() { return std::exchange(free_, free_ + edits_.words(ends_)); }

    [[nodiscard]] Residue sum_of(const Word* block) const {
        const std::size_t limbs = format_.limbs;
        if (limbs == 1) return Residue(std::reduce(block, block + pairings[ends_]));
        Residue total;
        for (std::size_t limb = 0; limb < limbs; ++limb) {
            Word sum = 0;
            for (std::size_t r = 0; r < pairings[ends_]; ++r) sum += block[r * limbs + limb];
            total += Residue(sum).shifted(static_cast<unsigned>(8 * limb) * format_.limb_bytes);
        }
        return total;
    }

    int ends_;
    CounterFormat format_;
    BlockEdits<Word, 0> edits_;
    Word* free_;
    std::array<Word*, 2> sums_{take_block(), take_block()};
    std::array<bool, 2> begun_{};
    Word* block_ = take_block();
    Word* spare_ = take_block();
};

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

Join::Join(const Cut& cut, SweepMemory& memory, std::size_t shelves, CpuPath cpu)
    : memory_(memory),
      slots_(slot_bit(static_cast<int>(cut.vertices.size()) +
                      (cut[Side::upper].order.needs_odd ? 1 : 0)) -
             1),
      plain_{into_cut(cut, cut[Side::upper], nullptr), into_cut(cut, cut[Side::lower], nullptr)},
      upper_(memory, shelves),
      lower_(memory, shelves) {
    if (cut.mirror) {
        mirrored_ = {into_cut(cut, cut[Side::upper], &*cut.mirror),
                     into_cut(cut, cut[Side::lower], &*cut.mirror)};
    }
    while (std::ssize(joiners_) < memory.arena().threads()) joiners_.emplace_back(cpu);
}

Profile Join::above(Side side, Profile profile, const SlotMap& map) const {
    profile = profile.moved(map);
    if (side == Side::upper) return profile;
    return {profile.one(), slots_ & ~(profile.one() | profile.two())};
}

void Join::add(Side side, const BlockHeader& header, std::span<const std::byte> counters) {
    const auto half = static_cast<int>(side);
    Profile key = above(side, header.profile, plain_[half]);
    if (mirrored_) key = std::min(key, above(side, header.profile, (*mirrored_)[half]));
    shelves(side).add(spread_profile(key, upper_.size()), header, counters);
}

// A folded layer and its mirror image add up to twice the unfolded one. So the lower blocks are
// entered both ways, and `run` halves the total.
Join::Entries Join::entries_of(Side side, std::span<const std::byte> bytes) const {
    const auto half = static_cast<int>(side);
    Entries entries;
    while (!bytes.empty()) {
        const PackedBlock block = take_block(bytes);
        const auto enter = [&](const SlotMap& map) {
            entries.push_back({above(side, block.header.profile, map), &map, block});
        };
        enter(plain_[half]);
        if (mirrored_ && side == Side::lower) enter((*mirrored_)[half]);
    }
    std::ranges::sort(entries, {}, &Entry::profile);
    return entries;
}

void Join::join_shelf(std::size_t shelf, BlockJoiner& joiner, std::byte* buffer, const Halt& halt) {
    const auto read = [&](Side side) {
        const Bin& bin = shelves(side)[shelf].bin;
        memory_.store().read(bin, buffer);
        return entries_of(
            side, {std::exchange(buffer, buffer + aligned(bin.bytes + word_slack)), bin.bytes});
    };
    const Entries uppers = read(Side::upper);
    const Entries lowers = read(Side::lower);
    for (auto first = uppers.begin(); first != uppers.end();) {
        halt.check();
        const Profile profile = first->profile;
        const std::array<std::span<const Entry>, 2> parts{
            std::ranges::equal_range(first, uppers.end(), profile, {}, &Entry::profile),
            std::ranges::equal_range(lowers, profile, {}, &Entry::profile)};
        first += std::ssize(parts[0]);
        if (parts[1].empty()) continue;
        std::uint32_t bits = 0;
        for (const std::span<const Entry> part : parts) {
            if (part.size() > 1U << bits_of_parts || profile.ends() == 0) throw_damaged_layer();
            for (const Entry& entry : part) bits = std::max(bits, entry.block.header.bits);
        }
        Meeting meeting(profile.ends(), join_format(bits, profile.ends()),
                        reinterpret_cast<Word*>(buffer));
        for (const Entry& entry : parts[0]) meeting.add(Side::upper, entry.block, *entry.map);
        for (const Entry& entry : parts[1]) meeting.add(Side::lower, entry.block, *entry.map);
        meeting.join(joiner);
    }
}

BigCount Join::run(const Halt& halt) {
    std::vector<std::size_t> filled;
    std::vector<BinNeeds> needs;
    for (std::size_t shelf = 0; shelf < upper_.size(); ++shelf) {
        const Shelves::Shelf& a = upper_[shelf];
        const Shelves::Shelf& b = lower_[shelf];
        if (a.bin.bytes == 0 || b.bin.bytes == 0) continue;
        const int ends = std::min(a.most_ends, b.most_ends);
        filled.push_back(shelf);
        needs.push_back(
            {aligned(a.bin.bytes + word_slack) + aligned(b.bin.bytes + word_slack) +
                 Meeting::room(ends, join_format(std::max(a.most_bits, b.most_bits), ends)),
             a.counters});
    }
    memory_.work_through(needs, {}, [&](std::size_t item, int worker, std::byte* buffer) {
        join_shelf(filled[item], joiners_[worker], buffer, halt);
        return true;
    });
    std::vector<BigCount> totals(joiners_.size());
    memory_.arena().for_each(totals.size(), [&](std::size_t i, Arena::Context&) {
        totals[i] = joiners_[i].take_total();
    });
    for (Shelves* const half : {&upper_, &lower_}) {
        for (std::size_t shelf = 0; shelf < half->size(); ++shelf) half->clear(shelf);
    }
    const BigCount total = std::accumulate(totals.begin(), totals.end(), BigCount());
    if (mirrored_ && total % 2 != 0) throw_failed_check();
    return mirrored_ ? total / 2 : total;
}

}  // namespace ktour
