// The commands for tables, recurrences, samples and other graphs, as a user types them.
#include <gtest/gtest.h>

#include <sstream>

#include "support/problems.hpp"
#include "support/process.hpp"

namespace ktour::test {
namespace {

TEST(Families, TheReportedFilesAreReadRightlyOrRefused) {
    std::istringstream table(read_file(KTOUR_DATA "/samples/reported/expected.tsv"));
    std::string file, command, result, may_be_refused;
    std::getline(table, result);
    int rows = 0;
    while (std::getline(table, file, '\t') && std::getline(table, command, '\t') &&
           std::getline(table, result, '\t') && std::getline(table, may_be_refused)) {
        const Ended ended = shell("cd $data/samples/reported; ktour " +
                                  command.replace(command.find("FILE"), 4, file));
        ++rows;
        if (may_be_refused == "yes" && ended.status == 2) continue;
        const bool right =
            result == "not a tour" ? ended.status == 1
            : contains(result, " tour")
                ? ended.status == 0 && std::ranges::count(ended.out, '\n') == std::stoi(result)
                : ended.out == result + "\n";
        EXPECT_TRUE(right) << command << '\n' << ended.out << ended.err;
    }
    EXPECT_EQ(rows, 38);
}

TEST(Families, CommandsPrintWhatIsExpected) {
    for (const auto& [command, out] : std::vector<std::pair<std::string, std::string>>{
             {"table 10..10 3 --closed --format bfile", "10 16\n"},
             {"table 3 10..14:2 --closed --format csv",
              "rows,cols,count\n3,10,16\n3,12,176\n3,14,1536\n"},
             {"table 4..5 square", "4x4       0\n5x5       1728\n"},
             {"table 1..6 1..6 --undirected --format bfile | wc -l", "21\n"},
             {"table 4 1..10000 --closed --format bfile | tail -n 1", "10000 0\n"},
             {"recurrence 4 --piece wazir --closed", "order 4\nstep 1\nfrom 5\n2\n2\n-2\n1\n"},
             {"count 3 4", "16\n"},
             {"count 3 x 4 --from '(0, 0)'", "2\n"},
             {"count 6x6 --closed --symmetry half-turn", "78\n"},
             {"count 6x6 --opening a1,b3,c5 --method sweep", "16716\n"},
             {"count 3x4 --by-move --format csv | head -n 2", "from,to,count\na3,c2,16\n"},
             {"list 5x5 --limit 2 --json | ktour verify -", "open tour of 5x5\nopen tour of 5x5\n"},
             {"list 5x5 --limit 1 --format jsonl | sed 's/[{,]/&\\n  /g' | ktour verify -",
              "open tour of 5x5\n"},
             {"list 2x2x3 --piece wazir --closed --limit 1 | ktour verify - --board 2x2x3 --piece "
              "wazir",
              "closed tour of a 2x2x3 box\n"},
             {"sample 4x4 --surface torus --closed | ktour verify - --surface torus",
              "closed tour of a 4x4 torus\n"},
             {"list 60x61 --closed --limit 1 | ktour verify -", "closed tour of 60x61\n"},
             {"list --graph $data/samples/reported/edges.txt --format jsonl | ktour verify - "
              "--json --graph $data/samples/reported/edges.txt",
              "{\"format\":1,\"tours\":16,\"failures\":0,\"first_failure\":null}\n"},
             {"count 3x4 --checkpoint=-x && ls ./-x", "16\n./-x\n"}}) {
        const Ended ended = shell("ktour " + command);
        EXPECT_EQ(ended.out, out) << command << '\n' << ended.err;
    }
}

// Knuth, The Art of Computer Programming, pre-fascicle 8a, answer 152.
TEST(Families, EightRequiredMovesGiveThePublishedCounts) {
    const std::string count = "ktour count 8x8 --closed --require ";
    EXPECT_EQ(shell(count + "f7-d6,g3-f5,c2-e3,b6-c4,g6-f4,f2-d3,b3-c5,c7-e6").out, "2112\n");
    if (slow_build) return;
    EXPECT_EQ(shell(count + "f7-d8,g3-h5,c2-e1,b6-a4,g6-h4,f2-d1,b3-a5,c7-e8").out, "5609440068\n");
}

TEST(Families, FarApartCluesOnALargeBoardGetATour) {
    if (slow_build) GTEST_SKIP() << "it takes a second at full speed";
    const std::string board = " --board $data/samples/boards/few-clues-16x16.txt";
    EXPECT_EQ(shell("ktour list --limit 1" + board + " | ktour verify -" + board).out,
              "open tour of 16x16\n");
}

TEST(Families, MistakesAreNamed) {
    for (const auto& [command, cause] : std::vector<std::pair<std::string, std::string>>{
             {"count 3x10 --open", "--strictly-open"},
             {"count board.txt", "--board"},
             {"count 5x6 --symmetry diagonal", "no diagonal symmetry"},
             {"count 5x6 --require a1-a2", "a1-a2 is no knight's move"},
             {"count 5x6 --opening a1,a2", "a1-a2 is no move"},
             {"list 2x3x4 --format svg", "moves and jsonl"},
             {"table 30 30..31", "cannot count"},
             {"list 5x5 --limit 1 --format jsonl | tr -d , | ktour verify -", "malformed"},
             {"count " + std::string(100'000, 'x'), "..."}}) {
        const Ended ended = shell("ktour " + command);
        EXPECT_EQ(ended.status, 2) << cause;
        EXPECT_TRUE(contains(ended.err, cause) && ended.err.size() < 2000)
            << ended.err.substr(0, 2000);
    }
    EXPECT_TRUE(contains(shell("ktour count 6x6 --from a1 --to a1").err, "--closed"));
}

}  // namespace
}  // namespace ktour::test
