// What it takes to cross one chunk, and the handing on of its last blocks.
#pragma once

#include "sweep/pass/bin_index.hpp"
#include "sweep/pass/chunk_edits.hpp"
#include "sweep/store/courier.hpp"

namespace ktour {

struct ChunkTask {
    const LiveLeg& live;
    ChunkBlocks packed;
    CounterFormat format;
    std::span<std::byte> workspace;
    /// Whether some of the blocks may lead nowhere.
    bool leaves_blocks;
    Layer& next;
    /// Unless it is empty, each worker notes here what it has put into the next layer.
    std::span<std::vector<Stretch>> delivered;
    Runtime& runtime;

    /// For the calling thread.
    [[nodiscard]] Courier courier() const {
        return {next, delivered.empty() ? nullptr : &delivered[runtime.arena.worker()]};
    }

    /// Packs a block of the last stage into the next layer, under its own profile or its mirror
    /// image. `spare` is as large as the block, and both are overwritten. Throws Halted.
    template <class Edits, class Word = typename Edits::Limb>
    void deliver(Courier& courier, const Edits& edits, CounterFormat own, const ChunkEnds& chunk,
                 const Handover& handover, std::uint32_t state, Residue check, Word* words,
                 Word* spare) const {
        const ReachedLeg& reached = *live.reached;
        const Stage& last = reached.table.stages.back();
        const int ends = chunk.of(last, state);
        const Arrival to = arrival(handover, reached.handovers[state], reached.to->touched);
        if (to.mirrored && ends > 2) {
            const Slots slots = (chunk.chunk() | last.states[state]).one();
            edits.renumber(words, spare, ends, ends_after(slots, *reached.leg->mirrored));
        }
        courier.add({to.profile, check}, words, spare, own, edits.divider());
    }
};

}  // namespace ktour
