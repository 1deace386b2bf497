#include "sweep/pass/crossing.hpp"

#include "sweep/pass/chunk_runner.hpp"
#include "sweep/pass/divided_chunk.hpp"

namespace ktour {

// The copies are added up as they are unpacked. Limbs have room for two without being told.
CounterFormat format_for(std::uint64_t bits, int copies, const LiveLeg& leg) {
    const auto more = static_cast<int>(std::bit_width(std::max(copies, 2) - 1U));
    return CounterFormat::choose(bits + more, leg.reached->table.growth_bits + more - 1);
}

bool Crossing::should_divide(const ChunkLoad& load, CounterFormat format) const {
    // The threads finish a leg together if no piece is more than such a part of one's share.
    constexpr double pieces_per_thread = 4;
    // A stage of fewer words takes under a millisecond.
    constexpr std::uint64_t least_words = 300'000;
    // A chunk that needs more has tiles that outgrow the cache. Divided, it is faster even
    // without help, as each block is packed as soon as it is counted.
    constexpr Bytes cached = 8 << 20;
    const Runtime& runtime = storage.runtime;
    if (runtime.tuning.sizes == Sizes::tiny && load.peak % 2 == 0) return true;
    const Bytes room = load.room() * format.bytes();
    if (room > storage.workspace.room()) return divided_room(leg, load, format).least < room;
    const int takers = runtime.arena.takers();
    return load.peak * format.limbs >= least_words &&
           (room > std::min(cached, storage.workspace.room() / takers) ||
            (takers > 1 && load.work * pieces_per_thread * takers > leg.work));
}

Bytes Crossing::room_for(std::size_t bin) const {
    if (before[bin].bytes() == 0) return 0;
    const CounterFormat format = format_for(before[bin].bits(), before.copies, leg);
    const ChunkLoad& load = before.sorting().loads[bin];
    const Bytes index = BinIndex::room_for(before[bin]);
    if (!should_divide(load, format)) return index + aligned(load.room() * format.bytes());
    const auto [least, full] = divided_room(leg, load, format);
    return storage.workspace.buffer_for(bin, index, least, full);
}

void Crossing::cross(std::size_t bin, Tables& tables, std::span<std::byte> buffer) const {
    BinIndex& index = tables.index;
    const std::span<std::byte> workspace =
        index.make(before, bin, *leg.reached->from, buffer, storage.runtime);
    tables.delivered.resize(stopping == Stopping::resumably ? storage.runtime.arena.threads() : 0);
    for (std::vector<Stretch>& blocks : tables.delivered) blocks.clear();
    try {
        for (std::uint32_t chunk = index.first_chunk(); chunk < index.end_chunk(); ++chunk) {
            const ChunkBlocks blocks = index[chunk];
            if (blocks.blocks.empty()) continue;
            cross({leg, blocks, format_for(blocks.bits(), before.copies, leg), workspace,
                   leaves_blocks, after, tables.delivered, storage.runtime},
                  tables.chunk);
        }
    } catch (const Halted&) {
        for (const std::vector<Stretch>& blocks : tables.delivered) after.retract(blocks);
        throw;
    }
    if (!keeps) before.clear(bin);
}

// The workspace was made for the bin's neediest chunk, in one of the two ways.
void Crossing::cross(const ChunkTask& task, ChunkTables& tables) const {
    const ChunkLoad& load = leg.loads[task.packed.chunk];
    if (load.room() * task.format.bytes() > task.workspace.size() ||
        (should_divide(load, task.format) &&
         divided_room(leg, load, task.format).least <= task.workspace.size()))
        return cross_divided(task);
    with_edits(task.format, Divider(task.runtime),
               [&](const auto& edits) { ChunkRunner(task, tables, edits).cross(); });
}

}  // namespace ktour
