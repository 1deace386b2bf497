// The blocks that both halves have for one profile of the cut: unpacked, added up and joined.
#pragma once

#include <numeric>

#include "sweep/halves/block_join.hpp"
#include "sweep/halves/cut.hpp"
#include "sweep/kernel/block_edits.hpp"
#include "sweep/kernel/sparse_block.hpp"
#include "sweep/store/blocks.hpp"
#include "sweep/store/workspace.hpp"

namespace ktour {

/// Counters are cut into limbs so short that a limb's sum over so many whole blocks fits a word.
inline CounterFormat join_format(std::uint32_t bits, int ends, std::size_t blocks) {
    using Word = std::uint64_t;
    const auto room =
        static_cast<int>(64 - std::bit_width(blocks - 1) - std::bit_width(pairings[ends]));
    if (room < 8) throw OutOfReach("the cut is too wide to be joined");
    if (bits <= static_cast<std::uint32_t>(room)) return {sizeof(Word), 1, sizeof(Word)};
    const int limb_bytes = room / 8;
    return {sizeof(Word), static_cast<int>((bits - 1) / 8) / limb_bytes + 1, limb_bytes};
}

/// Its functions throw Halted.
class Meeting {
public:
    using Word = std::uint64_t;

    Meeting(int ends, CounterFormat format, Word* buffer, const Halt& halt)
        : halt_(halt),
          ends_(ends),
          format_(format),
          edits_(format.limbs, 8 * format.limb_bytes),
          free_(buffer) {}

    /// The two sums, and two blocks to work in. With several limbs, two of a single limb as well.
    [[nodiscard]] static Bytes room(int ends, CounterFormat format) {
        return aligned(pairings[ends] *
                       (4 * format.bytes() + (format.limbs > 1 ? 2 * sizeof(Word) : 0)));
    }

    /// Adds a block to a side's sum, with its ends in the order of the cut's slots.
    void add(Side side, PackedBlock packed, const SlotMap& map) {
        const auto go_on = [this] { halt_.check(); };
        go_on();
        const BlockHeader header = packed.header();
        unpack_block(Write::assign, block_, header, packed.counters().data(), format_);
        if (sum_of(block_) != header.check) throw_failed_check();
        const EndNumbers numbers = ends_after(header.profile.one(), map);
        Word*& sum = sums_[static_cast<int>(side)];
        const bool first = !std::exchange(begun_[static_cast<int>(side)], true);
        if (format_.limbs == 1) {
            BlockEdits<Word, 1>(1, 64).renumber(block_, spare_, ends_, numbers, go_on);
        } else {
            edits_.renumber(block_, spare_, ends_, numbers, go_on);
        }
        if (first) return std::swap(sum, block_);
        edits_.keep(Write::add, sum, block_, ends_);
    }

    void join(BlockJoiner& joiner) {
        if (format_.limbs == 1) return joiner.add(sums_[0], sums_[1], ends_, 0, spare_, halt_);
        const std::size_t count = pairings[ends_];
        const auto limb_of = [&](int side, int limb) {
            Word* const out = free_ + side * count;
            for (std::size_t r = 0; r < count; ++r) out[r] = sums_[side][r * format_.limbs + limb];
            return out;
        };
        for (int i = 0; i < format_.limbs; ++i) {
            const Word* const a = limb_of(0, i);
            for (int j = 0; j < format_.limbs; ++j) {
                joiner.add(a, limb_of(1, j), ends_, 8 * format_.limb_bytes * (i + j), spare_,
                           halt_);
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

    const Halt& halt_;
    int ends_;
    CounterFormat format_;
    BlockEdits<Word, 0> edits_;
    Word* free_;
    std::array<Word*, 2> sums_{take_block(), take_block()};
    std::array<bool, 2> begun_{};
    Word* block_ = take_block();
    Word* spare_ = take_block();
};

}  // namespace ktour
