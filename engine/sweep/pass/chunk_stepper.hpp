// Takes a chunk through a leg a whole stage at a time, each block from those of the stage before.
//
// A large chunk waits for memory, and the blocks with the most ends have the smallest counters. So
// each block has words of its own width, from a bound that follows the same transitions as it does.
#pragma once

#include "sweep/pass/bin_index.hpp"
#include "sweep/pass/chunk_edits.hpp"
#include "sweep/pass/held_stage.hpp"

namespace ktour {

class ChunkStepper {
public:
    using Block = HeldStage::Block;

    /// Lists the blocks of every stage, none of which has its words yet. With `leaves_blocks`, some
    /// of the packed ones may lead nowhere. `format` must be wide enough for the whole leg.
    ChunkStepper(const LiveLeg& leg, const ChunkBlocks& packed, CounterFormat format,
                 bool leaves_blocks, HeldStages& stages, Runtime& runtime);

    [[nodiscard]] const ChunkEnds& ends() const { return ends_; }
    /// No block's is wider. If it has several limbs, all blocks have it.
    [[nodiscard]] CounterFormat format() const { return format_; }
    [[nodiscard]] CounterFormat format_of(const Block& block) const {
        const CounterFormat word = CounterFormat::word_for(block.most);
        return format_.limbs == 1 && word.word_bytes < format_.word_bytes ? word : format_;
    }
    [[nodiscard]] const Divider& divider() const { return divider_; }
    /// Any block of the chunk may follow it.
    [[nodiscard]] Bytes bytes_of(const Block& block) const {
        const Bytes word = format_.word_bytes;
        return (pairings[block.ends] * format_of(block).bytes() + word - 1) & ~(word - 1);
    }

    /// What `fill` needs to unpack the blocks before this one that have no words.
    [[nodiscard]] Bytes spare_for(std::size_t stage, const Block& block) const;
    /// Counts a block into `out`, and sets its check. Any thread may call this, once the stage
    /// before is filled. Throws Halted.
    void fill(std::size_t stage, Block& block, std::byte* out, std::byte* spare) const;

private:
    void list_first(bool leaves_blocks);
    void list_next(std::size_t stage);
    /// Visits each transition into a state from a block of the stage before.
    template <class Visit>
    void for_each_input(std::size_t stage, std::uint32_t state, const Visit& visit) const;
    template <class Word>
    void unpack(const Block& block, Word* out) const;

    const LiveLeg& leg_;
    ChunkBlocks packed_;
    CounterFormat format_;
    HeldStages& stages_;
    Divider divider_;
    ChunkEnds ends_;
};

}  // namespace ktour
