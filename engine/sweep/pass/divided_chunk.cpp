#include "sweep/pass/divided_chunk.hpp"

#include "sweep/pass/chunk_stepper.hpp"

namespace ktour {
namespace {

/// The lists of blocks are no part of the workspace, but as much of it is left untouched.
Bytes bytes_of_lists(const LiveLeg& leg, const ChunkLoad& load) {
    Bytes states = 0;
    for (const Stage& stage : leg.reached->table.stages) states += stage.states.size();
    const auto blocks = static_cast<Bytes>(load.work / RoughCost::counters_per_profile);
    return aligned(states * HeldStage::bytes_per_state +
                   std::min(states, blocks) * sizeof(HeldStage::Block));
}

/// For the two stages and two blocks to start on cache lines.
constexpr Bytes gaps = 4 * aligned(1);

class DividedChunk {
public:
    using Block = HeldStage::Block;

    explicit DividedChunk(const ChunkTask& task)
        : task_(task),
          stepper_(task.live, task.packed, task.format, task.leaves_blocks, stages_, task.runtime),
          last_(task.live.rows.size() - 1),
          room_(
              task.workspace.first((task.workspace.size() -
                                    bytes_of_lists(task.live, task.live.loads[task.packed.chunk])) /
                                   aligned(1) * aligned(1))),
          handover_(*task.live.reached->leg, stepper_.ends().chunk()) {
        while (!fits() && most_held_ends_ >= 0) most_held_ends_ -= 2;
    }

    void cross() {
        std::unique_ptr<Layer> parked;
        for (std::size_t stage = 0; stage < last_; ++stage) {
            place(stage);
            parked = fill(stage);
        }
        deliver();
    }

private:
    [[nodiscard]] bool is_held(const Block& block) const { return block.ends <= most_held_ends_; }

    /// The last stage is never held: each block is delivered as soon as it is counted.
    [[nodiscard]] Bytes held_bytes(std::size_t stage) const {
        Bytes bytes = 0;
        for (const Block& block : stages_[stage].blocks())
            bytes += stage < last_ && is_held(block) ? stepper_.bytes_of(block) : 0;
        return aligned(bytes);
    }

    [[nodiscard]] bool fits() {
        Bytes largest_before = 0;
        for (std::size_t stage = 0; stage <= last_; ++stage) {
            int most_ends = 0;
            Bytes largest = 0;
            for (const Block& block : stages_[stage].blocks()) {
                most_ends = std::max(most_ends, block.ends);
                largest = std::max(largest, aligned(stepper_.bytes_of(block)));
            }
            held_[stage] = held_bytes(stage);
            const Bytes out = stage == last_ || most_ends > most_held_ends_ ? largest : 0;
            const Bytes spare = std::max(out, largest_before);
            if (stage > 0 && held_[stage - 1] + held_[stage] + out + spare > room_.size())
                return false;
            largest_before = most_ends > most_held_ends_ ? largest : 0;
        }
        return true;
    }

    void place(std::size_t stage) {
        std::byte* next = room_.data() + (stage % 2 == 0 ? 0 : room_.size() - held_[stage]);
        for (Block& block : stages_[stage].blocks()) {
            if (is_held(block)) block.words = std::exchange(next, next + stepper_.bytes_of(block));
        }
    }

    /// For a stage after the first. A block that is not held is counted at the start of its room.
    [[nodiscard]] BlockLoop loop_for(std::size_t stage) const {
        const Bytes low = held_[stage - stage % 2];
        const auto need = [this, stage](const Block& block) {
            const Bytes own = block.words == nullptr ? aligned(stepper_.bytes_of(block)) : 0;
            const bool parks = most_held_ends_ < max_slots;
            return own + std::max(own, parks ? stepper_.spare_for(stage, block) : 0);
        };
        return {task_.runtime, task_.format,
                room_.subspan(low, room_.size() - held_[stage] - held_[stage - 1]), need};
    }

    /// Returns the layer in which it has parked blocks, if it has.
    [[nodiscard]] std::unique_ptr<Layer> fill(std::size_t stage) {
        const std::span<Block> blocks = stages_[stage].blocks();
        if (stage == 0) {
            BlockLoop{task_.runtime, task_.format}.for_each(blocks, [&](Block& block, std::byte*) {
                if (block.words != nullptr) stepper_.fill(stage, block, block.words, nullptr);
            });
            return nullptr;
        }
        std::unique_ptr<Layer> parked;
        if (most_held_ends_ < max_slots) {
            parked = std::make_unique<Layer>(task_.next.store(), Sorting());
            parked->set_needed(Needed::at_once);
        }
        loop_for(stage).for_each(blocks, [&](Block& block, std::byte* room) {
            if (block.words != nullptr) return stepper_.fill(stage, block, block.words, room);
            count_and(stage, block, room, [&](const auto& edits, auto* words, auto* spare) {
                const Profile profile = stepper_.ends().chunk() |
                                        task_.live.reached->table.stages[stage].states[block.state];
                if (const auto added = add_block(*parked, {profile, block.check}, words, spare,
                                                 stepper_.format_of(block), edits.divider(), true))
                    block.parked = added->large;
            });
        });
        return parked;
    }

    void deliver() {
        loop_for(last_).run(stages_[last_].blocks(), [&](std::span<Block> blocks, std::byte* room) {
            Courier courier = task_.courier();
            for (Block& block : blocks) {
                count_and(last_, block, room, [&](const auto& edits, auto* words, auto* spare) {
                    task_.deliver(courier, edits, stepper_.format_of(block), stepper_.ends(),
                                  handover_, block.state, block.check, words, spare);
                });
            }
            courier.finish();
        });
    }

    /// Counts a block that is not held, and has `pack` take it away.
    template <class Pack>
    void count_and(std::size_t stage, Block& block, std::byte* room, const Pack& pack) const {
        std::byte* const spare = room + aligned(stepper_.bytes_of(block));
        stepper_.fill(stage, block, room, spare);
        with_block_edits(
            stepper_.format_of(block), stepper_.divider(), [&]<class Edits>(const Edits& edits) {
                using Word = typename Edits::Limb;
                pack(edits, reinterpret_cast<Word*>(room), reinterpret_cast<Word*>(spare));
            });
    }

    const ChunkTask& task_;
    HeldStages stages_;
    ChunkStepper stepper_;
    const std::size_t last_;
    const std::span<std::byte> room_;
    const Handover handover_;
    int most_held_ends_ = max_slots;
    std::array<Bytes, most_steps + 1> held_{};
};

}  // namespace

DividedRoom divided_room(const LiveLeg& leg, const ChunkLoad& load, CounterFormat format) {
    const Bytes fixed = bytes_of_lists(leg, load) + gaps;
    return {fixed + aligned(load.least_room() * format.bytes()),
            fixed + aligned((load.peak + std::max(load.peak, load.least_room())) * format.bytes())};
}

void cross_divided(const ChunkTask& task) { DividedChunk(task).cross(); }

}  // namespace ktour
