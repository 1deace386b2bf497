// One worker of the sweep: it takes the chunks of a bin across a leg.
#pragma once

#include <memory>
#include <span>

#include "sweep/layer.hpp"
#include "sweep/memory.hpp"

namespace ktour {

/// What a halt leaves of a sweep.
enum class Stopping {
    /// Layers that can be saved, once the bins in hand are finished.
    resumably,
    /// Nothing of use.
    at_once,
};

class alignas(128) BinRunner {
public:
    BinRunner(Store& store, const Halt& halt, Stopping stopping);
    BinRunner(BinRunner&&) noexcept;
    ~BinRunner();

    /// The workspace that `run` needs for a part.
    [[nodiscard]] static Bytes room_for(const Layer::Part& part, const LegPlan& plan);

    /// Empties `part` into `next`. False if it is halted first; stopping resumably, it then changes
    /// neither.
    bool run(const LegPlan& plan, Layer::Part& part, Layer& next, std::byte* workspace);

private:
    struct Tables;

    Store& store_;
    const Halt& halt_;
    Stopping stopping_;
    std::unique_ptr<Tables> tables_;
};

}  // namespace ktour
