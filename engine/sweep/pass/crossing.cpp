#include "sweep/pass/crossing.hpp"

#include "sweep/pass/chunk_runner.hpp"

namespace ktour {
namespace {

template <class Body>
auto with_runner(const ChunkTask& task, Body body) {
    if (task.format.word_bytes == 4) return body(ChunkRunner<std::uint32_t, 1>(task));
    if (task.format.limbs == 1) return body(ChunkRunner<std::uint64_t, 1>(task));
    if (task.format.limbs == 2) return body(ChunkRunner<std::uint64_t, 2>(task));
    return body(ChunkRunner<std::uint64_t, 0>(task));
}

enum class Reached { start, middle, end };

}  // namespace

// The copies are added up as they are unpacked. Limbs have room for two without being told.
CounterFormat format_for(std::uint64_t bits, int copies, const LiveLeg& leg) {
    const auto more = static_cast<int>(std::bit_width(std::max(copies, 2) - 1U));
    return CounterFormat::choose(bits + more, leg.reached->table.growth_bits + more - 1);
}

Bytes Crossing::room_for(std::size_t bin) const {
    if (before[bin].bytes() == 0) return 0;
    const CounterFormat format = format_for(before[bin].bits(), before.copies, leg);
    return BinIndex::room_for(before[bin]) +
           aligned(before.sorting().loads[bin].room() * format.bytes());
}

bool Crossing::cross(std::size_t bin, Tables& tables, std::byte* buffer) const {
    BinIndex& index = tables.index;
    std::byte* const workspace = index.make(before, bin, *leg.reached->from, buffer);
    if (!keeps) before.clear(bin);
    for (std::uint32_t chunk = index.first_chunk(); chunk < index.end_chunk(); ++chunk) {
        const ChunkBlocks blocks = index[chunk];
        if (blocks.blocks.empty()) continue;
        const ChunkTask task{leg,       blocks,       format_for(blocks.bits(), before.copies, leg),
                             workspace, tables.chunk, leaves_blocks};
        const Reached reached = with_runner(task, [&](auto&& runner) {
            if (!runner.first_half(halt)) return Reached::start;
            return runner.second_half(after, midway, halt) ? Reached::end : Reached::middle;
        });
        if (reached == Reached::end) continue;
        for (chunk += reached == Reached::middle ? 1 : 0;
             midway != nullptr && chunk < index.end_chunk(); ++chunk) {
            for (const PackedBlock block : index[chunk].blocks)
                before.add(block.header(), block.counters());
        }
        return false;
    }
    return true;
}

}  // namespace ktour
