// Running one term by one method. Each gives nothing if the run is halted first, and has then
// saved.
#pragma once

#include <functional>
#include <optional>

#include "count/session.hpp"

namespace ktour {

[[nodiscard]] std::optional<TermResult> search_term(Session& session, const Term& term);

/// `visit` returns false to stop.
[[nodiscard]] std::optional<TermResult> list_term(Session& session, const Term& term,
                                                  const std::function<bool(Tour)>& visit);

/// Throws OutOfReach, before it counts anything, if the memory and the disk will not do.
[[nodiscard]] std::optional<TermResult> sweep_term(Session& session, const Term& term);

/// False if the run is halted first.
[[nodiscard]] bool make_plan(Session& session, SweepPlan& plan);

[[nodiscard]] TreeOptions tree_options(const Job& job, Method method);
[[nodiscard]] SweepLimits sweep_limits(const Options& options, int threads);

}  // namespace ktour
