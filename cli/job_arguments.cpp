#include "job_arguments.hpp"

#include <fmt/core.h>

#include "formats/board_reader.hpp"
#include "formats/notation.hpp"
#include "formats/text.hpp"
#include "input.hpp"
#include "run/arena.hpp"
#include "search/task_plan.hpp"
#include "signals.hpp"
#include "values.hpp"

namespace ktour::cli {
namespace {

Board board_of(const Arguments& arguments) {
    arguments.allow_operands(1);
    if (arguments.has("board") && !arguments.operands().empty()) {
        throw Error(fmt::format("--board stands in for the size: give one, not both it and {}",
                                excerpt(arguments.operands().front())));
    }
    if (std::optional<Board> board = drawn_board(arguments)) return std::move(*board);
    if (arguments.operands().empty())
        throw Error("which board? Give a size such as 6x7, or --board FILE");
    const BoardSize size = parse_board_size(arguments.operands().front());
    return {size.rows, size.cols};
}

Convention convention_of(const Arguments& arguments, const Board& board) {
    for (const char* const undirected : {"undirected", "distinct"}) {
        arguments.refuse_both("directed", undirected);
        for (const char* const numbered : {"from", "to", "by-start"}) {
            arguments.refuse_both(undirected, numbered,
                                  "a start or an end gives a tour a direction");
        }
        if (arguments.has(undirected) && board.has_clues()) {
            throw Error(fmt::format(
                "--{} contradicts the board's clues, which give a tour a direction", undirected));
        }
    }
    if (arguments.has("distinct")) return Convention::distinct;
    if (arguments.has("undirected")) return Convention::undirected;
    return arguments.has("directed") ? Convention::directed : Convention::standard;
}

auto int_parser(int least, int most) {
    return [=](std::string_view text) { return static_cast<int>(parse_number(text, least, most)); };
}

}  // namespace

std::optional<Board> drawn_board(const Arguments& arguments) {
    const std::optional<std::string> path = arguments.text("board");
    if (!path) {
        if (arguments.has("hole")) throw Error("--hole needs --board");
        return {};
    }
    Input input(*path);
    return read_board(input.stream(), input.name(), arguments.text("hole"));
}

Piece piece_of(const Arguments& arguments) {
    return arguments.get("piece", parse_piece).value_or(Piece{});
}

Subject subject_of(const Arguments& arguments, Board board) {
    arguments.refuse_both("by-start", "from");
    Problem problem{std::move(board), piece_of(arguments)};
    problem.closure = arguments.has("closed") ? Closure::closed : Closure::open;
    problem.convention = convention_of(arguments, problem.board);
    const auto square = [&](std::string_view text) { return parse_square(text, problem.board); };
    problem.from = arguments.get("from", square);
    problem.to = arguments.get("to", square);
    return {std::move(problem), arguments.has("by-start")};
}

Options options_from(const Arguments& arguments) {
    Options options;
    options.method = static_cast<Method>(arguments.choice("method"));
    options.threads = arguments.get("threads", int_parser(1, Arena::max_threads));
    options.split_depth = arguments.get("split-depth", int_parser(0, max_split_depth));
    if (options.split_depth && options.method == Method::sweep) {
        throw Error(
            "--split-depth and --method sweep contradict each other: only a search is split");
    }
    options.memory = arguments.get("memory", parse_size);
    options.scratch = arguments.text("scratch").value_or("");
    options.checkpoint = arguments.text("checkpoint").value_or("");
    options.checkpoint_every = arguments.get("checkpoint-every", parse_time);
    if (options.checkpoint_every && options.checkpoint.empty()) {
        throw Error("--checkpoint-every needs --checkpoint");
    }
    options.time_limit = arguments.get("time-limit", parse_time);
    return options;
}

Job job_of(const Arguments& arguments) {
    Job job{subject_of(arguments, board_of(arguments)), options_from(arguments),
            arguments.get("shard", parse_shard).value_or(Shard{})};
    // Only now: until the board is read, from a terminal perhaps, Ctrl-C should simply end the run.
    job.options.stop = stop_on_signal();
    return job;
}

}  // namespace ktour::cli
