// This build and this machine.
#pragma once

#include <chrono>
#include <filesystem>
#include <string_view>
#include <vector>

#include "ktour/report.hpp"

namespace ktour {

/// The most squares that a board may have for the search, the naive method and a listing.
inline constexpr int max_search_squares = 1024;

/// The abbreviated commit, with "-dirty" for uncommitted changes; "unknown" outside a checkout.
[[nodiscard]] std::string_view build_commit();
[[nodiscard]] std::string_view build_compiler();

/// The paths that this processor can run, the fastest last.
[[nodiscard]] std::vector<CpuPath> supported_cpu_paths();
/// The fastest path, or the portable one if the environment has KTOUR_CPU=portable.
[[nodiscard]] CpuPath best_cpu_path();

/// The memory that this process has resident, and the most that it has had.
[[nodiscard]] Bytes resident_memory();
[[nodiscard]] Bytes peak_resident_memory();

/// The file that writing to `path` would write, even through a link to one that is not there yet.
/// Throws Error for a loop of links.
[[nodiscard]] std::filesystem::path real_path(const std::filesystem::path& path);

/// The clock of time limits and reports. It starts when it is made.
class Stopwatch {
public:
    [[nodiscard]] Seconds elapsed() const { return std::chrono::steady_clock::now() - start_; }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace ktour
