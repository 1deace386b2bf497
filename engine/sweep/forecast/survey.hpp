// The sizes of all legs of a pass, without its route.
#pragma once

#include "sweep/forecast/layer_sampler.hpp"
#include "sweep/route/legs.hpp"

namespace ktour {

struct LegSize {
    /// The layer before it, as it is folded.
    LayerSize first;
    /// Over the layers after each of its steps.
    Amount stepped;
    /// The edges that a step decides, on average over those counters.
    double exits = 0;
    /// The most counters that one chunk has at any step, and the most ends of a block.
    double largest_chunk = 0;
    int most_ends = 0;
    /// The states of its table over all steps, and at the widest; and its chunks.
    double states = 0;
    double most_states = 0;
    double chunks = 0;
    /// Whether it is like an earlier leg, whose part of the route it shares.
    bool repeats = false;
};

class Survey {
public:
    /// The order must outlive it. The longer the pass will take, the larger are the samples, and
    /// `care` multiplies them. Throws Halted.
    Survey(const SweepOrder& order, const LegRange& range, double care, Runtime& runtime);

    /// As in Legs: the last has no steps.
    [[nodiscard]] const std::vector<int>& turns() const { return legs_.turns; }
    [[nodiscard]] const std::vector<LegSize>& sizes() const { return sizes_; }
    [[nodiscard]] int touched() const { return touched_; }
    [[nodiscard]] const LayerSampler& sampler() const { return sampler_; }

private:
    /// For each leg, the first that is like it.
    [[nodiscard]] std::vector<std::size_t> models() const;
    /// Unfolded.
    [[nodiscard]] LegSize measure(std::size_t leg, int samples, Arena& arena) const;
    void fold(const SweepOrder& order);

    int touched_;
    LayerSampler sampler_;
    Legs legs_;
    std::vector<LegSize> sizes_;
};

}  // namespace ktour
