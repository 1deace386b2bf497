// The layers from which a pass starts. Their blocks may be in the store or in a file, and sorted in
// any way.
#pragma once

#include <memory>

#include "sweep/route/route.hpp"
#include "sweep/store/layer.hpp"

namespace ktour {

/// A layer after so many turns of an order. What is left to count is the sum over all sources.
struct Source {
    std::shared_ptr<const Blocks> blocks;
    int turn = 0;
    /// Each slot's number as by `frontier_after`.
    SlotMap to_frontier = spread_over(~Slots{0});
};

/// The layer before the first turn: one way to have done nothing.
[[nodiscard]] Source first_layer();

/// The bins that may have a block which passes `filter`; all that have any if it is null.
[[nodiscard]] std::vector<std::size_t> bins_for(const Source& source, const Filter* filter);

/// Reads those bins, so that any damage shows before they are used. Throws Error and Halted.
void read_through(const Source& source, const Filter* filter, Runtime& runtime);

/// The profiles that pass `filter`, or all if that is null. Both must outlive the result.
[[nodiscard]] ProfileSource profiles_of(const Source& source, const Filter* filter,
                                        const Halt& halt);

/// Copies the blocks that a route wants into the layer before one of its legs. Throws Halted, and
/// that layer is then of no use.
void enter(const Source& source, const Route& route, std::size_t leg, Layer& layer,
           Runtime& runtime);

}  // namespace ktour
