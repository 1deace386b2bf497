// The cycles that have given numbers, found by going back through a sweep.
//
// A state's counter is the sum of its predecessors' counters, so a number below it picks one of
// them, and leaves a number below that one's. Every cycle has exactly one number, whatever the
// threads and the budget, and so a uniform number is a uniform cycle.
#pragma once

#include "sweep/backward/rewind.hpp"

namespace ktour {

/// `pick` is told how many cycles there are, and returns numbers below that, or none. Throws
/// Halted.
[[nodiscard]] std::vector<std::vector<EdgeId>> cycles_by_number(
    Rewind& rewind, const std::function<std::vector<BigCount>(const BigCount& cycles)>& pick);

}  // namespace ktour
