// No run damages a user's file, or drops saved work that nothing has replaced.
#include <gtest/gtest.h>

#include <thread>

#include "ktour/tables.hpp"
#include "runtime/write_once.hpp"
#include "support/problems.hpp"
#include "support/process.hpp"

namespace ktour::test {
namespace {

TEST(SavedWork, NoOutputMayBeAnInputUnderAnyName) {
    const std::string graph = "1 2\n2 3\n3 1\n";
    for (const std::string command :
         {"ktour count --graph g --log-file g", "ktour count --graph g --log-file ./x/../g",
          "ln g h; ktour count --graph g --log-file h",
          "ln -s g h; ktour list --graph h --log-file g", "ktour count --graph - --log-file g <g",
          "ktour count --graph g >>g", "ktour count --graph g 2>>g",
          "ktour count --graph g >>g 2>&1", "ktour verify g --log-file g", "ktour merge g >>g",
          "ln g c.ktour-new; ktour count --graph g --checkpoint c",
          "ln -s g c.ktour-new; ktour count --graph c.ktour-new --checkpoint c",
          "ln g x/ktour-0123.base; ktour count --graph g --base-dir x/"}) {
        const Folder folder;
        write_file(folder / "g", graph);
        EXPECT_EQ(shell("mkdir x; " + command, folder).status, 2) << command;
        EXPECT_EQ(read_file(folder / "g"), graph) << command;
    }
}

TEST(SavedWork, NoTwoOutputsMayBeOneFile) {
    for (const std::string command :
         {"ktour count 5 --checkpoint c --log-file c.ktour-new", "ktour count 5 --checkpoint c >c",
          "ktour count 5 --log-file log >log",
          "ln -s c d; ktour count 5 --checkpoint c --log-file d",
          "ktour table 5 5 --checkpoint c --log-file c.5x5",
          "ktour count 5 --checkpoint c --log-file c.00ff.base"}) {
        const Ended ended = shell(command);
        EXPECT_EQ(ended.status, 2) << command;
        EXPECT_TRUE(contains(ended.err, "are one file")) << command << ended.err;
    }
    for (const std::string command : {"ktour count 5 --checkpoint c --log-file c.log >c.out 2>&1",
                                      "ktour count 5 --log-file /dev/null >/dev/null 2>/dev/null"})
        EXPECT_EQ(shell(command).status, 0) << command;
}

/// All that follows a checkpoint's three lines.
std::string layers_in(const std::filesystem::path& path) {
    const std::string file = read_file(path);
    return file.substr(file.find('\n', file.find('\n', file.find('\n') + 1) + 1) + 1);
}

TEST(SavedWork, ATableKeepsTheWorkOnABoardThatItCannotCount) {
    const Folder folder;
    const std::string table = "ktour table 8 8 --closed --method sweep --checkpoint T ";
    const Process first(table + "--checkpoint-every 0.1 -t 1", folder);
    while (!std::filesystem::exists(folder / "T"))
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    first.send(SIGINT);
    EXPECT_EQ(first.wait().status, -SIGINT);
    const std::string saved = layers_in(folder / "T");
    ASSERT_NE(saved, "");
    EXPECT_EQ(shell(table + "--memory 2M", folder).status, 2);
    EXPECT_EQ(layers_in(folder / "T"), saved);
}

TEST(SavedWork, ATableKeepsASweepThatAnotherRangeDoesNotUse) {
    const Folder folder;
    std::filesystem::copy_file(KTOUR_DATA "/format-2/table.checkpoint", folder / "T");
    EXPECT_EQ(shell("ktour table 3 10..30 --closed --checkpoint T", folder).status, 0);
    const std::string saved = layers_in(folder / "T");
    EXPECT_GT(saved.size(), 87'000U);
    EXPECT_EQ(shell("ktour table 4 10..30 --closed --checkpoint T", folder).status, 0);
    EXPECT_EQ(layers_in(folder / "T"), saved);
    EXPECT_EQ(shell("ktour table 5 6..40 --closed --checkpoint T | tail -n 1", folder).out,
              "5x40      772473271844923268504474277422663237674924998\n");
    EXPECT_EQ(layers_in(folder / "T"), "");
}

TEST(SavedWork, ACheckpointWithNoWorkYetKeepsItsMethod) {
    class StopAtFirstSave final : public Observer {
    public:
        void saved(Bytes /*size*/, Seconds /*took*/) override { throw std::bad_exception(); }
    } stop;
    const Folder folder;
    EXPECT_THROW((void)count({Board(6, 7)}, {.checkpoint = folder / "C", .observer = &stop}),
                 std::bad_exception);
    const std::string saved = read_file(folder / "C");
    for (const std::string flags : {"--memory 100K", "--method search"}) {
        EXPECT_EQ(shell("ktour count 6x7 --checkpoint C " + flags, folder).status, 2) << flags;
        EXPECT_EQ(read_file(folder / "C"), saved);
    }
    EXPECT_EQ(shell("ktour count 6x7 --checkpoint C", folder).out, "779938932\n");
    EXPECT_EQ(shell("ktour count 7x7 --method sweep --memory 1M --checkpoint D; ls", folder).out,
              "C\n");
}

TEST(SavedWork, RunsThatShareABaseWithoutALockEachWriteTheirOwnDraft) {
    const Folder folder;
    const auto writer = [](const std::string& text) {
        return [text](const File& file) { file.write_at(0, std::as_bytes(std::span(text))); };
    };
    write_file(folder / "base.ktour-new-0", "left by a run that was killed");
    write_once(folder / "base", "the base", [&](const File& slower) {
        writer("half")(slower);
        write_once(folder / "base", "the base", writer("whole"));
        writer("written later")(slower);
    });
    EXPECT_EQ(read_file(folder / "base"), "whole");
    EXPECT_EQ(shell("ls", folder).out, "base\n");
}

}  // namespace
}  // namespace ktour::test
