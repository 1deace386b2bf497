#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "support/process.hpp"

namespace ktour::test {
namespace {

TEST(Input, BadInputGetsExitTwoAndOneMessageThatNamesIt) {
    for (const auto& [arguments, named] : std::map<std::string, std::string>{
             {"", "no command"},
             {"cuont 5", "did you mean count"},
             {"6x6", "ktour count 6x6"},
             {"count", "which board"},
             {"count 0x5", "0x5"},
             {"count 5x", "5x"},
             {"count -5", "-5"},
             {"count 5x5x5x", "5x5x5x"},
             {"count 99999999999x3", "99999999999"},
             {"count 5x5 5", "unexpected argument"},
             {"count 5 --from f1", "--from"},
             {"count 5 --to 5,0", "--to"},
             {"count 5 --from", "--from needs"},
             {"count 5 --from --closed", "--from needs"},
             {"count 5 -t 0", "--threads"},
             {"count 5 -t 5000000000", "5000000000"},
             {"count 5 -t -4", "--threads"},
             {"count 5 -t 1 -t 2", "more than once"},
             {"count 5 -d x", "--split-depth"},
             {"count 5 --clsoed", "did you mean --closed"},
             {"count 5 --closed=no", "takes no value"},
             {"count 5 --limit 3", "does not apply"},
             {"count 5 --directed --undirected", "--directed and --undirected"},
             {"count 5 --distinct --from a1", "--distinct and --from"},
             {"count 5 --by-start --from a1", "--by-start"},
             {"count 5 --method sweep -d 3", "--split-depth"},
             {"count 5 --method fast", "fast"},
             {"count 5 --method halves -d 3", "--split-depth"},
             {"count 5 --method search --recheck 1", "halves"},
             {"count 5 --method halves --numbering 1", "numbering 1"},
             {"count 5 --numbering 3", "--numbering"},
             {"count 5 --slice-on z9", "--slice-on"},
             {"count 5 --base-dir nowhere", "nowhere"},
             {"list 5 --method halves", "--method"},
             {"count 5 -q -v", "--quiet"},
             {"count 5 --memory lots", "--memory"},
             {"count 5 --time-limit 1,5", "--time-limit"},
             {"count 5 --progress 0", "--progress"},
             {"count 5 --shard 0/4", "--shard"},
             {"count 5 --shard 5/4", "--shard"},
             {"count 5 --piece dragon", "dragon"},
             {"count 5 --log-file no/log", "no/log"},
             {"count 5 --checkpoint no/file", "no/file"},
             {"count 5 --checkpoint a --log-file a", "--log-file"},
             {"count 5 --scratch nowhere", "nowhere"},
             {"count 5 --checkpoint-every 1", "--checkpoint"},
             {"count --board nothing", "nothing"},
             {"count --board .", "folder"},
             {"count --board /dev/null", "empty"},
             {"count 5 --format svg", "--by-start"},
             {"count $'\\e[2J'", "[2J"},
             {"count 5 --from $(printf %0100000d 9)", "--from"},
             {"list 5 --method sweep", "--method"},
             {"list 5 --format png", "png"},
             {"list 5 --limit 0", "--limit"},
             {"list 40", "1024"},
             {"table 3..5", "ROWS and COLS"},
             {"table 5..3 4", "backwards"},
             {"table 3..5 3..5 --from e5", "--from"},
             {"verify", "needs a file"},
             {"merge /dev/null", "no shard record"},
             {"selftest now", "now"}}) {
        const Ended ended = shell("ktour " + arguments);
        EXPECT_EQ(ended.status, 2) << arguments;
        EXPECT_EQ(ended.out, "") << arguments;
        // A slow build may have begun its log by the time that it has read the board.
        EXPECT_EQ(std::ranges::count(ended.err, '\n'), contains(ended.err, "] Listing ") ? 2 : 1)
            << arguments << "\n"
            << ended.err;
        EXPECT_TRUE(contains(ended.err, named) && !contains(ended.err, "\033")) << arguments << "\n"
                                                                                << ended.err;
    }
}

TEST(Input, ASheetOfEmptyCellsIsReadWithAWarningThatGivesItsSize) {
    const Ended doubtful = shell("printf '#,,,\\n,,,\\n,,,\\n' | ktour count --board -");
    EXPECT_TRUE(contains(doubtful.err, "read as 3x4")) << doubtful.err;
    const Ended plain = shell("printf '#,.,.,.,\\n.,.,.,.,\\n.,.,.,.,\\n' | ktour count --board -");
    EXPECT_FALSE(contains(plain.err, "empty cells")) << plain.err;
    EXPECT_EQ(doubtful.out, plain.out);
}

TEST(Input, ACountOutOfReachSaysWhatItWouldNeed) {
    const Ended ended = shell("ktour count 14x14");
    EXPECT_EQ(ended.status, 2);
    EXPECT_TRUE(contains(ended.err, "would need")) << ended.err;
}

}  // namespace
}  // namespace ktour::test
