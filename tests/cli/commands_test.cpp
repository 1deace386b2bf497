// What each command prints, as scripts depend on it.
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "support/problems.hpp"
#include "support/process.hpp"

namespace ktour::test {
namespace {

void expect_output(const std::string& command, const std::string& out) {
    const Ended ended = shell(command);
    EXPECT_EQ(ended.status, 0) << command << "\n" << ended.err;
    EXPECT_EQ(ended.out, out) << command;
}

void expect_log(const std::string& command, const std::vector<std::string>& parts) {
    const std::string log = shell(command).err;
    for (const std::string& part : parts)
        EXPECT_TRUE(contains(log, part)) << part << " in\n" << log;
}

TEST(Commands, CountPrintsTheBareNumberUnderEachConvention) {
    for (const auto& [flags, count] :
         std::map<std::string, std::string>{{"6x6", "6637920"},
                                            {"6 --undirected", "3318960"},
                                            {"6X6 --from A1", "524486"},
                                            {"6×6 --to 5,0", "524486"},
                                            {"'6*6' --closed", "9862"},
                                            {"6x6 --closed --directed", "19724"},
                                            {"6x6 --closed --from c3", "19724"},
                                            {"6x6 --closed --distinct", "1245"},
                                            {"6x6 --closed --piece wazir", "1072"},
                                            {"1x1", "1"},
                                            {"1x1 --closed", "0"}}) {
        expect_output("ktour count " + flags, count + "\n");
    }
}

TEST(Commands, TheLogSaysWhatIsCountedAndHow) {
    expect_log("ktour count 5x6 --from a1 -t 3 -d 2 -v",
               {"open knight's tours of 5x6 from a1 (4,0)", "3 threads, split depth 2", "100.0%",
                "ETA", "Count: 4,542", "Thread 3: ", " wall, "});
    expect_log("ktour count 6x6 --closed", {"Method: ", "19,724 directed"});
    expect_log("ktour count 6x6 --from a1 --to f1 -t 4 -d 0 -v", {"depth 0, 1 task", " steal"});
    expect_log("ktour count 6x7 --closed -d 20", {"split depth 20", "the nodes at depth"});
    expect_log("ktour count 8x8 --from a1 --to h8", {"changes colour"});
    expect_log("ktour count 4x3 --method naive -v",
               {"From a4 (0,0): 2 tours", "From a3 (1,0): no tours"});
    expect_log(
        "ktour count 8x8 -d 3 --time-limit 20 2>log & "
        "until grep -qs 'warning' log; do sleep 0.05; done; kill $!; wait; cat log >&2",
        {"--method sweep needs"});
    expect_log("ktour count --board $data/samples/boards/holes-stars.txt",
               {"with 2 holes", ". . . # . ."});
    EXPECT_EQ(shell("ktour count 5x5 -q").err, "");
    expect_output("ktour count 5x5 -q --log-file log >/dev/null; grep -c 'Count: 1,728' log",
                  "1\n");
}

TEST(Commands, JsonHasTheCountOnlyWhenComplete) {
    const auto done = nlohmann::json::parse(shell("ktour count 5x6 --json -t 2 -d 3").out);
    for (const auto& [key, value] : nlohmann::json::object_t{{"format", 1},
                                                             {"complete", true},
                                                             {"count", "37568"},
                                                             {"method", "search"},
                                                             {"threads", 2},
                                                             {"split_depth", 3}}) {
        EXPECT_EQ(done.at(key), value) << key;
    }
    for (const char* const key : {"nodes", "version", "commit", "compiler", "cpu_path"})
        EXPECT_TRUE(done.at(key).is_string()) << key;
    const Ended late = shell("ktour count 8x8 --method search --json --time-limit 0.1");
    EXPECT_EQ(late.status, 3);
    EXPECT_EQ(nlohmann::json::parse(late.out).at("complete"), false);
    EXPECT_TRUE(nlohmann::json::parse(late.out).at("count").is_null());
}

TEST(Commands, AListingAsJsonIsOneObject) {
    for (const auto& [board, tours] : std::map<std::string, std::size_t>{{"3x4", 16}, {"3x3", 0}}) {
        const auto json = nlohmann::json::parse(shell("ktour list --json " + board).out);
        EXPECT_EQ(json.at("tours").size(), tours);
        EXPECT_EQ(json.at("count"), std::to_string(tours));
    }
}

TEST(Commands, TheSearchStepsInWhenASmallSweepDoesNotFit) {
    expect_output("ktour count 5x8 --memory 1K", "36122108\n");
    expect_output(
        "ktour count 5x8 --memory 1K --checkpoint saved || ktour count 5x8 -d 4 --checkpoint saved",
        "36122108\n");
}

TEST(Commands, ListPrintsEveryFormatAndVerifyReadsIt) {
    const std::string boxed = shell("ktour list 4x3 --from 0,0 --format boxed").out;
    EXPECT_TRUE(contains(boxed, "+---+---+---+\n|  1|  8|  3|\n+---+---+---+\n|  4| 11|  6|\n"))
        << boxed;
    EXPECT_TRUE(contains(boxed, "|  1| 12|  3|")) << boxed;
    for (const std::string format : {"grid", "boxed", "moves", "csv", "jsonl"}) {
        expect_output("ktour list 5x5 --format " + format + " | ktour verify - | uniq -c | xargs",
                      "1728 open tour of 5x5\n");
        expect_output(
            "ktour list 3x30 --closed --limit 2 --format " + format + " | ktour verify --closed -",
            "closed tour of 3x30\nclosed tour of 3x30\n");
    }
    expect_output("ktour list 8x8 --limit 4 --format svg | grep -c '</svg>'", "1\n");
}

TEST(Commands, CountsByStartComeAsAGrid) {
    expect_output("ktour count 3x4 --by-start", "2 0 0 2\n4 0 0 4\n2 0 0 2\n");
    expect_output("ktour count 3x4 --by-start --format csv", "2,0,0,2\n4,0,0,4\n2,0,0,2\n");
    EXPECT_EQ(
        nlohmann::json::parse(shell("ktour count 5x5 --by-start --json").out)["by_start"][2][2],
        "64");
    EXPECT_TRUE(contains(shell("ktour count 5x5 --by-start --format svg").out, ">304<"));
    EXPECT_TRUE(
        contains(shell("ktour count 3x30 --by-start --format svg").out, ">52,637,753,949,936<"));
    EXPECT_TRUE(contains(shell("ktour count 3x70 --by-start --format svg").out, "...e+"));
}

TEST(Commands, TableHasEveryFormat) {
    expect_output("ktour table 3..4 3..5 | tr -s ' '",
                  "rows\\cols 3 4 5\n 3 0 16 0\n 4 16 0 164\n");
    expect_output("ktour table 3..4 4 --format csv", "rows,cols,count\n3,4,16\n4,4,0\n");
    expect_output("ktour table 3..4 4..5 --undirected --format markdown",
                  "| rows\\cols | 4 | 5 |\n|---:|---:|---:|\n| 3 | 8 | 0 |\n| 4 | 0 | 82 |\n");
    expect_output("ktour table 3 9..12 --closed --format bfile", "9 0\n10 16\n11 0\n12 176\n");
    expect_output("ktour table 3..4 3..4 -v 2>&1 | grep -c '] .x.: '", "3\n");
}

TEST(Commands, MergePrintsATotalOnlyOfAllShards) {
    const Folder folder;
    ASSERT_EQ(
        shell("for i in 1 2 3 4; do ktour count 5x6 --shard $i/4 >$i.json 2>&1; done; : >empty",
              folder)
            .status,
        0);
    EXPECT_EQ(shell("ktour merge [1-4].json 2.json", folder).out, "37568\n");
    EXPECT_EQ(
        shell("cat *.json | sed 's/,\"/,\\r\\n  \"/g' | iconv -t UTF-16 | ktour merge -", folder)
            .out,
        "37568\n");
    const Ended missing = shell("ktour merge 2.json empty", folder);
    EXPECT_EQ(missing.status, 1);
    EXPECT_EQ(missing.out, "");
    EXPECT_TRUE(contains(missing.err, "--array=1,3-4")) << missing.err;
    EXPECT_EQ(shell("sed -i 's/\"terms\":\\[\"/&1/' 3.json; ktour merge *.json", folder).status, 2);
}

TEST(Commands, MergeNamesTheFlagsThatCompleteShardsOfTheFirstRelease) {
    const std::string merge = "ktour merge $data/format-1/search.shards ";
    const std::string last = "<(ktour count 6x6 --shard 3/3 --method search";
    expect_log(merge, {"--array=3", "--numbering 1 --method search"});
    expect_log(merge + last + ")", {"count shard 3 again with --numbering 1"});
    expect_output(merge + last + " --numbering 1)", "6637920\n");
}

TEST(Commands, TheProgramUsesOnlyThePublicHeaders) {
    expect_output(R"(cd $data/../../cli; grep -ho 'include "[a-z]*/' *pp | sort -u)",
                  "include \"ktour/\n");
}

TEST(Commands, EverySampleGivesItsResult) {
    std::istringstream table(read_file(KTOUR_DATA "/samples/expected.tsv"));
    std::string file, command, status, result;
    std::getline(table, result);
    int rows = 0;
    while (std::getline(table, file, '\t') && std::getline(table, command, '\t') &&
           std::getline(table, status, '\t') && std::getline(table, result)) {
        command.replace(command.find("FILE"), 4, "$data/samples/" + file);
        const Ended ended = shell("ktour " + command);
        EXPECT_EQ(ended.status, std::stoi(status)) << command << ended.err;
        if (const std::size_t then = result.find(", then "); then != std::string::npos)
            result.replace(then, 7, "\n");
        EXPECT_TRUE(status == "0"   ? ended.out == result + "\n"
                    : status == "1" ? ended.out.starts_with("not a tour")
                                    : contains(ended.err, "--hole"))
            << command << ended.out << ended.err;
        ++rows;
    }
    EXPECT_EQ(rows, 27);
}

TEST(Commands, SelftestEstimateAndVersionRun) {
    EXPECT_TRUE(contains(shell("KTOUR_CPU=portable ktour --version").out, "CPU path: portable"));
    if (slow_build) return;
    EXPECT_TRUE(contains(shell("ktour selftest").out, " passed, 0 failed"));
    const std::string estimate = shell("ktour estimate 14x14").out;
    EXPECT_TRUE(contains(estimate, "estimate") && contains(estimate, "out of reach")) << estimate;
}

TEST(Commands, ARecordOfHalvesListsItsSlices) {
    const auto record =
        nlohmann::json::parse(shell("ktour count 5x5 --slice-on b3 --shard 1/1").out);
    const auto& halves = record.at("halves").at(0);
    EXPECT_EQ(halves.at("sliced_on").dump(), "[[2,1],[2,3]]");
    int sum = 0;
    for (const auto& slice : halves.at("slices")) {
        sum += slice.at("times").get<int>() * std::stoi(slice.at("count").get<std::string>());
    }
    EXPECT_EQ(sum, 1728);
    expect_log("ktour count 5x5 --slice-on a1", {"cannot slice on a1", " c3"});
}

TEST(Commands, AnEstimateForecastsWideBoardsAndOtherMachines) {
    if (slow_build) GTEST_SKIP() << "it times sweeps";
    EXPECT_TRUE(contains(shell("ktour estimate 9x9").out, "halves: about "));
    const auto huge =
        nlohmann::json::parse(shell("ktour estimate 10x10 --closed --memory 1T --json").out);
    EXPECT_EQ(huge.at("method"), "halves");
    EXPECT_EQ(huge.at("halves").at("in_reach"), true);
    const auto large =
        nlohmann::json::parse(shell("ktour estimate 7x8 -t 64 --memory 1T --shards 4 --json").out);
    EXPECT_EQ(large.at("threads"), 64);
    EXPECT_LT(large.at("halves").at("slowest_shard_seconds"), large.at("halves").at("seconds"));
}

TEST(Commands, TheProgressLineNamesThePhaseAndWhatIsInUse) {
    expect_log("ktour count 7x7 --method halves --memory 11M --progress 0.001",
               {"% | base, square ", "% | slices, ", " MiB, ", " on disk | ", " elapsed | ETA "});
    expect_log("ktour count 4x60 --method sweep", {"100.0% | sweep, square 240 of 240 | "});
    EXPECT_FALSE(contains(shell("ktour count 8x8 --time-limit 0.1").err, "ETA unknown"));
}

TEST(Commands, AnEstimateGivesNoTimeForAHopelessSearch) {
    expect_output("ktour estimate 4x60 | grep -c '^search: out of reach'", "1\n");
}

TEST(Commands, APreciseEstimateIsTheCountAloneWithItsError) {
    const Ended done = shell("ktour estimate 6x6 --closed --precision 1% --seed 3");
    EXPECT_TRUE(done.out.starts_with("count:  about ") && contains(done.out, "% (an estimate") &&
                contains(done.err, "with --seed 3"))
        << done.out << done.err;
    EXPECT_EQ(std::ranges::count(done.out, '\n'), 1);
    const Ended late = shell("ktour estimate 6x6 --precision 0.001% --time-limit 2 --json");
    EXPECT_EQ(late.status, 3);
    EXPECT_LT(nlohmann::json::parse(late.out).at("estimate").at("relative_error"), 0.1);
    expect_output("ktour estimate 5x5 --closed --precision 1% | cut -c1-17", "count:  exactly 0\n");
    for (const std::string flags : {"0.5", "0%", "90%", "1% --thorough", "1% --by-move"})
        EXPECT_EQ(shell("ktour estimate 6x6 --precision " + flags).status, 2) << flags;
    expect_output(
        "ktour sample 12x12 --closed --approximate | ktour verify - | grep -c 'closed tour of "
        "12x12'",
        "1\n");
}

TEST(Commands, ARefusalSaysWhatCanBeHadInstead) {
    expect_log("ktour count 12x12",
               {"would need roughly", "`estimate --precision 1%`", "`list --limit 1`"});
    expect_log("ktour sample 12x12", {"--approximate"});
}

TEST(Commands, ARecurrenceThatIsOutOfReachIsRefusedBeforeItsShortBoards) {
    expect_log("ktour recurrence 12", {"error: 12x50: the sweep's frontier"});
}

TEST(Commands, TheHelpFitsOneScreen) {
    expect_output("ktour --help | awk 'length > 79 || NR > 23'", "");
    expect_output("ktour --help | grep -c 'recurrence  *ROWS'", "1\n");
    expect_output("ktour recurrence --help | grep -c 'cylinder  *nxCOLS'", "1\n");
}

TEST(Commands, EveryFlagInTheHelpIsInTheManualsAndTheDocs) {
    expect_output(R"sh(manuals=$(dirname "$(command -v ktour)")/cli
        for command in count list table estimate verify merge selftest; do
            for flag in $(ktour $command --help | grep -oE '^  (-., |    )--[a-z-]+' | cut -c7-); do
                for file in "$manuals"/{ktour.1,ktour.bash,_ktour} "$data"/../../docs/usage.md; do
                    tr -d '\\' <"$file" | grep -e "$flag" >/dev/null || echo "no $flag in $file"
                done
            done
        done
        source "$manuals/ktour.bash"
        COMP_WORDS=(ktour list --format b) COMP_CWORD=3; _ktour; echo "${COMPREPLY[@]}")sh",
                  "boxed\n");
}

}  // namespace
}  // namespace ktour::test
