#include "problem_arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <random>

#include "ktour/text.hpp"
#include "process.hpp"
#include "signals.hpp"
#include "values.hpp"

namespace ktour::cli {
namespace {

/// "3x4", or as separate words "3 4" and "3 x 4".
std::string size_in(const Arguments& arguments) {
    std::string size;
    std::size_t used = 0;
    for (const std::string& word : arguments.operands()) {
        const bool is_times = word == "x" || word == "X" || word == "×" || word == "*";
        const bool is_side = word.find_first_not_of("0123456789") == std::string::npos;
        if (used > 0 && !is_times && !is_side) break;
        ++used;
        if (!is_times) size += (size.empty() ? "" : "x") + word;
    }
    // A number after a whole size is more likely a value whose flag was forgotten.
    const bool whole =
        arguments.operands().front().find_first_not_of("0123456789") != std::string::npos;
    arguments.allow_operands(whole ? 1 : used);
    return size;
}

void refuse_two_boards(const Arguments& arguments) {
    const std::vector<std::string>& operands = arguments.operands();
    for (const char* const option : {"board", "graph"}) {
        if (!arguments.has(option) || operands.empty()) continue;
        throw Error(fmt::format("--{} stands in for the size: give one, not both it and {}", option,
                                excerpt(operands.front())));
    }
}

Board board_of_operands(const Arguments& arguments) {
    const std::vector<std::string>& operands = arguments.operands();
    if (operands.empty()) throw Error("which board? Give a size such as 6x7, or --board FILE");
    const std::string& first = operands.front();
    if (std::error_code ignored;
        !starts_with_digit(first) &&
        (first.find('.') != std::string::npos || std::filesystem::exists(first, ignored)))
        throw Error(fmt::format("{} is not a size such as 6x7: give a file with --board or --graph",
                                excerpt(first)));
    return parse_board(size_in(arguments), surface_of(arguments));
}

void add_opening(Board& board, const std::vector<Square>& squares, const Compound& piece) {
    for (std::size_t step = 0; step < squares.size(); ++step) {
        if (step > 0 && !is_move(board, piece, {squares[step - 1], squares[step]}))
            throw Error(fmt::format("--opening: {} is no move",
                                    move_name({squares[step - 1], squares[step]}, board)));
        board.add_clue(squares[step], static_cast<int>(step) + 1);
    }
}

Convention convention_of(const Arguments& arguments, const Board& board) {
    for (const char* const undirected : {"undirected", "distinct"}) {
        arguments.refuse_both("directed", undirected);
        for (const char* const numbered : {"from", "to", "opening", "by-start"}) {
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

Problem problem_on(const Arguments& arguments, Board board) {
    arguments.refuse_both("by-start", "from");
    arguments.refuse_both("by-start", "by-move");
    arguments.refuse_both("closed", "strictly-open");
    Problem problem{std::move(board)};
    problem.piece = piece_of(arguments);
    problem.closure = arguments.has("closed")          ? Closure::closed
                      : arguments.has("strictly-open") ? Closure::strictly_open
                                                       : Closure::open;
    problem.convention = convention_of(arguments, problem.board);
    const auto square = [&](std::string_view text) { return parse_square(text, problem.board); };
    const auto squares = [&](std::string_view text) { return parse_squares(text, problem.board); };
    const auto moves = [&](std::string_view text) { return parse_moves(text, problem.board); };
    problem.from = arguments.get("from", square);
    problem.to = arguments.get("to", square);
    problem.required = arguments.get("require", moves).value_or(std::vector<Move>());
    problem.forbidden = arguments.get("forbid", moves).value_or(std::vector<Move>());
    if (const auto opening = arguments.get("opening", squares))
        add_opening(problem.board, *opening, problem.piece.moves());
    if (arguments.has("symmetry"))
        problem.symmetry = static_cast<NamedSymmetry>(arguments.choice("symmetry"));
    if (arguments.has("by-start")) problem.breakdown = Breakdown::by_start;
    if (arguments.has("by-move")) problem.breakdown = Breakdown::by_move;
    return problem;
}

Problem problem_on(const Arguments& arguments, GivenBoard given) try {
    Problem problem = problem_on(arguments, std::move(given.board));
    problem.required.insert(problem.required.end(), given.fixed_edges.begin(),
                            given.fixed_edges.end());
    return problem;
} catch (const Error& error) {
    if (given.place) throw Error(*given.place + ": " + error.what());
    throw;
}

}  // namespace

Family family_of(const Arguments& arguments, BoardSize smallest) {
    const auto origin_of = [&](const char* end) {
        const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0; };
        return std::ranges::any_of(arguments.text(end).value_or(""), is_letter) ? RowOrigin::bottom
                                                                                : RowOrigin::top;
    };
    return {problem_on(arguments, Board(smallest.rows, smallest.cols, surface_of(arguments))),
            origin_of("from"), origin_of("to")};
}

Options options_from(const Arguments& arguments) {
    Options options;
    // A command's choices may be only some of the methods.
    (void)arguments.choice("method");
    for (const Method method : {Method::search, Method::sweep, Method::naive, Method::halves}) {
        if (arguments.text("method") == name(method)) options.method = method;
    }
    options.threads = arguments.get("threads", int_parser(1, Options::max_threads));
    options.split_depth = arguments.get("split-depth", int_parser(0, Options::max_split_depth));
    if (options.split_depth &&
        (options.method == Method::sweep || options.method == Method::halves)) {
        throw Error(fmt::format(
            "--split-depth and --method {} contradict each other: only a search is split",
            name(options.method)));
    }
    options.memory = arguments.get("memory", parse_size);
    if (options.memory) allocate_within(*options.memory);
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
    options.slice = arguments.text("slice");
    options.rechecks = arguments.get("recheck", int_parser(1, Shard::max_count)).value_or(0);
    const auto latest = static_cast<int>(Numbering::latest);
    if (const auto number = arguments.get("numbering", int_parser(1, latest))) {
        options.numbering = static_cast<Numbering>(*number);
    }
    return options;
}

Problem problem_of(const Arguments& arguments, Log& log) {
    refuse_two_boards(arguments);
    std::optional<GivenBoard> given = given_board(arguments, log);
    return given ? problem_on(arguments, std::move(*given))
                 : problem_on(arguments, board_of_operands(arguments));
}

void for_each_problem(
    const Arguments& arguments, Log& log,
    const std::function<bool(const Problem&, const std::optional<std::string>&)>& each) {
    refuse_two_boards(arguments);
    const auto take = [&](GivenBoard given) {
        const std::optional<std::string> place = given.place;
        return each(problem_on(arguments, std::move(given)), place);
    };
    if (!for_each_given_board(arguments, log, take)) take({board_of_operands(arguments)});
}

std::uint64_t seed_of(const Arguments& arguments) {
    const auto given = arguments.get(
        "seed", [](std::string_view text) { return parse_number(text, 0, UINT64_MAX); });
    return given ? *given : std::random_device()();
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
