#include "option_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace ktour::cli {

std::string OptionInfo::synopsis() const {
    return fmt::format("{}--{}{}{}", letter.empty() ? "" : fmt::format("-{}, ", letter), name,
                       value.empty() ? "" : " ", value);
}

// clang-format off
const std::vector<CommandInfo>& all_commands() {
    static const std::vector<CommandInfo> commands{
        {Command::count, "count", "BOARD", "count the tours", {
            {"count 6x6", "every numbering, from every start"},
            {"count 8x8 --closed", "the cycles of the chessboard"},
            {"count 6x7 -t 2 -d 8", "a search on two threads, split at depth 8"},
            {"count 5x5 --by-start", "the count from each square"}}},
        {Command::list, "list", "BOARD", "print the tours themselves", {
            {"list 4x3 --from 0,0 --format boxed", "both tours from a corner"},
            {"list 8x8 --closed --limit 1 --format svg", "a picture of one closed tour"}}},
        {Command::sample, "sample", "BOARD", "draw tours uniformly at random", {
            {"sample 6x6 --closed --limit 3 --seed 1", "three cycles, each as likely as any other"},
            {"sample 20x20 --approximate", "a nearly uniform tour of a board that cannot be counted"}}},
        {Command::table, "table", "ROWS COLS", "count over ranges of sizes", {
            {"table 3..6 3..10", "a grid of counts"},
            {"table 3 10..40 --closed --format bfile", "an OEIS b-file"},
            {"table 5 10..100:10", "every tenth length, from one sweep"},
            {"table 3..7 square", "the boards n x n"}}},
        {Command::recurrence, "recurrence", "ROWS", "find the shortest linear recurrence of ROWS x n", {
            {"recurrence 3 --closed --step 2", "for the closed tours of 3 x n, n even"},
            {"recurrence nx4 --piece wazir --surface cylinder", "nxCOLS lets the rows grow"}}},
        {Command::estimate, "estimate", "BOARD", "about what a count would cost, and would give", {
            {"estimate 9x10 --closed", "time, memory and a sampled count"},
            {"estimate 20x20 --closed --precision 0.5%", "the count alone, to that standard error"}}},
        {Command::verify, "verify", "FILE...", "check tours (- is standard input)", {
            {"verify tour.txt", "say whether it is an open or a closed tour"}}},
        {Command::merge, "merge", "FILE...", "add up the shards of one count", {
            {"merge part-*.json", "the total, or the shards that are missing"}}},
        {Command::selftest, "selftest", "", "recompute published counts by every method", {
            {"selftest", "check this build on this machine"}}},
    };
    return commands;
}

const std::vector<OptionInfo>& all_options() {
    using enum Command;
    using enum Completion;
    constexpr std::string_view where = "Piece and board";
    constexpr std::string_view what = "What is counted";
    constexpr std::string_view how = "How";
    constexpr std::string_view long_runs = "Long runs";
    constexpr std::string_view output = "Output";
    static const std::vector<OptionInfo> options = [&] {
        const std::vector counting{count, list, sample, table, recurrence, estimate};
        const std::vector one_board{count, list, sample, estimate};
        const std::vector with_a_piece{count, list, sample, table, recurrence, estimate, verify};
        const std::vector with_a_file{count, list, sample, estimate, verify};
        const std::vector every{count, list, sample, table, recurrence, estimate, verify, merge, selftest};
        return std::vector<OptionInfo>{
            {where, "piece", "", "NAME", "wazir, camel, king, queen, ..., a leap A,B, or a sum such as knight+wazir",
             with_a_piece, choices,
             {"knight", "wazir", "ferz", "dabbaba", "alfil", "threeleaper", "camel", "zebra", "tripper",
              "giraffe", "stag", "antelope", "flamingo", "king", "rook", "bishop", "queen", "nightrider"}},
            {where, "surface", "", "NAME", "plane (default), cylinder, torus or moebius", with_a_piece, choices,
             {"plane", "cylinder", "torus", "moebius"}},
            {where, "board", "", "FILE", "a drawn board: . a square, # a hole, a number a clue", one_board, file},
            {where, "board", "", "FILE", "the board of every tour: a drawn one, or a size such as 5x6", {verify}, file},
            {where, "hole", "", "CHAR", "the hole's symbol, where the file leaves it in doubt", with_a_file},
            {where, "start-symbol", "", "CHAR", "the symbol of the first step, in a board with its own legend", with_a_file},
            {where, "end-symbol", "", "CHAR", "the symbol of the last step", with_a_file},
            {where, "graph", "", "FILE", "an undirected graph in place of a board", with_a_file, file},
            {where, "graph-format", "", "NAME", "edges, adjacency, matrix, dimacs, tsplib or graph6, where the file leaves it in doubt",
             with_a_file, choices, {"edges", "adjacency", "matrix", "dimacs", "tsplib", "graph6"}},
            {where, "header", "", "yes|no", "whether the graph's first row is a header or sizes, and so no edge",
             with_a_file, choices, {"yes", "no"}},

            {what, "closed", "", "", "cycles, with no start and no direction", counting},
            {what, "closed", "", "", "refuse a tour that does not close", {verify}},
            {what, "strictly-open", "", "", "open tours whose ends are not a move apart", counting},
            {what, "from", "", "SQ", "numberings that start on this square", counting},
            {what, "to", "", "SQ", "numberings that end on this square", counting},
            {what, "opening", "", "SQS", "numberings that begin with these squares: a1,b3,c5", one_board},
            {what, "require", "", "MOVES", "tours that use all these moves: a1-b3,c5-d3", one_board},
            {what, "forbid", "", "MOVES", "tours that use none of these moves", one_board},
            {what, "symmetry", "", "NAME", "tours unchanged by a half-turn, quarter-turn, left-right, "
             "top-bottom, diagonal or antidiagonal", counting, choices,
             {"half-turn", "quarter-turn", "left-right", "top-bottom", "diagonal", "antidiagonal"}},
            {what, "directed", "", "", "a tour and its reverse count twice", counting},
            {what, "undirected", "", "", "a tour and its reverse count once", counting},
            {what, "distinct", "", "", "undirected tours up to the board's symmetries", counting},
            {what, "by-start", "", "", "the count from every square", {count, estimate}},
            {what, "by-move", "", "", "how many of the tours use each move", {count, estimate}},
            {what, "step", "", "K", "only the lengths that are multiples of K", {recurrence}},

            {how, "method", "", "NAME", "auto (default), search, sweep, halves or naive",
             {count, table}, choices, {"auto", "search", "sweep", "naive", "halves"}},
            {how, "method", "", "NAME", "auto (default), search or naive", {list}, choices, {"auto", "search", "naive"}},
            {how, "threads", "t", "N", "from 1 to 1024 (default: the CPUs available)",
             {count, list, sample, table, recurrence, estimate, selftest}},
            {how, "split-depth", "d", "N", "cut the search into tasks after N choices; selects the search",
             {count, list, table}},
            {how, "memory", "", "SIZE", "the memory budget, such as 512M or 8G", counting},
            {how, "scratch", "", "DIR", "where the sweep may spill (default: $TMPDIR or /var/tmp)",
             counting, folder},
            {how, "seed", "", "S", "the same seed draws the same tours (default: a new one, which the log names)", {sample}},
            {how, "approximate", "", "", "nearly uniform tours, of a board of any size", {sample}},
            {how, "precision", "", "P%", "only the count, sampled until its standard error is this small", {estimate}},
            {how, "seed", "", "S", "the same seed gives the same precise estimate (default: a new one)", {estimate}},
            {how, "thorough", "", "", "forecast from larger samples, which takes longer", {estimate}},

            {long_runs, "dry-run", "", "", "check the arguments, print the problem as JSON, and count nothing", {count}},
            {long_runs, "time-limit", "", "TIME", "stop after 90s, 20m, 8h, ... with exit code 3",
             counting},
            {long_runs, "checkpoint", "", "FILE", "save as it goes; resume if FILE exists", {count, table},
             file},
            {long_runs, "checkpoint-every", "", "TIME", "time between saves (default: 60s)", {count, table}},
            {long_runs, "shard", "", "I/N", "do part I of N and print its record, for merge", {count}},
            {long_runs, "numbering", "", "N", "divide shards as an earlier release did; merge says when",
             {count}},
            {long_runs, "shards", "", "N", "also forecast the slowest of N shards", {estimate}},
            {long_runs, "base-dir", "", "DIR", "halves: where shards share the layer that slices start from",
             {count}, folder},
            {long_runs, "slice-on", "", "SQS", "halves: slice on these squares of the cut, or none",
             {count, estimate}},
            {long_runs, "slice", "", "PATTERN", "halves: count only this slice, such as 0112", {count}},
            {long_runs, "recheck", "", "N", "halves: count N random slices again through their mirror images",
             {count}},

            {output, "json", "", "", "the result as one JSON object", every},
            {output, "format", "", "F", "with --by-start or --by-move: grid (default), csv or svg", {count, merge},
             choices, {"grid", "csv", "svg"}},
            {output, "format", "", "F", "grid (default), boxed, moves, csv, jsonl or svg", {list, sample},
             choices, {"grid", "boxed", "moves", "csv", "jsonl", "svg"}},
            {output, "format", "", "F", "text (default), csv, markdown or bfile", {table}, choices,
             {"text", "csv", "markdown", "bfile"}},
            {output, "format", "", "F", "text (default), or svg to draw what was read", {verify},
             choices, {"text", "svg"}},
            {output, "limit", "", "N", "stop after N tours", {list, verify}},
            {output, "limit", "", "N", "draw N tours (default: 1)", {sample}},
            {output, "progress", "", "TIME", "time between progress lines", counting},
            {output, "quiet", "q", "", "log errors only", every},
            {output, "verbose", "v", "", "log more detail", every},
            {output, "log-file", "", "FILE", "append a copy of the log to FILE", every, file},
            {output, "help", "h", "", "show the help", every},
        };
    }();
    return options;
}
// clang-format on

std::vector<const OptionInfo*> options_of(Command command) {
    std::vector<const OptionInfo*> options;
    for (const OptionInfo& option : all_options()) {
        if (std::ranges::count(option.commands, command) > 0) options.push_back(&option);
    }
    return options;
}

std::span<const std::pair<std::string_view, std::string_view>> notes() {
    static constexpr std::array<std::pair<std::string_view, std::string_view>, 3> paragraphs{{
        {"Boards and squares",
         "BOARD is ROWSxCOLS, such as 6x7; 8 is 8x8, and 3x4x5 is a box of 3 layers. A square\n"
         "is b3 (file a on the left, rank 1 at the bottom) or ROW,COL (from 0, top left); in a\n"
         "box, LAYER,ROW,COL. A numbering is a tour with a start and a direction."},
        {"Tasks and tries",
         "A search makes a choice wherever no move is forced, and each choice that it looks at\n"
         "is a try. --split-depth N makes a task of every way to take the first N choices. Idle\n"
         "threads take over parts of running tasks, so the default depth suits nearly any run."},
        {"Exit codes",
         "0 done; 1 a check said no; 2 bad input, or the run cannot go on; 3 stopped by\n"
         "--time-limit. SIGINT, SIGTERM, SIGHUP, SIGXCPU, SIGUSR1 and SIGUSR2 save, log how\n"
         "far it got, and end by that signal."},
    }};
    return paragraphs;
}

}  // namespace ktour::cli
