// Taking the bins of a layer across one leg, a chunk at a time.
#pragma once

#include "sweep/pass/chunk_tables.hpp"
#include "sweep/pass/chunk_task.hpp"
#include "sweep/store/storage.hpp"

namespace ktour {

/// The counters in which blocks of so many bits cross a leg, if so many may have one profile.
[[nodiscard]] CounterFormat format_for(std::uint64_t bits, int copies, const LiveLeg& leg);

/// What all workers share for one leg.
struct Crossing {
    /// What each of them reuses from bin to bin.
    struct Tables {
        BinIndex index;
        ChunkTables chunk;
        std::vector<std::vector<Stretch>> delivered;
    };

    const LiveLeg& leg;
    Layer& before;
    Layer& after;
    Stopping stopping;
    /// Whether `before` stays as it is, or is emptied.
    bool keeps;
    /// Whether some of its blocks may lead nowhere.
    bool leaves_blocks;
    Storage& storage;

    /// The buffer that a bin needs; 0 for an empty one.
    [[nodiscard]] Bytes room_for(std::size_t bin) const;
    /// Throws Halted. The bin is then as it was, and what had crossed of it is retracted.
    void cross(std::size_t bin, Tables& tables, std::span<std::byte> buffer) const;

private:
    /// Whether a chunk is too much for one worker, or for the memory.
    [[nodiscard]] bool should_divide(const ChunkLoad& load, CounterFormat format) const;
    void cross(const ChunkTask& task, ChunkTables& tables) const;
};

}  // namespace ktour
