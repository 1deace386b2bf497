#include "sweep/backward/chunk_stages.hpp"

#include "sweep/kernel/sparse_block.hpp"
#include "sweep/pass/bin_index.hpp"

namespace ktour {

Bytes ChunkStages::room_for(const Layer& layer, std::size_t bin, const LiveLeg& leg) {
    const CounterFormat format = format_for(layer[bin].bits(), layer.copies, leg);
    return leg.rows.size() * aligned(layer.sorting().loads[bin].peak * format.bytes());
}

void ChunkStages::make(const LiveLeg& leg, const Layer& layer, const ChunkBlocks& packed,
                       std::byte* workspace, const Halt& halt) {
    ends_.emplace(*leg.reached->leg, leg.reached->from->chunks[packed.chunk]);
    format_ = format_for(packed.bits(), layer.copies, leg);
    starts_[0] = workspace;
    with_edits(format_, [&](const auto& edits) { fill(edits, leg, packed, halt); });
}

template <class Edits>
void ChunkStages::fill(const Edits& edits, const LiveLeg& leg, const ChunkBlocks& packed,
                       const Halt& halt) {
    using Word = typename Edits::Limb;
    const auto words = [&](std::size_t stage) { return reinterpret_cast<Word*>(starts_[stage]); };
    const ProfileSet& set = *leg.reached->from;
    const std::vector<Stage>& stages = leg.reached->table.stages;
    stages_[0].reset(set.states.size());
    for (const PackedBlock block : packed.blocks) {
        halt.check();
        const BlockHeader header = block.header();
        const std::uint32_t state = set.states.find(header.profile.within(set.touched));
        const bool first = stages_[0][state].offset == StageBlocks::absent;
        if (first) stages_[0].add(state, edits.words(header.profile.ends()));
        unpack_block(first ? Write::assign : Write::add, words(0) + stages_[0][state].offset,
                     header, block.counters().data(), format_);
    }
    const std::uint32_t chunk = packed.chunk;
    for (std::size_t s = 1; s < stages.size(); ++s) {
        starts_[s] = starts_[s - 1] + aligned(stages_[s - 1].words() * sizeof(Word));
        stages_[s].reset(stages[s].states.size());
        const SparseRow& live = leg.rows[s][chunk / group_size];
        for (std::size_t at = 0; at < live.states.size(); ++at) {
            if ((live.lanes[at] >> chunk % group_size & 1) == 0) continue;
            halt.check();
            const std::uint32_t state = live.states[at];
            const int ends = ends_->of(stages[s], state);
            const bool closes_early = ends_->closes_early(s, stages[s], state);
            Write write = Write::assign;
            for (const Transition& edge : stages[s].into(state)) {
                const std::size_t from = stages_[s - 1][edge.from].offset;
                if (from == StageBlocks::absent || (closes_early && edge.edit == Edit::join))
                    continue;
                apply_edit(edits, *ends_, edge, std::exchange(write, Write::add),
                           words(s) + stages_[s].words(), words(s - 1) + from, ends);
            }
            if (write == Write::add) stages_[s].add(state, edits.words(ends));
        }
    }
}

const std::byte* ChunkStages::block(std::size_t stage, std::uint32_t state) {
    const std::size_t offset = stages_[stage][state].offset;
    return offset == StageBlocks::absent ? nullptr : starts_[stage] + offset * format_.word_bytes;
}

BigCount ChunkStages::counter(std::size_t stage, std::uint32_t state, std::uint64_t rank) {
    BigCount value;
    const std::byte* const start = block(stage, state);
    for (int limb = format_.limbs - 1; start != nullptr && limb >= 0; --limb) {
        std::uint64_t word = 0;
        std::memcpy(&word, start + (rank * format_.limbs + limb) * format_.word_bytes,
                    format_.word_bytes);
        value <<= 8UL * format_.limb_bytes;
        value += word;
    }
    return value;
}

Origins::Origins(const ReachedLeg& reached)
    : reached_(reached), carried_back_(inverse(reached.leg->carried)) {
    for (const Profile state : reached.table.stages.back().states) last_states_.add(state);
    if (reached.leg->mirrored) mirrored_back_ = inverse(*reached.leg->mirrored);
}

std::array<std::optional<Origin>, 2> Origins::of(Profile arrived) const {
    const Leg& leg = *reached_.leg;
    const auto through = [&](const SlotMap& back, bool mirrored) -> std::optional<Origin> {
        const Profile profile = arrived.moved(back);
        const Arrival to = arrival({leg, profile}, {leg, Profile()}, reached_.to->touched);
        const std::uint32_t chunk = reached_.from->chunks.find(profile.within(~leg.touched));
        const std::uint32_t state = state_of(profile);
        if (to.mirrored != mirrored || chunk == ProfileIndex::absent ||
            state == ProfileIndex::absent)
            return {};
        return Origin{chunk, state, profile,
                      mirrored ? std::optional(ends_after(arrived.one(), back)) : std::nullopt};
    };
    return {through(carried_back_, false),
            mirrored_back_ ? through(*mirrored_back_, true) : std::nullopt};
}

}  // namespace ktour
