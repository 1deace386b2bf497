// A pass and its way back, which gives all the terms of a count by start or by move at once, and
// draws samples.
#pragma once

#include "loop/run.hpp"
#include "methods/method.hpp"
#include "sweep/backward/rewind.hpp"

namespace ktour {

/// It cannot be saved or divided into shards, and each term must be the tours through one edge.
[[nodiscard]] bool can_go_back(const Setting& setting, const Instance& instance);

/// Does work on a Rewind as a unit of the run. Throws Halted.
void go_back(Run& run, Rewind& rewind, Report& report, const std::function<void()>& work);

/// The result of every term. Throws Halted.
[[nodiscard]] std::vector<TermResult> count_by_going_back(Rewind& rewind, const Instance& instance,
                                                          const Terms& terms);

}  // namespace ktour
