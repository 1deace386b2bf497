// The path of every count: problem, instance, plan, one unit for each term, report.
#pragma once

#include "loop/run.hpp"
#include "terms/terms.hpp"

namespace ktour {

/// A term's part of all the time.
struct Span {
    double from = 0;
    double to = 1;
};

/// Counts as a part of a run, by the run's options, and fills in the report as it goes. The names
/// of its units in the checkpoint begin with `prefix`, which is empty if the count is all of the
/// run. Throws Halted.
void count_within(Run& run, const Problem& problem, Observer& observer, const std::string& prefix,
                  Report& report);

/// Does the work of one term, whose progress is shown as a part of all the terms'. The report has
/// those before it.
void as_term(Run& run, Span span, const Report& report, const std::function<void()>& work);

/// From the report's terms, which must be all.
[[nodiscard]] Answer answer_of(const Report& report, const Terms& terms);

[[nodiscard]] Result result_of(const Report& report);

/// `run_count` with switches for tests and benchmarks.
[[nodiscard]] Report run_count(const Problem& problem, const Options& options,
                               const Tuning& tuning);

}  // namespace ktour
