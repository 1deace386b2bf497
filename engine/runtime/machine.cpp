#include "runtime/machine.hpp"

#include <linux/magic.h>
#include <malloc.h>
#include <sys/resource.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <sstream>
#include <string>

#include "ktour/text.hpp"

namespace ktour {
namespace {

namespace fs = std::filesystem;

/// The number that a file starts with; nothing for "max" or a missing file.
std::optional<double> first_number(const fs::path& file) {
    double value = 0;
    return std::ifstream(file) >> value ? std::optional(value) : std::nullopt;
}

/// The number after `key` in a file of "key value" lines.
std::optional<double> keyed_number(const fs::path& file, std::string_view key) {
    std::ifstream in(file);
    for (std::string line; std::getline(in, line);) {
        std::istringstream words(line);
        std::string word;
        double value = 0;
        if (words >> word >> value && word == key) return value;
    }
    return {};
}

/// The folders of this process's control group and its ancestors, any of which may set a limit.
std::vector<fs::path> control_groups(const fs::path& root, const std::string& controller) {
    std::vector<fs::path> folders;
    std::ifstream in(root / "proc/self/cgroup");
    for (std::string line; std::getline(in, line);) {
        const std::size_t first = line.find(':');
        const std::size_t second = line.find(':', first + 1);
        if (second == std::string::npos) continue;
        const std::string controllers = "," + line.substr(first + 1, second - first - 1) + ",";
        const bool unified = controllers == ",,";
        if (!unified && controllers.find("," + controller + ",") == std::string::npos) continue;
        fs::path folder = root / "sys/fs/cgroup" / (unified ? "" : controller);
        folders.push_back(folder);
        for (const fs::path& part : fs::path(line.substr(second + 1)).relative_path()) {
            folders.push_back(folder /= part);
        }
    }
    return folders;
}

std::optional<double> room_in_group(const fs::path& folder) {
    std::optional<double> limit;
    // Above memory.high a process is not killed, but slowed to a crawl.
    for (const char* const file : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
        if (const auto found = first_number(folder / file)) {
            limit = std::min(*found, limit.value_or(*found));
        }
    }
    if (!limit) return {};
    // The group's page cache is given back on demand, but its files on a tmpfs are not.
    for (const char* const key : {"anon", "shmem", "total_rss"}) {
        *limit -= keyed_number(folder / "memory.stat", key).value_or(0);
    }
    return limit;
}

}  // namespace

std::string_view name(CpuPath path) { return path == CpuPath::avx2 ? "avx2" : "portable"; }

std::vector<CpuPath> supported_cpu_paths() {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("popcnt") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("avx2")) {
        return {CpuPath::portable, CpuPath::avx2};
    }
#endif
    return {CpuPath::portable};
}

CpuPath best_cpu_path() {
    const char* const wanted = std::getenv("KTOUR_CPU");
    if (wanted != nullptr && wanted == name(CpuPath::portable)) return CpuPath::portable;
    return supported_cpu_paths().back();
}

Bytes available_memory(const fs::path& root) {
    const auto page = static_cast<double>(sysconf(_SC_PAGESIZE));
    const std::optional<double> free_kib = keyed_number(root / "proc/meminfo", "MemAvailable:");
    double room = free_kib ? *free_kib * 1024 : static_cast<double>(sysconf(_SC_PHYS_PAGES)) * page;
    for (const fs::path& folder : control_groups(root, "memory")) {
        room = std::min(room, room_in_group(folder).value_or(room));
    }
    // Under `ulimit -v` the stacks and heaps of threads count as well, used or not.
    constexpr double address_space_for_threads = 256 << 20;
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
        rlimit limit{};
        if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) continue;
        const auto allowed = static_cast<double>(limit.rlim_cur);
        room = std::min(room, std::max(allowed - address_space_for_threads, allowed / 4));
    }
    return static_cast<Bytes>(std::max(room, 0.0));
}

Bytes default_memory() { return available_memory() / 5 * 4; }

void return_free_memory() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

bool is_in_memory(const fs::path& folder) {
    struct statfs system{};
    return ::statfs(folder.c_str(), &system) == 0 &&
           (system.f_type == TMPFS_MAGIC || system.f_type == RAMFS_MAGIC);
}

std::optional<int> cpu_quota(const fs::path& root) {
    std::optional<int> least;
    for (const fs::path& folder : control_groups(root, "cpu")) {
        double quota = 0;
        double period = 0;
        if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
            quota = first_number(folder / "cpu.cfs_quota_us").value_or(0);
            period = first_number(folder / "cpu.cfs_period_us").value_or(0);
        }
        if (quota <= 0 || period <= 0) continue;
        const int cpus = static_cast<int>(std::ceil(quota / period));
        least = std::min(least.value_or(cpus), cpus);
    }
    return least;
}

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

Bytes resident_memory() {
    return static_cast<Bytes>(keyed_number("/proc/self/status", "VmRSS:").value_or(0) * 1024);
}

Bytes peak_resident_memory() {
    return static_cast<Bytes>(keyed_number("/proc/self/status", "VmHWM:").value_or(0) * 1024);
}

}  // namespace ktour
