// One worker takes one chunk across one leg, a tile at a time. The first half unpacks blocks and
// steps them to the middle stage, which alone is held whole. The second steps on and packs the next
// layer.
//
// Beside each block goes the sum of its counters modulo a prime. That residue is never taken from
// the counters: it is added along the same transitions, less the cycles that a join leaves out. A
// counter that wraps, or a bit that flips in memory or on disk, parts the two for good, and the
// count at the end then differs from its residue.
#pragma once

#include <vector>

#include "sweep/pass/chunk_tables.hpp"
#include "sweep/pass/chunk_task.hpp"

namespace ktour {

/// The task's workspace must have as many counters as ChunkLoad::room.
template <class Edits>
class ChunkRunner {
public:
    using Word = typename Edits::Limb;

    ChunkRunner(const ChunkTask& task, ChunkTables& tables, const Edits& edits)
        : task_(task),
          tables_(tables),
          halt_(task.runtime.halt),
          reached_(*task.live.reached),
          leg_(*reached_.leg),
          stages_(reached_.table.stages),
          chunk_(task.packed.chunk),
          lane_(Lanes{1} << chunk_ % group_size),
          one_tile_(task.live.loads[chunk_].is_one_tile()),
          ends_(leg_, reached_.from->chunks[chunk_]),
          edits_(edits) {
        const ChunkLoad& load = task.live.loads[chunk_];
        Word* const words = reinterpret_cast<Word*>(task.workspace.data());
        // The tiles come first, so that all chunks use the same few cache lines for them.
        tiles_[0] = {&tables.tiles[0], words};
        tiles_[1] = {&tables.tiles[1], words + load.tile * edits_.limbs()};
        middle_ = {&tables.middle, words + 2 * load.tile * edits_.limbs()};
    }

    /// Throws Halted.
    void cross() {
        list_packed_blocks();
        middle_.blocks->reset(stages_[leg_.middle].states.size());
        std::size_t unpacked = 0;
        while (has_tile(0)) {
            unpacked += unpack_tile();
            step_tile(1, leg_.middle);
        }
        if (unpacked != task_.packed.blocks.size() && !task_.leaves_blocks) throw_damaged_layer();
        const Handover handover(leg_, ends_.chunk());
        Courier courier = task_.courier();
        while (has_tile(leg_.middle + 1)) {
            step_tile(leg_.middle + 1, leg_.steps.size());
            deliver_tile(handover, courier);
        }
        courier.finish();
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

    [[nodiscard]] const SparseRow& live_row(std::size_t stage) const {
        return task_.live.rows[stage][chunk_ / group_size];
    }

    /// Moves on to this chunk's next live state at a stage; false if there is none.
    bool has_tile(std::size_t stage) {
        const SparseRow& live = live_row(stage);
        std::size_t& at = passed_[stage];
        while (at < live.states.size() && (live.lanes[at] & lane_) == 0) ++at;
        return at < live.states.size();
    }

    /// Passes this chunk's live states in its next tile. Each has a live predecessor and a live
    /// successor, so all stages of a half come to the same tiles in turn.
    template <class Visit>
    [[gnu::always_inline]] void for_each_state(std::size_t stage, Visit visit) {
        if (!has_tile(stage)) return;
        const SparseRow& live = live_row(stage);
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
        ChunkTables& tables = tables_;
        for (const std::uint32_t state : tables.listed)
            tables.packed[state] = ChunkTables::no_block;
        tables.listed.clear();
        if (tables.packed.size() < set.states.size())
            tables.packed.resize(set.states.size(), ChunkTables::no_block);
        for (std::uint32_t block = 0; block < task_.packed.blocks.size(); ++block) {
            const Profile profile = task_.packed.blocks[block].header().profile;
            const std::uint32_t state = set.states.find(profile.within(set.touched));
            if (state == ProfileIndex::absent) continue;
            tables.listed.push_back(state);
            task_.packed.links[block] = std::exchange(tables.packed[state], block);
        }
    }

    /// Returns the number of packed blocks that it took.
    std::size_t unpack_tile() {
        const Buffer& out = begin_tile(0);
        std::size_t taken = 0;
        for_each_state(0, [&](std::uint32_t state) {
            std::uint32_t next = tables_.packed[state];
            if (next == ChunkTables::no_block) return;
            const int ends = ends_.of(stages_.front(), state);
            heed_halt(ends);
            StageBlocks::Block& block = out.blocks->add(state, edits_.words(ends));
            for (Write write = Write::assign; next != ChunkTables::no_block;
                 next = task_.packed.links[next]) {
                const PackedBlock packed = task_.packed.blocks[next];
                unpack_block(std::exchange(write, Write::add), out.words + block.offset, packed,
                             task_.format, edits_.divider());
                block.check += packed.header().check;
                ++taken;
            }
        });
        return taken;
    }

    /// An edit of a small block takes microseconds, so only every so many of those have a look.
    void heed_halt(int ends) {
        if (ends <= PairingTables::most_ends && ++blocks_ < halt_.steps_per_look()) return;
        blocks_ = 0;
        halt_.check();
    }

    void step_tile(std::size_t first_stage, std::size_t last_stage) {
        for (std::size_t stage = first_stage; stage <= last_stage; ++stage) step(stage);
    }

    void step(std::size_t stage_number) {
        const Stage& stage = stages_[stage_number];
        const Buffer now = buffer_of(stage_number - 1);
        const Buffer next = begin_tile(stage_number);
        for_each_state(stage_number, [&](std::uint32_t state) {
            const int ends = ends_.of(stage, state);
            heed_halt(ends);
            const bool closes_early = ends_.closes_early(stage_number, stage, state);
            Word* const out = next.words + next.blocks->words();
            Write write = Write::assign;
            Residue check;
            for (const Transition& edge : stage.into(state)) {
                const StageBlocks::Block& from = (*now.blocks)[edge.from];
                if (from.offset == StageBlocks::absent) continue;
                if (closes_early && edge.edit == Edit::join) continue;
                check += from.check;
                check -= apply_edit(edits_, ends_, edge, std::exchange(write, Write::add), out,
                                    now.words + from.offset, ends);
            }
            if (write == Write::add) next.blocks->add(state, edits_.words(ends)).check = check;
        });
    }

    void deliver_tile(const Handover& handover, Courier& courier) {
        const Buffer& tile = buffer_of(stages_.size() - 1);
        for (const std::uint32_t state : tile.blocks->present()) {
            const StageBlocks::Block& block = (*tile.blocks)[state];
            heed_halt(ends_.of(stages_.back(), state));
            task_.deliver(courier, edits_, task_.format, ends_, handover, state, block.check,
                          tile.words + block.offset, tiles_[stages_.size() % 2].words);
        }
    }

    const ChunkTask& task_;
    ChunkTables& tables_;
    const Halt& halt_;
    const ReachedLeg& reached_;
    const Leg& leg_;
    const std::vector<Stage>& stages_;
    std::uint32_t chunk_;
    Lanes lane_;
    bool one_tile_;
    ChunkEnds ends_;
    const Edits edits_;
    Buffer middle_;
    std::array<Buffer, 2> tiles_;
    unsigned blocks_ = 0;
    /// For each stage, how far its live states have been passed.
    std::array<std::size_t, most_steps + 1> passed_{};
};

}  // namespace ktour
