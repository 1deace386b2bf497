// Signals, kills, closed pipes and full disks.
#include <gtest/gtest.h>

#include <csignal>
#include <thread>

#include "support/problems.hpp"
#include "support/process.hpp"

namespace ktour::test {
namespace {

/// Kills a count at 50 random moments, starting it afresh whenever it gets to its end.
void kill_repeatedly(const std::string& arguments, const std::string& count) {
    const Folder folder;
    Random random(13);
    const auto command = [&] {
        return "exec ktour count " + arguments + " --checkpoint saved --checkpoint-every 0.02 -t " +
               std::to_string(between(random, 1, 6));
    };
    for (int kills = 0; kills < rounds(50);) {
        const Process process(command(), folder);
        if (random.below(5) > 0) process.wait_for_log("Counting");
        std::this_thread::sleep_for(std::chrono::milliseconds(between(random, 0, 300)));
        process.send(SIGKILL);
        const Ended ended = process.wait();
        if (ended.status == -SIGKILL) {
            ++kills;
            continue;
        }
        ASSERT_EQ(ended.out, count) << ended.err;
        std::filesystem::remove(folder / "saved");
    }
    EXPECT_EQ(shell(command(), folder).out, count);
    for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
        // A kill between making a scratch file and unlinking it leaves that file, empty.
        EXPECT_TRUE(entry.path().filename() == "saved" || entry.file_size() == 0 ||
                    entry.path().extension() == ".ktour-new" || entry.path().extension() == ".base")
            << entry;
    }
}

TEST(Interruption, AKilledSearchResumes) { kill_repeatedly("6x8 --closed -d 12", "55488142\n"); }

TEST(Interruption, AKilledSweepThatSpillsResumes) {
    kill_repeatedly("6x19 --closed --memory 10M --scratch .", "4314151246752166099728445868\n");
}

TEST(Interruption, AKilledCountByHalvesResumes) {
    kill_repeatedly("6x12 --closed --method halves --memory 16M --scratch .", "964730606632516\n");
}

TEST(Interruption, ASignalSavesSaysHowFarAndEndsByThatSignal) {
    for (const int signal : {SIGINT, SIGTERM, SIGXCPU, SIGUSR1, SIGUSR2}) {
        for (const std::string problem : {"8x8 -d 0 -t 1 --memory 64M", "6x1000 --closed"}) {
            const Folder folder;
            const std::string count =
                "exec ktour count " + problem + " --checkpoint saved --progress 0.05";
            const Process process(count, folder);
            process.wait_for_log("ETA");
            EXPECT_TRUE(contains(shell(count, folder).err, "in use by another run"));
            process.send(signal);
            const Ended ended = process.wait();
            EXPECT_EQ(ended.status, -signal);
            EXPECT_EQ(ended.out, "");
            EXPECT_TRUE(contains(ended.err, "stopped by a signal")) << ended.err;
            EXPECT_TRUE(contains(read_file(folder / "saved"), "\"term 1\""));
        }
    }
}

TEST(Interruption, ASignalThatTheParentIgnoresStaysIgnored) {
    const Folder folder;
    const Process process("trap '' INT; exec ktour count 8x8 -d 0 --memory 64M --progress 0.05",
                          folder);
    process.wait_for_log("ETA");
    process.send(SIGINT);
    process.send(SIGUSR1);
    EXPECT_EQ(process.wait().status, -SIGUSR1);
}

// Each of these plans for many seconds, or has thousands of boards that a proof settles.
TEST(Interruption, PlanningObeysTheTimeLimit) {
    for (const std::string command :
         {"count 2x512 --piece wazir --method search", "list 2x512 --piece wazir",
          "estimate 3x333333", "count 3x333333", "table 2 1..50000 --format csv"}) {
        const Ended ended = shell("ktour " + command + " --time-limit 0.2");
        EXPECT_EQ(ended.status, 3) << command << ended.err;
    }
}

TEST(Interruption, ClosedStreamsHarmNoFile) {
    const Folder folder;
    const std::string count = "ktour count 6x6 --checkpoint saved --log-file log ";
    for (const std::string closed : {"2>&-", "<&- 2>&-", ""}) {
        EXPECT_EQ(shell(count + closed, folder).out, "6637920\n") << closed;
    }
    EXPECT_EQ(shell(count + ">&-", folder).status, 2);
    EXPECT_EQ(shell(count, folder).out, "6637920\n");
    EXPECT_FALSE(contains(read_file(folder / "log"), "\n6637920"));
}

TEST(Interruption, ManyThreadsFitALimitedAddressSpace) {
    if (slow_build) GTEST_SKIP() << "it sweeps 8x8, and sanitizers reserve terabytes";
    const std::string limit = "ulimit -v 1000000; ";
    EXPECT_EQ(shell(limit + "ktour count 8x8 --closed -t 8").out, "13267364410532\n");
    EXPECT_EQ(shell(limit + "ktour count 6x8 --closed -t 8 -d 3").out, "55488142\n");
}

TEST(Interruption, AListingEndsQuietlyWithItsReader) {
    const Ended ended = shell("ktour list 8x8 -q | head -n 1 | wc -w");
    EXPECT_EQ(ended.status, 0);
    EXPECT_EQ(ended.out, "8\n");
    EXPECT_EQ(ended.err, "");
}

TEST(Interruption, AStalledReaderDoesNotHoldUpAStop) {
    const Ended ended = shell("mkfifo pipe; exec 3<>pipe; ktour list 8x8 --time-limit 0.3 >pipe");
    EXPECT_EQ(ended.status, 3);
    EXPECT_TRUE(contains(ended.err, "not all")) << ended.err;
}

TEST(Interruption, AFullDiskIsAnErrorAndNeverACount) {
    for (const std::string command :
         {"ktour list 6x6 >/dev/full", "ktour count 5x5 >/dev/full",
          "ulimit -f 64; ktour count 6x19 --closed --memory 10M --scratch ."}) {
        const Ended ended = shell(command);
        EXPECT_EQ(ended.status, 2) << command;
        EXPECT_EQ(ended.out, "");
        EXPECT_TRUE(contains(ended.err, "cannot write")) << ended.err;
    }
}

TEST(Interruption, TheLastGoodCheckpointSurvivesAFullDisk) {
    const Folder folder;
    const std::string command = "exec ktour count 6x60 --closed --checkpoint saved";
    const Process process("ulimit -f 64; " + command + " --checkpoint-every 0.02", folder);
    process.wait_for_log("the last good checkpoint is kept");
    process.send(SIGKILL);
    EXPECT_EQ(process.wait().status, -SIGKILL);
    const Ended resumed = shell(command, folder);
    EXPECT_TRUE(contains(resumed.err, "Resuming")) << resumed.err;
    EXPECT_EQ(resumed.out, count_by(closed_tours(6, 60), Method::sweep).get_str() + "\n");
}

}  // namespace
}  // namespace ktour::test
