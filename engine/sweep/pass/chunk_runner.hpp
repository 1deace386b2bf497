// Takes one chunk across one leg, a tile at a time. The first half unpacks blocks and steps them to
// the middle stage, which alone is held whole. The second steps on and packs the next layer.
//
// Beside each block goes the sum of its counters modulo a prime. That residue is never taken from
// the counters: it is added along the same transitions, less the cycles that a join leaves out. A
// counter that wraps, or a bit that flips in memory or on disk, parts the two for good, and the
// count at the end then differs from its residue.
#pragma once

#include <vector>

#include "sweep/kernel/sparse_block.hpp"
#include "sweep/pass/chunk_edits.hpp"
#include "sweep/pass/chunk_tables.hpp"
#include "sweep/store/layer.hpp"

namespace ktour {

struct ChunkTask {
    const LegPlan& plan;
    /// All of one chunk. A block and its mirror image may both arrive under one profile.
    std::span<PackedBlock> blocks;
    CounterFormat format;
    /// As many counters as ChunkLoad::room.
    std::byte* workspace;
    ChunkTables& tables;
    /// Whether some of the blocks may lead nowhere.
    bool leaves_blocks;
};

/// Each half returns false if `halt` cuts it short.
template <class Word, int Limbs>
class ChunkRunner {
public:
    explicit ChunkRunner(const ChunkTask& task)
        : task_(task),
          reached_(*task.plan.reached),
          leg_(*reached_.leg),
          stages_(reached_.table.stages),
          chunk_(task.blocks.front().chunk),
          lane_(Lanes{1} << chunk_ % group_size),
          one_tile_(task.plan.loads[chunk_].is_one_tile()),
          ends_(leg_, reached_.from->chunks[chunk_]),
          edits_(task.format.limbs, 8 * task.format.limb_bytes) {
        const ChunkLoad& load = task.plan.loads[chunk_];
        Word* const words = reinterpret_cast<Word*>(task.workspace);
        // The tiles come first, so that all chunks use the same few cache lines for them.
        tiles_[0] = {&task.tables.tiles[0], words};
        tiles_[1] = {&task.tables.tiles[1], words + load.tile * edits_.limbs()};
        middle_ = {&task.tables.middle, words + 2 * load.tile * edits_.limbs()};
    }

    /// From the packed blocks to the middle stage. Changes nothing outside the workspace.
    bool first_half(const Halt& halt) {
        list_packed_blocks();
        middle_.blocks->reset(stages_[leg_.middle].states.size());
        std::size_t unpacked = 0;
        while (has_tile(0)) {
            unpacked += unpack_tile();
            if (!step_tile(1, leg_.middle, halt)) return false;
        }
        if (unpacked != task_.blocks.size() && !task_.leaves_blocks)
            throw Error("a layer does not fit the sweep's plan");
        return true;
    }

    /// From the middle stage into the next layer.
    bool second_half(Layer& next, const Halt& halt) {
        const Handover chunk(leg_, ends_.chunk());
        while (has_tile(leg_.middle + 1)) {
            if (!step_tile(leg_.middle + 1, leg_.steps.size(), halt)) return false;
            deliver_tile(chunk, next);
        }
        return true;
    }

private:
    struct Buffer {
        StageBlocks* blocks = nullptr;
        Word* words = nullptr;
    };

    [[nodiscard]] const Buffer& buffer_of(std::size_t stage) const {
        return stage == leg_.middle ? middle_ : tiles_[stage % 2];
    }

    /// The buffer for the next tile of a stage. The middle stage keeps the earlier ones.
    const Buffer& begin_tile(std::size_t stage) {
        const Buffer& buffer = buffer_of(stage);
        if (stage != leg_.middle) buffer.blocks->reset(stages_[stage].states.size());
        return buffer;
    }

    /// Moves on to this chunk's next live state at a stage; false if there is none.
    bool has_tile(std::size_t stage) {
        const SparseRow& live = task_.plan.live[stage][chunk_ / group_size];
        std::size_t& at = passed_[stage];
        while (at < live.states.size() && (live.lanes[at] & lane_) == 0) ++at;
        return at < live.states.size();
    }

    /// Passes this chunk's live states in its next tile. Each has a live predecessor and a live
    /// successor, so all stages of a half come to the same tiles in turn.
    template <class Visit>
    void for_each_state(std::size_t stage, Visit visit) {
        if (!has_tile(stage)) return;
        const SparseRow& live = task_.plan.live[stage][chunk_ / group_size];
        const std::span<const std::uint32_t> states = live.states;
        const std::span<const Lanes> lanes = live.lanes;
        std::size_t at = passed_[stage];
        const std::uint32_t end = one_tile_ ? UINT32_MAX : stages_[stage].tile_end[states[at]];
        for (; at < states.size() && states[at] < end; ++at) {
            if ((lanes[at] & lane_) != 0) visit(states[at]);
        }
        passed_[stage] = at;
    }

    void list_packed_blocks() {
        const ProfileSet& set = *reached_.from;
        std::vector<const PackedBlock*>& last = task_.tables.packed;
        last.assign(set.states.size(), nullptr);
        for (PackedBlock& block : task_.blocks) {
            const std::uint32_t state = set.states.find(block.header.profile.within(set.touched));
            if (state == ProfileIndex::absent) continue;
            block.same_state = std::exchange(last[state], &block);
        }
    }

    /// Returns the number of packed blocks that it took.
    std::size_t unpack_tile() {
        const Buffer& out = begin_tile(0);
        std::size_t taken = 0;
        for_each_state(0, [&](std::uint32_t state) {
            const PackedBlock* packed = task_.tables.packed[state];
            if (packed == nullptr) return;
            const int ends = ends_.of(stages_.front(), state);
            StageBlocks::Block& block = out.blocks->add(state, edits_.words(ends));
            for (Write write = Write::assign; packed != nullptr; packed = packed->same_state) {
                unpack_block(std::exchange(write, Write::add), out.words + block.offset,
                             packed->header, packed->counters, task_.format);
                block.check += packed->header.check;
                ++taken;
            }
        });
        return taken;
    }

    bool step_tile(std::size_t first_stage, std::size_t last_stage, const Halt& halt) {
        for (std::size_t stage = first_stage; stage <= last_stage; ++stage) step(stage, halt);
        return !halt.requested();
    }

    /// Leaves out blocks once it is halted.
    void step(std::size_t stage_number, const Halt& halt) {
        const Stage& stage = stages_[stage_number];
        const Buffer now = buffer_of(stage_number - 1);
        const Buffer next = begin_tile(stage_number);
        for_each_state(stage_number, [&](std::uint32_t state) {
            if (halt.requested()) return;
            const int ends = ends_.of(stage, state);
            const bool closes_early = ends_.closes_early(stage_number, stage, state);
            Word* const out = next.words + next.blocks->words();
            Write write = Write::assign;
            Residue check;
            for (const Transition& edge : stage.into(state)) {
                const StageBlocks::Block& from = (*now.blocks)[edge.from];
                if (from.offset == StageBlocks::absent) continue;
                if (closes_early && edge.edit == Edit::join) continue;
                check += from.check;
                const Word* const in = now.words + from.offset;
                apply_edit(edits_, ends_, edge, std::exchange(write, Write::add), out, in, ends);
                if (edge.edit == Edit::join && ends > 0)
                    check -= edits_.cycles_closed(in, ends + 2, ends_.number(edge.first),
                                                  ends_.number(edge.second));
            }
            if (write == Write::add) next.blocks->add(state, edits_.words(ends)).check = check;
        });
    }

    void deliver_tile(const Handover& chunk, Layer& layer) {
        const Stage& last = stages_.back();
        const Buffer& tile = buffer_of(stages_.size() - 1);
        for (const std::uint32_t state : tile.blocks->present()) {
            const StageBlocks::Block& block = (*tile.blocks)[state];
            const int ends = ends_.of(last, state);
            const Arrival to = arrival(chunk, reached_.handovers[state], reached_.to->touched);
            Word* words = tile.words + block.offset;
            Word* spare = tiles_[stages_.size() % 2].words;
            if (to.mirrored && ends > 2) {
                edits_.renumber(
                    words, spare, ends,
                    ends_after((ends_.chunk() | last.states[state]).one(), *leg_.mirrored));
            }
            BlockHeader header{to.profile, block.check};
            const auto counters = pack_block(header, words, spare, task_.format);
            if (header.bits > 0 || header.check != Residue()) layer.add(header, counters);
        }
    }

    const ChunkTask& task_;
    const LegProfiles& reached_;
    const Leg& leg_;
    const std::vector<Stage>& stages_;
    std::uint32_t chunk_;
    Lanes lane_;
    bool one_tile_;
    ChunkEnds ends_;
    BlockEdits<Word, Limbs> edits_;
    Buffer middle_;
    std::array<Buffer, 2> tiles_;
    /// For each stage, how far its live states have been passed.
    std::array<std::size_t, most_steps + 1> passed_{};
};

}  // namespace ktour
