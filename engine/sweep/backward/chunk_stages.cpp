#include "sweep/backward/chunk_stages.hpp"

namespace ktour {

Bytes ChunkStages::room_for(const Layer& layer, std::size_t bin, const LiveLeg& leg) {
    const CounterFormat format = format_for(layer[bin].bits(), layer.copies, leg);
    return leg.rows.size() * aligned(layer.sorting().loads[bin].peak * format.bytes());
}

void ChunkStages::make(const LiveLeg& leg, const Layer& layer, const ChunkBlocks& packed,
                       std::byte* workspace, Runtime& runtime) {
    const ChunkStepper& stepper = stepper_.emplace(
        leg, packed, format_for(packed.bits(), layer.copies, leg), false, stages_, runtime);
    for (std::size_t stage = 0; stage < leg.rows.size(); ++stage) {
        for (HeldStage::Block& block : stages_[stage].blocks())
            block.words = std::exchange(workspace, workspace + stepper.bytes_of(block));
        BlockLoop{runtime, format()}.run(stages_[stage].blocks(), [&](auto blocks, std::byte*) {
            for (HeldStage::Block& block : blocks) stepper.fill(stage, block, block.words, nullptr);
        });
    }
}

Counters ChunkStages::block(std::size_t stage, std::uint32_t state) const {
    const HeldStage::Block* const found = stages_[stage].find(state);
    return found == nullptr ? Counters{} : Counters{found->words, stepper_->format_of(*found)};
}

BigCount ChunkStages::counter(std::size_t stage, std::uint32_t state, std::uint64_t rank) const {
    BigCount value;
    const auto [start, own] = block(stage, state);
    for (int limb = own.limbs - 1; start != nullptr && limb >= 0; --limb) {
        std::uint64_t word = 0;
        std::memcpy(&word, start + (rank * own.limbs + limb) * own.word_bytes, own.word_bytes);
        value <<= 8UL * own.limb_bytes;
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
