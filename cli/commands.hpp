// The commands, one file each. Bad input is thrown as Error, which main turns into exit code 2.
#pragma once

#include "arguments.hpp"
#include "log.hpp"

namespace ktour::cli {

enum class ExitCode { done = 0, check_failed = 1, cannot_go_on = 2, out_of_time = 3 };

// A command that a signal stops returns as usual, and main then ends by that signal.
ExitCode count_command(const Arguments& arguments, Log& log);
ExitCode list_command(const Arguments& arguments, Log& log);
ExitCode sample_command(const Arguments& arguments, Log& log);
ExitCode recurrence_command(const Arguments& arguments, Log& log);
ExitCode table_command(const Arguments& arguments, Log& log);
ExitCode estimate_command(const Arguments& arguments, Log& log);
ExitCode verify_command(const Arguments& arguments, Log& log);
ExitCode merge_command(const Arguments& arguments, Log& log);
ExitCode selftest_command(const Arguments& arguments, Log& log);

}  // namespace ktour::cli
