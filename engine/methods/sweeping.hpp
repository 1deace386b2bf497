// What the methods that sweep have in common.
#pragma once

#include "methods/method.hpp"
#include "sweep/pass/fitting.hpp"
#include "sweep/pass/pass.hpp"

namespace ktour {

/// Tells the observer how large a pass is.
void announce_sweep(const RouteSize& size, const Runtime& runtime, Observer& observer);
/// The same for one that has no forecast, with what it needs.
void announce_needs(const RouteSize& size, const Runtime& runtime, Observer& observer);
[[nodiscard]] std::string needs_text(const SweepNeeds& needs, const Machine& machine);
/// For a sweep that will spill.
void warn_of_tmpfs(const Runtime& runtime, Observer& observer);

/// For a sweep of so many turns.
[[nodiscard]] Status status_of(const Gauge& gauge, int turns);

[[nodiscard]] TermResult result_of(const SweepResult& sweep, unsigned directions);

}  // namespace ktour
