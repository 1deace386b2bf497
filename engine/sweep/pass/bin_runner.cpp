#include "sweep/pass/bin_runner.hpp"

#include <algorithm>

#include "sweep/pass/bin_index.hpp"
#include "sweep/pass/chunk_runner.hpp"

namespace ktour {
namespace {

template <class Body>
bool with_runner(const ChunkTask& task, Body body) {
    if (task.format.word_bytes == 4) return body(ChunkRunner<std::uint32_t, 1>(task));
    if (task.format.limbs == 1) return body(ChunkRunner<std::uint64_t, 1>(task));
    if (task.format.limbs == 2) return body(ChunkRunner<std::uint64_t, 2>(task));
    return body(ChunkRunner<std::uint64_t, 0>(task));
}

}  // namespace

struct BinRunner::Tables {
    BinIndex index;
    ChunkTables chunk;
};

CounterFormat format_for(std::uint64_t bits, const LegPlan& plan) {
    // One bit more, as a block and its mirror image are added up on arrival.
    return CounterFormat::choose(bits + 1, plan.reached->table.growth_bits);
}

BinRunner::BinRunner(Store& store, const Halt& halt, Stopping stopping, bool leaves_blocks)
    : store_(store),
      halt_(halt),
      stopping_(stopping),
      leaves_blocks_(leaves_blocks),
      tables_(std::make_unique<Tables>()) {}

BinRunner::BinRunner(BinRunner&&) noexcept = default;
BinRunner::~BinRunner() = default;

Bytes BinRunner::room_for(const Layer::Part& part, const LegPlan& plan) {
    return aligned(part.bin.bytes + word_slack) +
           aligned(part.room * format_for(part.bits, plan).bytes());
}

bool BinRunner::run(const LegPlan& plan, Layer::Part& part, Layer& next, std::byte* workspace,
                    Crossing crossing) {
    const Bytes packed = part.bin.bytes;
    store_.read(part.bin, workspace);
    BinIndex& index = tables_->index;
    index.make({workspace, packed}, *plan.reached->from);
    // Once any of its result is in the next layer, a bin that is to be saved must be finished.
    const Halt never;
    const Halt& late_halt = stopping_ == Stopping::at_once ? halt_ : never;
    bool committed = false;
    for (std::uint32_t chunk = index.first_chunk(); chunk < index.end_chunk(); ++chunk) {
        const std::span<PackedBlock> blocks = index.blocks_of(chunk);
        if (blocks.empty()) continue;
        const ChunkTask task{plan,
                             blocks,
                             format_for(bits_of(blocks), plan),
                             workspace + aligned(packed + word_slack),
                             tables_->chunk,
                             leaves_blocks_};
        const bool done = with_runner(task, [&](auto&& runner) {
            if (!runner.first_half(committed ? late_halt : halt_)) return false;
            if (!std::exchange(committed, true) && crossing == Crossing::emptying)
                store_.release(part.bin);
            return runner.second_half(next, late_halt);
        });
        if (!done) return false;
    }
    return true;
}

}  // namespace ktour
