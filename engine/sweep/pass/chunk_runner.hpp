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
#include "sweep/pass/bin_index.hpp"
#include "sweep/pass/chunk_edits.hpp"
#include "sweep/pass/chunk_tables.hpp"

namespace ktour {

struct ChunkTask {
    const LiveLeg& live;
    ChunkBlocks packed;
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
          reached_(*task.live.reached),
          leg_(*reached_.leg),
          stages_(reached_.table.stages),
          chunk_(task.packed.chunk),
          lane_(Lanes{1} << chunk_ % group_size),
          one_tile_(task.live.loads[chunk_].is_one_tile()),
          ends_(leg_, reached_.from->chunks[chunk_]),
          edits_(task.format.limbs, 8 * task.format.limb_bytes) {
        const ChunkLoad& load = task.live.loads[chunk_];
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
            unpacked += unpack_tile(halt);
            if (!step_tile(1, leg_.middle, halt)) return false;
        }
        if (unpacked != task_.packed.blocks.size() && !task_.leaves_blocks) throw_damaged_layer();
        return true;
    }

    /// From the middle stage into the next layer. After a halt, the tiles that have not arrived are
    /// in `midway`, unless that is null.
    bool second_half(Layer& next, Layer* midway, const Halt& halt) {
        const Handover chunk(leg_, ends_.chunk());
        const std::size_t first = leg_.middle + 1;
        while (has_tile(first)) {
            const std::uint32_t state = live_row(first).states[passed_[first]];
            if (!step_tile(first, leg_.steps.size(), halt)) {
                if (midway != nullptr)
                    set_aside(leg_.tile_of(stages_[first].states[state], first), *midway);
                return false;
            }
            if (!deliver_tile(chunk, next, midway == nullptr ? &halt : nullptr)) return false;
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
        ChunkTables& tables = task_.tables;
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
    std::size_t unpack_tile(const Halt& halt) {
        const Buffer& out = begin_tile(0);
        std::size_t taken = 0;
        for_each_state(0, [&](std::uint32_t state) {
            std::uint32_t next = task_.tables.packed[state];
            const int ends = ends_.of(stages_.front(), state);
            if (next == ChunkTables::no_block || is_halted(ends, halt)) return;
            StageBlocks::Block& block = out.blocks->add(state, edits_.words(ends));
            for (Write write = Write::assign; next != ChunkTables::no_block;
                 next = task_.packed.links[next]) {
                const PackedBlock packed = task_.packed.blocks[next];
                const BlockHeader header = packed.header();
                unpack_block(std::exchange(write, Write::add), out.words + block.offset, header,
                             packed.counters().data(), task_.format);
                block.check += header.check;
                ++taken;
            }
        });
        return taken;
    }

    /// An edit of a small block takes microseconds, so only every so many of those have a look.
    bool is_halted(int ends, const Halt& halt) {
        if (!is_halted_ &&
            (ends > PairingTables::most_ends || ++blocks_ >= halt.steps_per_look())) {
            is_halted_ = halt.requested();
            blocks_ = 0;
        }
        return is_halted_;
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
            const int ends = ends_.of(stage, state);
            if (is_halted(ends, halt)) return;
            const bool closes_early = ends_.closes_early(stage_number, stage, state);
            Word* const out = next.words + next.blocks->words();
            Write write = Write::assign;
            Residue check;
            for (const Transition& edge : stage.into(state)) {
                const StageBlocks::Block& from = (*now.blocks)[edge.from];
                if (from.offset == StageBlocks::absent) continue;
                if (closes_early && edge.edit == Edit::join) continue;
                if (ends > PairingTables::most_ends && is_halted(ends, halt)) return;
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

    /// False if `halt`, which may be null, cuts it short.
    bool deliver_tile(const Handover& chunk, Layer& layer, const Halt* halt) {
        const Stage& last = stages_.back();
        const Buffer& tile = buffer_of(stages_.size() - 1);
        for (const std::uint32_t state : tile.blocks->present()) {
            const StageBlocks::Block& block = (*tile.blocks)[state];
            const int ends = ends_.of(last, state);
            if (halt != nullptr && is_halted(ends, *halt)) return false;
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
        return true;
    }

    /// Packs the middle stage, from a tile of the second half on.
    void set_aside(Profile first_tile, Layer& layer) {
        const Stage& stage = stages_[leg_.middle];
        for (const std::uint32_t state : middle_.blocks->present()) {
            if (leg_.tile_of(stage.states[state], leg_.middle + 1) < first_tile) continue;
            const StageBlocks::Block& block = (*middle_.blocks)[state];
            Word* const words = middle_.words + block.offset;
            const std::size_t count = pairings[ends_.of(stage, state)];
            BlockHeader header{ends_.chunk() | stage.states[state], block.check};
            header.bits = static_cast<std::uint32_t>(settle_carries(words, count, task_.format));
            if (header.bits == 0 && header.check == Residue()) continue;
            // A tile need not have room for a whole block of this stage.
            constexpr std::size_t piece = 1024;
            std::vector<Word> spare(std::min(piece, count) * edits_.limbs() + word_slack);
            BinWriter writer = layer.begin_block(header);
            for (std::size_t first = 0; first < count && header.bits > 0; first += piece) {
                writer.write(pack(words + first * edits_.limbs(), spare.data(),
                                  std::min(piece, count - first), header.width(), task_.format));
            }
        }
    }

    const ChunkTask& task_;
    const ReachedLeg& reached_;
    const Leg& leg_;
    const std::vector<Stage>& stages_;
    std::uint32_t chunk_;
    Lanes lane_;
    bool one_tile_;
    ChunkEnds ends_;
    BlockEdits<Word, Limbs> edits_;
    Buffer middle_;
    std::array<Buffer, 2> tiles_;
    unsigned blocks_ = 0;
    bool is_halted_ = false;
    /// For each stage, how far its live states have been passed.
    std::array<std::size_t, most_steps + 1> passed_{};
};

}  // namespace ktour
