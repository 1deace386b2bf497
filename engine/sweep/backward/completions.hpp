// Takes the completions of a bin's chunks back across a leg, and sums the cycles through its exits.
#pragma once

#include <map>

#include "sweep/backward/chunk_stages.hpp"
#include "sweep/pass/bin_index.hpp"

namespace ktour {

/// What all workers share for one leg.
class LegBack {
public:
    /// `wanted_exits` says, for each exit of each step, whether its cycles are to be counted.
    LegBack(const LiveLeg& leg, std::vector<std::vector<bool>> wanted_exits);

    /// The completions before this leg go into `layer`, as those after the leg before.
    void deliver_to(const ReachedLeg& earlier, Layer& layer) {
        earlier_origins.emplace(earlier);
        earlier_layer = &layer;
    }

    [[nodiscard]] CounterFormat format_for(std::uint64_t bits) const {
        return CounterFormat::choose(bits, growth_bits_);
    }
    /// In counters.
    [[nodiscard]] std::uint64_t largest_block() const { return largest_block_; }
    [[nodiscard]] Bytes room_for(const Layer& before, const Layer& after, std::size_t bin) const;

    const LiveLeg& live;
    const std::vector<std::vector<bool>> wanted;
    const Origins origins;
    std::optional<Origins> earlier_origins;
    Layer* earlier_layer = nullptr;

private:
    int growth_bits_ = 0;
    std::uint64_t largest_block_ = 0;
};

struct LegSums {
    /// Beginnings times completions over the layer before the leg, which is all the cycles.
    BigCount all;
    /// By step and exit.
    std::map<std::pair<std::size_t, std::size_t>, BigCount> through;
};

class CompletionsWorker {
public:
    /// `before` has the beginnings and `after` the completions, and is emptied. Throws Halted.
    void run(const LegBack& leg, const Layer& before, Layer& after, std::size_t bin,
             std::byte* workspace, const Halt& halt);

    [[nodiscard]] LegSums take_sums() { return std::exchange(sums_, {}); }

private:
    template <class Edits>
    class ChunkBack;

    BinIndex beginnings_;
    BinIndex completions_;
    ChunkStages stages_;
    std::array<StageBlocks, 2> blocks_;
    LegSums sums_;
};

}  // namespace ktour
