// A half's base: the last layer that its slices have in common.
#pragma once

#include "sweep/halves/slices.hpp"
#include "sweep/store/layer.hpp"

namespace ktour {

/// Sorts a base by the degrees in the slots that are sliced on, so that a slice reads only its own
/// part. It has about so many bins.
[[nodiscard]] Sorting by_patterns(Slots sliced, std::size_t bins);

/// A digest of all that a base depends on: its half's turns, the slots that are sliced on and the
/// ranks of pairings. `only` is null for a whole base, and otherwise the part that is wanted.
[[nodiscard]] std::uint64_t identity_of(const Half& half, Slots sliced, const Filter* only);

}  // namespace ktour
