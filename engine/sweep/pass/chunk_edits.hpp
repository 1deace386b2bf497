// What the transitions of a leg do to the blocks of one chunk, whose untouched ends shift the
// numbers of the touched ones.
#pragma once

#include "sweep/kernel/block_edits.hpp"
#include "sweep/kernel/counter_format.hpp"
#include "sweep/route/leg_table.hpp"

namespace ktour {

class ChunkEnds {
public:
    ChunkEnds(const Leg& leg, Profile chunk) : leg_(leg), chunk_(chunk), others_(chunk.ends()) {
        for (int slot = 1; slot < max_slots; ++slot)
            below_[slot] = below_[slot - 1] + (chunk.degree(slot - 1) & 1);
    }

    [[nodiscard]] Profile chunk() const { return chunk_; }
    /// The ends of a state's block.
    [[nodiscard]] int of(const Stage& stage, std::uint32_t state) const {
        return others_ + stage.ends[state];
    }
    [[nodiscard]] int number(EndPlace end) const { return below_[end.slot] + end.touched_below; }

    /// Whether a join that leads to this state, after so many steps, closes a cycle too soon.
    [[nodiscard]] bool closes_early(std::size_t steps, const Stage& stage,
                                    std::uint32_t state) const {
        return of(stage, state) == 0 &&
               leg_.steps[steps - 1].all_left != (chunk_ | stage.states[state]).two();
    }

private:
    const Leg& leg_;
    Profile chunk_;
    int others_;
    /// For each slot, the untouched ends below it.
    std::array<int, max_slots> below_{};
};

/// `ends` is the number of ends after the edit. Returns the sum of the counters that it leaves out,
/// as their cycles close too soon.
template <class Word, int Limbs, class In>
Residue apply_edit(const BlockEdits<Word, Limbs>& edits, const ChunkEnds& chunk,
                   const Transition& edge, Write write, Word* out, const In* in, int ends) {
    const int i = chunk.number(edge.first);
    const int j = chunk.number(edge.second);
    if (edge.edit == Edit::move) {
        edits.move(write, out, in, ends, i, j);
    } else if (edge.edit == Edit::keep || ends == 0) {
        edits.keep(write, out, in, ends);
    } else if (edge.edit == Edit::insert) {
        edits.insert(write, out, in, ends, i, j);
    } else {
        edits.join(write, out, in, ends + 2, i, j);
        return edits.cycles_closed(in, ends + 2, i, j);
    }
    return {};
}

/// Calls `body` with the block edits for counters of a format that `CounterFormat::choose` gave.
template <class Body>
auto with_edits(CounterFormat format, const Divider& divider, const Body& body) {
    const int bits = 8 * format.limb_bytes;
    if (format.word_bytes == 4) return body(BlockEdits<std::uint32_t, 1>(1, bits, divider));
    if (format.limbs == 1) return body(BlockEdits<std::uint64_t, 1>(1, bits, divider));
    if (format.limbs == 2) return body(BlockEdits<std::uint64_t, 2>(2, bits, divider));
    return body(BlockEdits<std::uint64_t, 0>(format.limbs, bits, divider));
}

/// The same for the format of one block, which may be narrower.
template <class Body>
auto with_block_edits(CounterFormat format, const Divider& divider, const Body& body) {
    if (format.word_bytes == 2) return body(BlockEdits<std::uint16_t, 1>(1, 16, divider));
    return with_edits(format, divider, body);
}

}  // namespace ktour
