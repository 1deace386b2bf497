// What this machine has, container limits included.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace ktour {

using Bytes = std::uint64_t;

/// The instructions that the search's kernel is compiled for.
enum class CpuPath { portable, avx2 };

[[nodiscard]] std::string_view name(CpuPath path);
/// The paths that this processor can run, the fastest last.
[[nodiscard]] std::vector<CpuPath> supported_cpu_paths();
/// The fastest path, or the portable one if the environment has KTOUR_CPU=portable.
[[nodiscard]] CpuPath best_cpu_path();

/// The memory that this process could still take. Tests pass a `root` with their own proc and sys.
[[nodiscard]] Bytes available_memory(const std::filesystem::path& root = "/");
/// The control group's CPU quota, rounded up to whole CPUs. TBB does not read it.
[[nodiscard]] std::optional<int> cpu_quota(const std::filesystem::path& root = "/");

/// The processor time that all threads of this process have used, in seconds.
[[nodiscard]] double cpu_seconds();
/// The most memory that this process has had resident.
[[nodiscard]] Bytes peak_resident_memory();

}  // namespace ktour

#if defined(__x86_64__)
#define KTOUR_AVX2 __attribute__((target("popcnt,bmi,bmi2,avx2")))
#else
#define KTOUR_AVX2
#endif
