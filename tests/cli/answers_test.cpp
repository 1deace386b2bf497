// Answers at the edges of what flags can ask, and what the output claims about them.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "support/process.hpp"

namespace ktour::test {
namespace {

using Cases = std::vector<std::pair<std::string, std::string>>;

TEST(Answers, ShortBoardsOfATableHaveTheirOwnCounts) {
    for (const auto& [table, counts] :
         Cases{{"2..4 1 --piece wazir --from a2", "1 0 0"},
               {"4..6 3 --piece wazir --strictly-open --from 3,0 --to a4", "4 0 0"},
               {"3..7 2 --piece knight+wazir --from b3 --to 2,0", "4 0 14 0 249"},
               {"1 2..4 --piece wazir+dabbaba --strictly-open", "0 0 4"},
               {"1 2..6 --piece wazir+dabbaba --strictly-open --distinct", "0 0 2 3 7"},
               {"1 2..6 --piece wazir --closed --from a1 --to b1", "0 0 0 0 0"}}) {
        EXPECT_EQ(shell("ktour table " + table + " --format bfile | cut -d' ' -f2 | xargs").out,
                  counts + "\n")
            << table;
    }
}

TEST(Answers, AnEmptyFirstFoldDoesNotMakeASearchLookQuick) {
    const Ended ended =
        shell("ktour count 30x2 --piece king --closed --to 2,0 --symmetry left-right");
    EXPECT_EQ(ended.out, "1073741824\n");
    EXPECT_TRUE(contains(ended.err, "Method: sweep")) << ended.err;
}

TEST(Answers, ASampleThatRunsOutOfTimeSaysSo) {
    EXPECT_EQ(shell("ktour sample 8x8 --strictly-open --time-limit 0.2").status, 3);
}

TEST(Answers, ShapesAreRefusedASymmetryThatTheGivenMovesLack) {
    for (const std::string flags :
         {"4x4 --piece wazir --closed --symmetry left-right --require 'a4-b4 a4-a3'",
          "3x3 --piece king --symmetry half-turn --forbid 'a3-b2 c3-b2'"}) {
        const Ended ended = shell("ktour count --distinct " + flags);
        EXPECT_EQ(ended.status, 2);
        EXPECT_TRUE(contains(ended.err, "the given moves lack it")) << ended.err;
        EXPECT_EQ(shell("ktour list --distinct " + flags).status, 2);
        EXPECT_EQ(shell("ktour count " + flags).status, 0);
    }
}

TEST(Answers, ARowOfHolesOnACylinderHidesNoSymmetry) {
    const std::string count = " | ktour count --board - --surface cylinder ";
    EXPECT_EQ(shell(R"(printf '..\n..\n##\n')" + count + "--piece wazir --distinct").out, "2\n");
    EXPECT_EQ(shell(R"(printf '.\n#\n')" + count + "--symmetry half-turn").out, "1\n");
}

TEST(Answers, APictureSaysThereIsNoTourOnlyIfThatIsKnown) {
    const Ended stopped =
        shell("ktour list 8x8 --closed --method naive --format svg --time-limit 0.05");
    EXPECT_EQ(stopped.status, 3);
    EXPECT_EQ(stopped.out, "");
    EXPECT_TRUE(contains(shell("ktour list 6x6 --closed --symmetry left-right --format svg").out,
                         "s tour of 6x6 with left-right symmetry</title>"));
}

TEST(Answers, TablesAndRecurrencesNameTheirConvention) {
    for (const std::string command : {"table 3 4..8", "recurrence 2 --piece wazir"}) {
        const Ended ended = shell("ktour " + command + " --undirected --json");
        EXPECT_TRUE(contains(ended.err, "a tour and its reverse counting once")) << ended.err;
        EXPECT_EQ(nlohmann::json::parse(ended.out)["problem"]["convention"], "undirected");
    }
}

TEST(Answers, OnlyAResidueThatWasCarriedIsGiven) {
    const auto residues = [](const std::string& flags) {
        const Ended ended = shell("ktour count 6x6 --closed --json " + flags);
        return nlohmann::json::parse(ended.out).value("residues", nlohmann::json::array()).dump();
    };
    EXPECT_EQ(residues("--method sweep"), R"(["9862"])");
    EXPECT_EQ(residues("--method sweep --by-move"), R"(["9862"])");
    EXPECT_EQ(residues("--method halves"), "[]");
}

TEST(Answers, ASliceByItsNameIsAsTheWholeCountListsIt) {
    const std::string count = "ktour count 5x7 --method halves ";
    const auto halves = nlohmann::json::parse(shell(count + "--json").out).at("halves").at(0);
    std::string backwards;
    for (const auto& square : halves.at("sliced_on"))
        backwards.insert(0, square[0].dump() + "," + square[1].dump() + " ");
    ASSERT_GT(halves.at("slices").size(), 3U);
    for (const auto& slice : halves.at("slices")) {
        std::string pattern = slice.at("pattern");
        const std::string tours = slice.at("count").get<std::string>() + "\n";
        EXPECT_EQ(shell(fmt::format("{} --recheck 1 --slice {}", count, pattern)).out, tours);
        std::ranges::reverse(pattern);
        EXPECT_EQ(
            shell(fmt::format("{} --slice-on '{}' --slice {}", count, backwards, pattern)).out,
            tours);
    }
    for (const std::string flags :
         {"--slice 3", "--slice 0 --checkpoint c", "--slice 0 --distinct"})
        EXPECT_EQ(shell(count + flags).status, 2) << flags;
}

TEST(Answers, AsManySlicesAreRecheckedAsWereAskedFor) {
    const Folder folder;
    const auto rechecked = [&](const std::string& flags) {
        const Ended ended = shell("ktour count 6x8 --closed --method halves " + flags, folder);
        const auto slices = nlohmann::json::parse(ended.out).at("halves").at(0).at("slices");
        return std::ranges::count_if(slices,
                                     [](auto& slice) { return slice["rechecked"] == true; });
    };
    EXPECT_EQ(rechecked("--json --checkpoint saved"), 0);
    EXPECT_EQ(rechecked("--json --checkpoint saved --recheck 2"), 2);
    EXPECT_EQ(rechecked("--json --checkpoint saved --recheck 3"), 3);
    EXPECT_EQ(rechecked("--json --checkpoint saved"), 3);
    EXPECT_EQ(shell("ls", folder).out, "saved\n");
    EXPECT_EQ(rechecked("--shard 1/2 --recheck 1"), 1);
    EXPECT_TRUE(contains(shell("ktour count 6x8 --closed --recheck 999").err, "of the 999 slices"));
}

}  // namespace
}  // namespace ktour::test
