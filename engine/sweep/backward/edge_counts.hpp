// How many cycles use each of some edges, from one sweep and its way back.
//
// The way back gives each state its number of completions, by the transposed steps. The cycles that
// take a transition are the beginnings before it times the completions after it.
#pragma once

#include "sweep/backward/rewind.hpp"

namespace ktour {

struct EdgeCounts {
    SweepResult all;
    /// One for each that was asked for.
    std::vector<BigCount> through;
};

/// Each entry of `edges` lists edges that symmetry gives one count. The sweep goes back only until
/// it has met one of each. Throws Halted, and Error if a leg's sums disagree with the total.
[[nodiscard]] EdgeCounts count_by_edge(Rewind& rewind,
                                       const std::vector<std::vector<EdgeId>>& edges);

}  // namespace ktour
