#include "runtime/machine.hpp"

#include <gtest/gtest.h>

#include "support/process.hpp"

namespace ktour::test {
namespace {

TEST(Machine, TheTightestControlGroupSetsTheLimits) {
    const Folder root;
    write_file(root / "proc/meminfo", "MemTotal: 99000 kB\nMemAvailable: 50000 kB\n");
    EXPECT_EQ(available_memory(root.path()), 50'000U * 1024);
    EXPECT_EQ(cpu_quota(root.path()), std::nullopt);

    write_file(root / "proc/self/cgroup", "0::/job/step\n");
    write_file(root / "sys/fs/cgroup/job/step/memory.max", "max\n");
    write_file(root / "sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
    write_file(root / "sys/fs/cgroup/job/memory.max", "9000000\n");
    write_file(root / "sys/fs/cgroup/job/memory.stat", "anon 1000000\nfile 5000000\n");
    write_file(root / "sys/fs/cgroup/job/cpu.max", "250000 100000\n");
    EXPECT_EQ(available_memory(root.path()), 8'000'000U);
    EXPECT_EQ(cpu_quota(root.path()), 3);
    write_file(root / "sys/fs/cgroup/job/step/memory.high", "6000000\n");
    write_file(root / "sys/fs/cgroup/job/step/memory.stat", "anon 1000000\nshmem 500000\n");
    EXPECT_EQ(available_memory(root.path()), 4'500'000U);
}

TEST(Machine, TheFirstVersionOfControlGroupsIsReadToo) {
    const Folder root;
    write_file(root / "proc/meminfo", "MemAvailable: 50000 kB\n");
    write_file(root / "proc/self/cgroup", "4:memory:/job\n2:cpu,cpuacct:/\n");
    write_file(root / "sys/fs/cgroup/memory/job/memory.limit_in_bytes", "7000000\n");
    write_file(root / "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "100000\n");
    write_file(root / "sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    EXPECT_EQ(available_memory(root.path()), 7'000'000U);
    EXPECT_EQ(cpu_quota(root.path()), 1);
}

}  // namespace
}  // namespace ktour::test
