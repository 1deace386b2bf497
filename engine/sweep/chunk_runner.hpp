// Takes one chunk across one leg: unpacks its blocks, makes the steps in a small workspace, and
// packs the result into the next layer.
//
// Beside each block goes the sum of its counters modulo a prime. That residue is never taken from
// the counters: it is added along the same transitions, less the cycles that a join leaves out. A
// counter that wraps, or a bit that flips in memory or on disk, parts the two for good, and the
// count at the end then differs from its residue.
#pragma once

#include <numeric>
#include <vector>

#include "sweep/block_edits.hpp"
#include "sweep/layer.hpp"

namespace ktour {

struct PackedBlock {
    BlockHeader header;
    std::uint32_t chunk;
    const std::byte* counters;
};

/// The blocks of one stage, by state. A worker keeps two and reuses them.
class StageBlocks {
public:
    struct Block {
        std::size_t offset = absent;
        Residue check;
    };
    static constexpr std::size_t absent = SIZE_MAX;

    void reset(std::size_t states) {
        for (const std::uint32_t state : present_) blocks_[state] = {};
        present_.clear();
        if (blocks_.size() < states) blocks_.resize(states);
        words_ = 0;
    }

    /// Gives a state the next `words` of the stage's buffer.
    Block& add(std::uint32_t state, std::size_t words) {
        present_.push_back(state);
        blocks_[state].offset = std::exchange(words_, words_ + words);
        return blocks_[state];
    }

    [[nodiscard]] Block& operator[](std::uint32_t state) { return blocks_[state]; }
    [[nodiscard]] const std::vector<std::uint32_t>& present() const { return present_; }
    [[nodiscard]] std::size_t words() const { return words_; }

private:
    std::vector<Block> blocks_;
    std::vector<std::uint32_t> present_;
    std::size_t words_ = 0;
};

struct ChunkTask {
    const LegPlan& plan;
    /// All of one chunk. A block and its mirror image may both arrive under one profile.
    std::span<const PackedBlock> blocks;
    CounterFormat format;
    /// Room for twice the chunk's peak of counters.
    std::byte* workspace;
    std::array<StageBlocks, 2>& stages;
};

template <class Word, int Limbs>
class ChunkRunner {
public:
    explicit ChunkRunner(const ChunkTask& task)
        : task_(task),
          crossing_(*task.plan.crossing),
          chunk_(task.blocks.front().chunk),
          others_(crossing_.from->chunks[chunk_]),
          other_ends_(others_.ends()),
          edits_(task.format.limbs, 8 * task.format.limb_bytes),
          capacity_(task.plan.loads[chunk_].peak * edits_.limbs()),
          now_{&task.stages[0], reinterpret_cast<Word*>(task.workspace)},
          next_{&task.stages[1], now_.words + capacity_} {
        for (int slot = 1; slot < max_slots; ++slot) {
            others_below_[slot] = others_below_[slot - 1] + (others_.degree(slot - 1) & 1);
        }
    }

    /// False if `halt` cut it short; a null one never does.
    bool advance(const Halt* halt) {
        unpack_blocks();
        for (std::size_t stage = 1; stage < crossing_.table.stages.size(); ++stage) {
            if (!step(stage, halt)) return false;
            std::swap(now_, next_);
        }
        return true;
    }

    void deliver(Layer& layer) {
        const Handover chunk(*crossing_.leg, others_);
        const Stage& last = crossing_.table.stages.back();
        for (const std::uint32_t state : now_.blocks->present()) {
            const StageBlocks::Block& block = (*now_.blocks)[state];
            const int ends = other_ends_ + last.ends[state];
            const Arrival to = arrival(chunk, crossing_.handovers[state], crossing_.to->touched);
            Word* words = now_.words + block.offset;
            Word* spare = next_.words;
            if (to.mirrored && ends > 2) {
                mirror(words, spare, (others_ | last.states[state]).one(), to.profile.one());
            }
            const BlockHeader header{to.profile, block.check,
                                     settle_carries(words, pairings[ends], task_.format)};
            if (header.bits == 0 && header.check == Residue()) continue;
            layer.add(header, pack(words, spare, pairings[ends], header.width(), task_.format));
        }
    }

private:
    struct Buffer {
        StageBlocks* blocks;
        Word* words;
    };

    void unpack_blocks() {
        const ProfileSet& set = *crossing_.from;
        const Stage& first = crossing_.table.stages.front();
        now_.blocks->reset(first.states.size());
        for (const PackedBlock& packed : task_.blocks) {
            const std::uint32_t state = set.states.find(packed.header.profile.within(set.touched));
            const int ends = other_ends_ + first.ends[state];
            StageBlocks::Block& block = (*now_.blocks)[state];
            const bool fresh = block.offset == StageBlocks::absent;
            if (fresh) now_.blocks->add(state, edits_.words(ends));
            if (now_.blocks->words() > capacity_)
                throw Error("a layer does not fit the sweep's plan");
            block.check += packed.header.check;
            (fresh ? unpack<false, Word> : unpack<true, Word>)(now_.words + block.offset,
                                                               packed.counters, pairings[ends],
                                                               packed.header.width(), task_.format);
        }
    }

    bool step(std::size_t index, const Halt* halt) {
        const Stage& stage = crossing_.table.stages[index];
        const SparseRow& live = task_.plan.live[index][chunk_ / group_size];
        const std::optional<Slots> all_left = crossing_.leg->steps[index - 1].all_left;
        const Lanes lane = Lanes{1} << chunk_ % group_size;
        next_.blocks->reset(stage.states.size());
        for (std::size_t i = 0; i < live.states.size(); ++i) {
            if ((live.lanes[i] & lane) == 0) continue;
            if (halt != nullptr && halt->requested()) return false;
            const std::uint32_t state = live.states[i];
            const int ends = other_ends_ + stage.ends[state];
            const bool may_close = ends == 0 && all_left == (others_ | stage.states[state]).two();
            Word* const out = next_.words + next_.blocks->words();
            Write write = Write::assign;
            Residue check;
            for (const Transition& edge : stage.into(state)) {
                const StageBlocks::Block& from = (*now_.blocks)[edge.from];
                if (from.offset == StageBlocks::absent) continue;
                if (ends == 0 && edge.edit == Edit::join && !may_close) continue;
                check += from.check;
                apply(edge, std::exchange(write, Write::add), out, now_.words + from.offset, ends,
                      check);
            }
            if (write == Write::add) next_.blocks->add(state, edits_.words(ends)).check = check;
        }
        return true;
    }

    /// `ends` is the number of ends after the edit.
    void apply(const Transition& edge, Write write, Word* out, const Word* in, int ends,
               Residue& check) const {
        const int i = others_below_[edge.first.slot] + edge.first.touched_below;
        const int j = others_below_[edge.second.slot] + edge.second.touched_below;
        if (edge.edit == Edit::move) {
            edits_.move(write, out, in, ends, i, j);
        } else if (edge.edit == Edit::keep || ends == 0) {
            edits_.keep(write, out, in, ends);
        } else if (edge.edit == Edit::insert) {
            edits_.insert(write, out, in, ends, i, j);
        } else {
            edits_.join(write, out, in, ends + 2, i, j);
            check -= edits_.cycles_closed(in, ends + 2, i, j);
        }
    }

    /// Renumbers a block's ends as the mirror does, perhaps swapping it with `spare`. Slots are
    /// ordered so that this is a reversal, but for a move or two among the ends on the axis.
    void mirror(Word*& block, Word*& spare, Slots ends_before, Slots ends_after) const {
        std::array<int, max_slots> target{};
        int ends = 0;
        for (Slots rest = ends_before; rest != 0; rest &= rest - 1) {
            const int slot = (*crossing_.leg->mirrored)[std::countr_zero(rest)];
            target[ends++] = std::popcount(ends_after & (slot_bit(slot) - 1));
        }
        if (ends <= most_reversed_ends) {
            edits_.gather(Write::assign, spare, block, reversal_table(ends).data(), pairings[ends]);
            std::reverse(target.begin(), target.begin() + ends);
            std::swap(block, spare);
        }
        for (auto end = target.begin() + 1; end != target.begin() + ends; ++end) {
            if (*end > end[-1]) continue;
            const auto place = std::upper_bound(target.begin(), end, *end);
            edits_.move(Write::assign, spare, block, ends, static_cast<int>(end - target.begin()),
                        static_cast<int>(place - target.begin()));
            std::rotate(place, end, end + 1);
            std::swap(block, spare);
        }
    }

    const ChunkTask& task_;
    const Crossing& crossing_;
    std::uint32_t chunk_;
    Profile others_;
    int other_ends_;
    /// For each slot, the untouched ends below it.
    std::array<int, max_slots> others_below_{};
    BlockEdits<Word, Limbs> edits_;
    std::size_t capacity_;
    Buffer now_;
    Buffer next_;
};

}  // namespace ktour
