// The commands for tables, recurrences, samples and other graphs, as a user types them.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <numeric>

#include <sstream>

#include "support/problems.hpp"
#include "support/process.hpp"

namespace ktour::test {
namespace {

/// Returns how many rows its table of expected results has.
int check_samples_in(const std::string& folder) {
    std::istringstream table(read_file(KTOUR_DATA "/samples/" + folder + "/expected.tsv"));
    std::string file, command, result, may_be_refused;
    std::getline(table, result);
    int rows = 0;
    while (std::getline(table, file, '\t') && std::getline(table, command, '\t') &&
           std::getline(table, result, '\t') && std::getline(table, may_be_refused)) {
        command.replace(command.find("FILE"), 4, file);
        Ended ended = shell(fmt::format("cd $data/samples/{}; ktour {}", folder, command));
        ++rows;
        if (may_be_refused == "yes" && ended.status == 2) continue;
        const auto lines = std::ranges::count(ended.out, '\n');
        std::ranges::replace(ended.out, '\n', ' ');
        const bool right = result == "not a tour" ? ended.status == 1
                           : contains(result, " tour")
                               ? ended.status == 0 && lines == std::stoi(result)
                               : ended.out == result + " ";
        EXPECT_TRUE(right) << command << '\n' << ended.out << ended.err;
    }
    return rows;
}

TEST(Families, TheSampleFilesAreReadRightlyOrRefused) {
    EXPECT_EQ(check_samples_in("reported"), 38);
    EXPECT_EQ(check_samples_in("ordinary"), 34);
}

TEST(Families, FlagsSettleWhatAFileLeavesInDoubt) {
    const std::string sizes_or_edge = R"(printf '4 3\n1 2\n2 3\n1 4\n' | ktour count --graph - )";
    for (const auto& [command, out] : std::vector<std::pair<std::string, std::string>>{
             {"ktour count --board ends-as-2-and-3.txt --piece wazir --hole 1 --start-symbol 2 "
              "--end-symbol 3",
              "21\n"},
             {"ktour count --board ends-as-1-and-2.txt --piece wazir --start-symbol 1 --end-symbol "
              "2",
              "4\n"},
             {"ktour verify holes-as-x.txt --piece wazir --hole X",
              "open tour of 4x5 with 2 holes\n"},
             {"ktour count --graph three-neighbours.txt --graph-format adjacency", "120\n"},
             {"ktour count --graph three-graphs.g6 --closed --json | wc -l", "3\n"},
             {sizes_or_edge + "--header yes", "2\n"},
             {sizes_or_edge + "--header no", "8\n"}}) {
        const Ended ended = shell("cd $data/samples/ordinary; " + command);
        EXPECT_EQ(ended.out, out) << command << '\n' << ended.err;
    }
}

TEST(Families, TheFixedEdgesOfAGraphAreRequired) {
    const Folder folder;
    write_file(folder / "k4.hcp",
               "TYPE : HCP\nDIMENSION : 4\nEDGE_DATA_SECTION\n1 2\n1 3\n1 4\n2 3\n2 4\n3 4\n-1\n"
               "FIXED_EDGES_SECTION\n1 3\n-1\nEOF\n");
    EXPECT_EQ(shell("ktour count --graph k4.hcp --closed", folder).out, "2\n");
    EXPECT_EQ(shell("echo 1 2 4 3 | ktour verify - --graph k4.hcp", folder).status, 0);
    EXPECT_TRUE(contains(shell("echo 1 2 3 4 | ktour verify - --graph k4.hcp", folder).out,
                         "lacks the required move from 1 to 3"));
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
             {"count 5x6 --header yes", "--header needs --graph"},
             {"count 5x6 --start-symbol 2", "--start-symbol needs --board"},
             {"list --graph $data/samples/ordinary/three-graphs.g6", "several graphs"},
             {"count --graph $data/samples/ordinary/three-graphs.g6 --checkpoint c",
              "--checkpoint is for one"},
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

TEST(Families, ALongCycleIsSweptWhateverTheOrderOfItsVertices) {
    constexpr int vertices = 1100;
    std::vector<int> names(vertices);
    std::iota(names.begin(), names.end(), 1);
    Random random(4);
    random.shuffle(names);
    std::vector<std::string> edges;
    edges.reserve(vertices);
    for (int at = 0; at < vertices; ++at)
        edges.push_back(std::to_string(names[at]) + " " +
                        std::to_string(names[(at + 1) % vertices]) + "\n");
    random.shuffle(edges);
    const std::string text = std::accumulate(edges.begin(), edges.end(), std::string());
    EXPECT_EQ(shell("printf '" + text + "' | ktour count --closed --graph -").out, "1\n");
}

}  // namespace
}  // namespace ktour::test
