// One worker of the sweep: it takes the chunks of a bin across a leg.
#pragma once

#include <memory>
#include <span>

#include "sweep/store/layer.hpp"
#include "sweep/store/memory.hpp"

namespace ktour {

/// What a halt leaves of a sweep.
enum class Stopping {
    /// Layers that can be saved, once the bins in hand are finished.
    resumably,
    /// Nothing of use.
    at_once,
};

/// What becomes of the layer before a leg.
enum class Crossing { emptying, keeping };

/// The counters in which blocks of so many bits cross a leg.
[[nodiscard]] CounterFormat format_for(std::uint64_t bits, const LegPlan& plan);

class alignas(128) BinRunner {
public:
    BinRunner(Store& store, const Halt& halt, Stopping stopping, bool leaves_blocks);
    BinRunner(BinRunner&&) noexcept;
    ~BinRunner();

    /// The workspace that `run` needs for a part.
    [[nodiscard]] static Bytes room_for(const Layer::Part& part, const LegPlan& plan);

    /// Takes `part` into `next`. False if it is halted first; stopping resumably, it then changes
    /// neither.
    bool run(const LegPlan& plan, Layer::Part& part, Layer& next, std::byte* workspace,
             Crossing crossing);

private:
    struct Tables;

    Store& store_;
    const Halt& halt_;
    Stopping stopping_;
    bool leaves_blocks_;
    std::unique_ptr<Tables> tables_;
};

}  // namespace ktour
