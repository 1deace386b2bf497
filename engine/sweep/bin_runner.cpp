#include "sweep/bin_runner.hpp"

#include <algorithm>
#include <numeric>

#include "sweep/chunk_runner.hpp"

namespace ktour {
namespace {

CounterFormat format_for(std::uint64_t bits, const LegPlan& plan) {
    // One bit more, as a block and its mirror image are added up on arrival.
    return CounterFormat::choose(bits + 1, plan.reached->table.growth_bits);
}

template <class Body>
bool with_runner(const ChunkTask& task, Body body) {
    if (task.format.word_bytes == 4) return body(ChunkRunner<std::uint32_t, 1>(task));
    if (task.format.limbs == 1) return body(ChunkRunner<std::uint64_t, 1>(task));
    if (task.format.limbs == 2) return body(ChunkRunner<std::uint64_t, 2>(task));
    return body(ChunkRunner<std::uint64_t, 0>(task));
}

}  // namespace

struct BinRunner::Tables {
    /// Lists the blocks in a bin's bytes, chunk by chunk.
    void index(std::span<const std::byte> bytes, const ProfileSet& set) {
        arrived.clear();
        std::uint32_t lowest = UINT32_MAX;
        std::uint32_t highest = 0;
        while (!bytes.empty()) {
            PackedBlock& block = arrived.emplace_back(take_block(bytes));
            block.chunk = set.chunks.find(block.header.profile.within(~set.touched));
            if (block.chunk == ProfileIndex::absent) throw_damaged_layer();
            lowest = std::min(lowest, block.chunk);
            highest = std::max(highest, block.chunk);
        }
        // A bin's chunks are consecutive, so counting them sorts the blocks.
        starts.assign(highest - lowest + 2, 0);
        for (const PackedBlock& block : arrived) ++starts[block.chunk - lowest];
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        sorted.resize(arrived.size());
        for (const PackedBlock& block : arrived) sorted[--starts[block.chunk - lowest]] = block;
    }

    std::vector<PackedBlock> arrived;
    std::vector<PackedBlock> sorted;
    std::vector<std::size_t> starts;
    ChunkTables chunk;
};

BinRunner::BinRunner(Store& store, const Halt& halt, Stopping stopping)
    : store_(store), halt_(halt), stopping_(stopping), tables_(std::make_unique<Tables>()) {}

BinRunner::BinRunner(BinRunner&&) noexcept = default;
BinRunner::~BinRunner() = default;

Bytes BinRunner::room_for(const Layer::Part& part, const LegPlan& plan) {
    return aligned(part.bin.bytes + word_slack) +
           aligned(part.room * format_for(part.bits, plan).bytes());
}

bool BinRunner::run(const LegPlan& plan, Layer::Part& part, Layer& next, std::byte* workspace) {
    const Bytes packed = part.bin.bytes;
    store_.read(part.bin, workspace);
    tables_->index({workspace, packed}, *plan.reached->from);
    // Once any of its result is in the next layer, a bin that is to be saved must be finished.
    const Halt never;
    const Halt& late_halt = stopping_ == Stopping::at_once ? halt_ : never;
    bool committed = false;
    for (std::size_t i = 0; i + 1 < tables_->starts.size(); ++i) {
        const std::span<PackedBlock> blocks(tables_->sorted.data() + tables_->starts[i],
                                            tables_->sorted.data() + tables_->starts[i + 1]);
        if (blocks.empty()) continue;
        std::uint64_t bits = 0;
        for (const PackedBlock& block : blocks)
            bits = std::max<std::uint64_t>(bits, block.header.bits);
        const ChunkTask task{plan, blocks, format_for(bits, plan),
                             workspace + aligned(packed + word_slack), tables_->chunk};
        const bool done = with_runner(task, [&](auto&& runner) {
            if (!runner.first_half(committed ? late_halt : halt_)) return false;
            if (!std::exchange(committed, true)) store_.release(part.bin);
            return runner.second_half(next, late_halt);
        });
        if (!done) return false;
    }
    return true;
}

}  // namespace ktour
