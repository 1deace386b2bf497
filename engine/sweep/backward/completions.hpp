// Takes the completions of a bin's chunks back across a leg, and sums the cycles through its exits.
#pragma once

#include <map>

#include "sweep/backward/chunk_stages.hpp"
#include "sweep/pass/bin_index.hpp"

namespace ktour {

struct LegSums {
    /// Beginnings times completions over the layer before the leg, which is all the cycles.
    BigCount all;
    /// By step and exit.
    std::map<std::pair<std::size_t, std::size_t>, BigCount> through;
};

/// What all workers share for one leg.
class LegBack {
public:
    /// A transition, seen from the state that it leaves.
    struct Departure {
        std::uint32_t to;
        const Transition* edge;
    };

    /// `wanted_exits` says, for each exit of each step, whether its cycles are to be counted.
    LegBack(const LiveLeg& leg, std::vector<std::vector<bool>> wanted_exits, Runtime& of_run);

    /// The completions before this leg go into `layer`, as those after the leg before.
    void deliver_to(const ReachedLeg& earlier, Layer& layer) {
        earlier_origins.emplace(earlier);
        earlier_layer = &layer;
    }

    [[nodiscard]] CounterFormat format_for(std::uint64_t bits) const {
        return CounterFormat::choose(bits, growth_bits_);
    }
    [[nodiscard]] Bytes room_for(const Layer& before, const Layer& after, std::size_t bin) const;
    [[nodiscard]] std::span<const Departure> out_of(std::size_t stage, std::uint32_t state) const {
        const auto& [first, all] = departures_[stage];
        return {all.data() + first[state], all.data() + first[state + 1]};
    }

    const LiveLeg& live;
    const std::vector<std::vector<bool>> wanted;
    const Origins origins;
    std::optional<Origins> earlier_origins;
    Layer* earlier_layer = nullptr;
    Runtime& runtime;
    /// One for each worker.
    std::vector<LegSums> sums;

private:
    struct Departures {
        std::vector<std::uint32_t> first;
        std::vector<Departure> all;
    };

    int growth_bits_ = 0;
    std::vector<Departures> departures_;
};

class CompletionsWorker {
public:
    /// `before` has the beginnings and `after` the completions, and is emptied. Throws Halted.
    void run(LegBack& leg, const Layer& before, Layer& after, std::size_t bin,
             std::span<std::byte> workspace);

private:
    template <class Edits>
    class ChunkBack;

    BinIndex beginnings_;
    BinIndex completions_;
    ChunkStages stages_;
    std::array<HeldStage, 2> held_;
};

}  // namespace ktour
