// The end of a count: the result on standard output, and the closing summary in the log.
#pragma once

#include "commands.hpp"
#include "ktour/report.hpp"

namespace ktour::cli {

/// In the order of the option table's choices.
enum class GridFormat { grid, csv, svg };

/// Throws Error if --format is given where there is no grid to format.
[[nodiscard]] GridFormat grid_format(const Arguments& arguments, const Problem& problem);

/// The bare number, or the counts by start or by move.
[[nodiscard]] std::string answer_text(const Problem& problem, const Answer& answer,
                                      GridFormat format);

/// The count with its digits grouped, and what it is under the other conventions.
void log_answer(Log& log, const Problem& problem, const Answer& answer);

/// How far a run got that did not finish.
void log_stop(Log& log, Outcome outcome, const Status& status);
void log_how_to_resume(Log& log, const Options& options, bool last_save_worked);

/// The tries, the checks, the times and, in detail, each thread's share.
void log_costs(Log& log, const Report& report);

[[nodiscard]] ExitCode exit_code(Outcome outcome);

}  // namespace ktour::cli
