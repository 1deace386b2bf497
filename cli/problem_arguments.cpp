#include "problem_arguments.hpp"

#include <fmt/core.h>

#include "input.hpp"
#include "ktour/boards.hpp"
#include "ktour/text.hpp"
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

Problem problem_of(const Arguments& arguments, Board board) {
    arguments.refuse_both("by-start", "from");
    Problem problem{std::move(board), piece_of(arguments)};
    problem.closure = arguments.has("closed") ? Closure::closed : Closure::open;
    problem.convention = convention_of(arguments, problem.board);
    const auto square = [&](std::string_view text) { return parse_square(text, problem.board); };
    problem.from = arguments.get("from", square);
    problem.to = arguments.get("to", square);
    if (arguments.has("by-start")) problem.breakdown = Breakdown::by_start;
    return problem;
}

Options options_from(const Arguments& arguments) {
    Options options;
    options.method = static_cast<Method>(arguments.choice("method"));
    options.threads = arguments.get("threads", int_parser(1, Options::max_threads));
    options.split_depth = arguments.get("split-depth", int_parser(0, Options::max_split_depth));
    if (options.split_depth &&
        (options.method == Method::sweep || options.method == Method::halves)) {
        throw Error(fmt::format(
            "--split-depth and --method {} contradict each other: only a search is split",
            name(options.method)));
    }
    options.memory = arguments.get("memory", parse_size);
    options.scratch = arguments.text("scratch").value_or("");
    options.checkpoint = arguments.text("checkpoint").value_or("");
    options.checkpoint_every = arguments.get("checkpoint-every", parse_time);
    if (options.checkpoint_every && options.checkpoint.empty()) {
        throw Error("--checkpoint-every needs --checkpoint");
    }
    options.time_limit = arguments.get("time-limit", parse_time);
    options.shard = arguments.get("shard", parse_shard).value_or(Shard{});
    if (const auto shards = arguments.get("shards", int_parser(1, Shard::max_count)))
        options.shard.count = *shards;
    options.base_folder = arguments.text("base-dir").value_or("");
    options.rechecks = arguments.get("recheck", int_parser(1, Shard::max_count)).value_or(0);
    const auto latest = static_cast<int>(Numbering::latest);
    if (const auto number = arguments.get("numbering", int_parser(1, latest))) {
        options.numbering = static_cast<Numbering>(*number);
    }
    return options;
}

Problem problem_of(const Arguments& arguments) {
    return problem_of(arguments, board_of(arguments));
}

Options watched_options(const Arguments& arguments, const Board& board, Observer& observer) {
    Options options = options_from(arguments);
    options.slice_on = arguments.get("slice-on", [&](std::string_view text) {
        return text == "none" ? std::vector<Square>() : parse_squares(text, board);
    });
    options.stop = stop_on_signal();
    options.observer = &observer;
    return options;
}

}  // namespace ktour::cli
