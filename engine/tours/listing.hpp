// A listing is a search whose tours go to an outlet: a visitor, or text.
#pragma once

#include "loop/run.hpp"

namespace ktour {

using TourVisitor = std::function<bool(Tour)>;

/// Throws Error for options or a problem that no listing can have.
void check_listing(const Problem& problem, const Options& options);

/// Other work, with which a search takes turns of equal length.
using Rival = std::function<void()>;

/// Lists as a part of a run, and fills in the report. Throws Halted, also when `visit` says to
/// stop.
void list_within(Run& run, const Problem& problem, const TourVisitor& visit, Observer& observer,
                 Report& report, const Rival& rival = {});

/// `run_listing` with switches for tests and benchmarks.
Report run_listing(const Problem& problem, const TourVisitor& visit, const Options& options,
                   const Tuning& tuning);

}  // namespace ktour
