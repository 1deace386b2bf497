// What the methods that sweep have in common.
#pragma once

#include "methods/method.hpp"
#include "sweep/pass/fitting.hpp"
#include "sweep/pass/pass.hpp"

namespace ktour {

/// Tells the observer what a pass of this size needs.
void announce_sweep(const RouteSize& size, const Runtime& runtime, Observer& observer);
/// For a sweep that will spill.
void warn_of_tmpfs(const Runtime& runtime, Observer& observer);

/// For a sweep of so many turns.
[[nodiscard]] Status status_of(const Gauge& gauge, int turns);

[[nodiscard]] TermResult result_of(const SweepResult& sweep, unsigned directions);

}  // namespace ktour
