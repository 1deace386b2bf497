// A count by start or by move in one pass: a sweep and its way back give all the terms at once.
#pragma once

#include "count/run.hpp"

namespace ktour {

class Rewind;

/// What that costs, in whole sweeps.
inline constexpr double sweeps_to_go_back = 3;

/// It cannot be saved or divided into shards, and each term must be the tours through one edge.
[[nodiscard]] bool can_go_back(const Run& run);

/// Finishes every term. False, with none finished, if the board is too small for a sweep or the way
/// back does not fit the budget. Throws Halted.
[[nodiscard]] bool count_by_going_back(Run& run, const Terms& terms);

/// Plans a sweep of the instance that can be gone back through, and tells the observer. Throws
/// OutOfReach and Halted.
[[nodiscard]] std::unique_ptr<Rewind> plan_rewind(Run& run, const Instance& instance);
/// Does work on it, and shows its progress.
void work_on(Run& run, Rewind& rewind, const std::function<void()>& work);

}  // namespace ktour
