// What this machine has, container limits included.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "ktour/system.hpp"

namespace ktour {

/// The memory that this process could still take. Tests pass a `root` with their own proc and sys.
[[nodiscard]] Bytes available_memory(const std::filesystem::path& root = "/");
/// The budget when the user names none: most of what is available now.
[[nodiscard]] Bytes default_memory();
/// Whether files in this folder are kept in memory, as on a tmpfs.
[[nodiscard]] bool is_in_memory(const std::filesystem::path& folder);
/// The control group's CPU quota, rounded up to whole CPUs. TBB does not read it.
[[nodiscard]] std::optional<int> cpu_quota(const std::filesystem::path& root = "/");

/// The processor time that all threads of this process have used, in seconds.
[[nodiscard]] double cpu_seconds();

/// Hands what the allocator holds unused back to the system.
void return_free_memory();

}  // namespace ktour

#if defined(__x86_64__)
#define KTOUR_AVX2 __attribute__((target("popcnt,bmi,bmi2,avx2")))
#else
#define KTOUR_AVX2
#endif
