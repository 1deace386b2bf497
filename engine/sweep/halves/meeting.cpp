#include "sweep/halves/meeting.hpp"

#include "sweep/kernel/block_edits.hpp"
#include "sweep/store/packing.hpp"

namespace ktour {
namespace {

using Word = BlockJoiner::Word;
using HalfWord = std::uint32_t;

/// Counters cut into limbs so short that a limb's sum over all of some blocks fits a word.
class Limbs {
public:
    Limbs(std::span<const Party> parties, int ends) {
        std::uint32_t bits = 0;
        std::size_t blocks = 0;
        for (const Party& party : parties) {
            blocks += party.blocks.size();
            for (const PackedBlock block : party.blocks) bits = std::max(bits, block.header().bits);
        }
        const auto room =
            static_cast<int>(64 - std::bit_width(blocks - 1) - std::bit_width(pairings[ends]));
        if (room < 8) throw OutOfReach("the cut is too wide to be joined");
        is_short_ = bits + std::bit_width(blocks - 1) <= 8 * sizeof(HalfWord);
        if (bits <= static_cast<std::uint32_t>(room)) return;
        bytes_ = room / 8;
        count_ = static_cast<int>((bits - 1) / 8) / bytes_ + 1;
    }

    [[nodiscard]] int count() const { return count_; }
    /// Whether the blocks can be added up in half words.
    [[nodiscard]] bool is_short() const { return is_short_ && count_ == 1; }
    template <class Own>
    [[nodiscard]] CounterFormat format(int limb) const {
        return {sizeof(Own), 1, std::min<int>(bytes_, sizeof(Own)), limb * bytes_};
    }
    [[nodiscard]] unsigned shift(int limb) const { return 8 * bytes_ * limb; }

private:
    int count_ = 1;
    int bytes_ = sizeof(Word);
    bool is_short_ = false;
};

Residue check_of(const Party& party) {
    Residue check;
    for (const PackedBlock block : party.blocks) check += block.header().check;
    return check;
}

class Joining {
public:
    Joining(const Meeting& meeting, std::span<std::byte> buffer, const Divider& divider)
        : meeting_(meeting),
          ends_(meeting.ends),
          edits_(1, 64, divider),
          upper_limbs_({&meeting.upper, 1}, ends_),
          lower_limbs_(meeting.lower, ends_) {
        const std::span words(reinterpret_cast<Word*>(buffer.data()), buffer.size() / sizeof(Word));
        const std::size_t count = pairings[ends_];
        block_ = words.data();
        other_ = block_ + count;
        rest_ = words.subspan(2 * count);
        for (int end = 0; end < ends_; ++end)
            upper_end_at_[meeting.upper.numbers[end]] = static_cast<std::uint8_t>(end);
    }

    void run(BlockJoiner& joiner, std::size_t account) {
        const auto& [plain, mirrored] = meeting_.lower;
        const bool adds_up = !plain.blocks.empty() && !mirrored.blocks.empty() &&
                             (lower_limbs_.is_short() || rest_.size() >= pairings[ends_]);
        std::array<Residue, 2> sums{};
        for (int limb = 0; limb < lower_limbs_.count(); ++limb) {
            for (int way = 0; way < (adds_up ? 1 : 2); ++way) {
                if (meeting_.lower[way].blocks.empty()) continue;
                sums[way] += take_lower(Write::assign, meeting_.lower[way], limb);
                if (adds_up) sums[1] += take_lower(Write::add, mirrored, limb);
                join_upper(joiner, {account, lower_limbs_.shift(limb)});
            }
        }
        if (sums[0] != check_of(plain) || sums[1] != check_of(mirrored)) throw_failed_check();
    }

private:
    /// Returns what that limb adds to the sum of the party's counters.
    template <class Own>
    Residue unpack(const Party& party, const Limbs& limbs, int limb, Own* out) const {
        const Divider& divider = edits_.divider();
        Write write = Write::assign;
        for (const PackedBlock block : party.blocks)
            unpack_block(std::exchange(write, Write::add), out, block, limbs.format<Own>(limb),
                         divider);
        std::atomic<Word> sum{0};
        divider.for_runs(ends_, [&](std::size_t first, std::size_t count) {
            sum += std::accumulate(out + first, out + first + count, Word{0});
        });
        return Residue(sum.load()).shifted(limbs.shift(limb));
    }

    /// With its ends numbered as above. It may swap the two blocks.
    template <class Own>
    Residue renumbered(const Party& party, int limb, Own*& block, Own*& spare) const {
        const Residue sum = unpack(party, lower_limbs_, limb, block);
        EndNumbers numbers{};
        for (int end = 0; end < ends_; ++end) numbers[end] = upper_end_at_[party.numbers[end]];
        const BlockEdits<Own, 1> edits(1, 8 * sizeof(Own), edits_.divider());
        if (ends_ > 2) edits.renumber(block, spare, ends_, numbers);
        return sum;
    }

    // Renumbering passes over a block many times, so short counters are widened only after it.
    Residue take_lower(Write write, const Party& party, int limb) {
        const auto take_through = [&](auto* block, auto* spare) {
            const Residue sum = renumbered(party, limb, block, spare);
            edits_.keep(write, block_, block, ends_);
            return sum;
        };
        auto* const halves = reinterpret_cast<HalfWord*>(other_);
        if (lower_limbs_.is_short()) return take_through(halves, halves + pairings[ends_]);
        if (write == Write::add) return take_through(other_, rest_.data());
        return renumbered(party, limb, block_, other_);
    }

    void join_upper(BlockJoiner& joiner, Posting lower) const {
        Residue sum;
        for (int limb = 0; limb < upper_limbs_.count(); ++limb) {
            sum += unpack(meeting_.upper, upper_limbs_, limb, other_);
            joiner.add(other_, block_, ends_,
                       {lower.account, lower.shift + upper_limbs_.shift(limb)}, rest_);
        }
        if (sum != check_of(meeting_.upper)) throw_failed_check();
    }

    const Meeting& meeting_;
    const int ends_;
    const BlockEdits<Word, 1> edits_;
    const Limbs upper_limbs_;
    const Limbs lower_limbs_;
    EndNumbers upper_end_at_{};
    /// The first has the lower half when it is joined.
    Word* block_;
    Word* other_;
    std::span<Word> rest_;
};

}  // namespace

Bytes Meeting::least_room(int ends) {
    return aligned((2 * pairings[ends] + BlockJoiner::least_spare(ends)) * sizeof(Word));
}

// Every part has a least spare of its own.
Bytes Meeting::most_room(int ends) { return aligned(4 * pairings[ends] * sizeof(Word)); }

void Meeting::join(BlockJoiner& joiner, std::size_t account, std::span<std::byte> buffer,
                   const Divider& divider) const {
    Joining(*this, buffer.first(std::min<Bytes>(buffer.size(), most_room(ends))), divider)
        .run(joiner, account);
}

}  // namespace ktour
