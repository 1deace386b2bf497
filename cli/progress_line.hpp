// The words of a progress line, and of the bar that takes its place on a terminal.
#pragma once

#include <string>
#include <vector>

#include "ktour/report.hpp"

namespace ktour::cli {

/// Whether a line says what memory and disk the run has now. Those mean nothing once it has ended.
enum class Use { shown, left_out };

/// Such as "37.2% | base, square 21 of 38 | 9.8 GiB, 2.1 GiB on disk | 2m 10s elapsed | ETA 3m
/// 40s".
[[nodiscard]] std::string progress_line(const Status& status, Use use);

/// Ever shorter forms of that line, for ever narrower terminals.
[[nodiscard]] std::vector<std::string> bar_captions(const Status& status);

}  // namespace ktour::cli
