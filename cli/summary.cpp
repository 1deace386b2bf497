#include "summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "ktour/boards.hpp"
#include "ktour/system.hpp"
#include "ktour/text.hpp"
#include "progress_line.hpp"
#include "reporter.hpp"

namespace ktour::cli {
namespace {

bool is_by_start(const Problem& problem) { return problem.breakdown == Breakdown::by_start; }

bool has_a_grid(const Board& board) { return !board.is_box() && !board.graph(); }

/// A spreadsheet would take a leading sign for a formula.
std::string csv_field(const std::string& name) {
    const bool formula = name.find_first_of("=+-@") == 0;
    if (!formula && name.find_first_of(",\"\n") == std::string::npos) return name;
    std::string field = formula ? "\"'" : "\"";
    for (const char c : name) field.append(c == '"' ? 2 : 1, c);
    return field + '"';
}

std::string by_move_text(const Problem& problem, const Answer& answer, GridFormat format) {
    const Board& board = problem.board;
    if (format == GridFormat::svg) return move_map_svg(board, answer.by_move, describe(problem));
    std::string text = format == GridFormat::csv ? "from,to,count\n" : "";
    for (const auto& [move, count] : answer.by_move) {
        text += format == GridFormat::csv
                    ? fmt::format("{},{},", csv_field(square_name(move.a, board)),
                                  csv_field(square_name(move.b, board)))
                    : move_name(move, board) + " ";
        text += count.get_str() + "\n";
    }
    return text;
}

std::string start_lines(const Board& board, const Answer& answer, GridFormat format) {
    std::string text = format == GridFormat::csv ? "start,count\n" : "";
    for (int cell = 0; cell < std::ssize(answer.by_start); ++cell) {
        const std::string name = square_name({cell / board.cols(), cell % board.cols()}, board);
        text += (format == GridFormat::csv ? csv_field(name) + "," : name + " ") +
                answer.by_start[cell].get_str() + "\n";
    }
    return text;
}

std::string equivalents(const Problem& problem, const BigCount& count) {
    const Convention convention = convention_in_effect(problem);
    const int squares = problem.board.squares();
    if (count == 0 || squares == 1 || problem.board.has_clues() ||
        convention == Convention::distinct) {
        return "";
    }
    if (problem.closure != Closure::closed) {
        if (fixes_a_step(problem)) return "";
        return convention == Convention::directed ? grouped(count / 2) + " undirected"
                                                  : grouped(count * 2) + " directed";
    }
    if (problem.to && (problem.from || is_by_start(problem))) return "";
    const int repeats = is_by_start(problem)                 ? 2 * squares
                        : convention == Convention::directed ? 2
                                                             : 1;
    const BigCount cycles = count / repeats;
    return fmt::format("{} undirected cycles; {} directed; {} numberings from every start",
                       grouped(cycles), grouped(cycles * 2), grouped(cycles * 2 * squares));
}

}  // namespace

GridFormat grid_format(const Arguments& arguments, const Problem& problem) {
    const auto format = static_cast<GridFormat>(arguments.choice("format"));
    arguments.refuse_both("format", "json");
    arguments.refuse_both("format", "shard", "give --format to merge");
    if (arguments.has("format") && problem.breakdown == Breakdown::none)
        throw Error("--format needs --by-start or --by-move here");
    if (format == GridFormat::svg && !has_a_grid(problem.board))
        throw Error("--format svg draws rectangles, not boxes or graphs");
    return format;
}

std::string answer_text(const Problem& problem, const Answer& answer, GridFormat format) {
    if (problem.breakdown == Breakdown::by_move) return by_move_text(problem, answer, format);
    if (!is_by_start(problem)) return answer.count.get_str() + "\n";
    const Board& board = problem.board;
    if (!has_a_grid(board)) return start_lines(board, answer, format);
    std::vector<std::string> cells;
    std::size_t width = 0;
    for (const BigCount& count : answer.by_start) {
        width = std::max(width, cells.emplace_back(count.get_str()).size());
    }
    if (format == GridFormat::svg) return heat_map_svg(board, cells, describe(problem));

    const bool csv = format == GridFormat::csv;
    std::string text;
    for (int row = 0; row < board.rows(); ++row) {
        for (int col = 0; col < board.cols(); ++col) {
            const std::string cell =
                board.is_hole({row, col}) ? "#" : cells[row * board.cols() + col];
            text += fmt::format("{:>{}}", cell, csv ? 0 : width);
            text += col + 1 == board.cols() ? '\n' : csv ? ',' : ' ';
        }
    }
    return text;
}

void log_answer(Log& log, const Problem& problem, const Answer& answer) {
    log.info(
        fmt::format("Count: {}{}", grouped(answer.count), is_by_start(problem) ? " in all" : ""));
    if (const std::string others = equivalents(problem, answer.count); !others.empty()) {
        log.info("That is: " + others);
    }
    for (const ShapeCount& shape : answer.shapes)
        log.info(fmt::format("Shapes with the symmetries \"{}\": {}", shape.symmetries,
                             grouped(shape.count)));
}

void log_stop(Log& log, Outcome outcome, const Status& status) {
    log.warn(fmt::format("stopped {} before the end, at {}",
                         outcome == Outcome::out_of_time ? "by the time limit" : "by a signal",
                         progress_line(status, Use::left_out)));
}

void log_how_to_resume(Log& log, const Options& options, bool last_save_worked) {
    if (options.checkpoint.empty()) return;
    log.info(fmt::format("The same command resumes from {}'{}'",
                         last_save_worked ? "" : "the last good save in ",
                         options.checkpoint.string()));
}

void log_costs(Log& log, const Report& report) {
    if (report.tries > 0) {
        log.info(
            fmt::format("Tries: {} in {}", grouped(report.tries), counted(report.tasks, "task")));
    }
    int thread = 0;
    for (const WorkerLoad& load : report.loads) {
        log.detail(fmt::format("Thread {}: {}, {}, busy for {}", ++thread,
                               counted(load.tasks, "task"), counted(load.steals, "steal"),
                               time_text(load.busy.count())));
    }
    std::string residues;
    for (const TermResult& term : report.terms) {
        if (term.check) residues += fmt::format("{}{}", residues.empty() ? "" : ", ", *term.check);
    }
    constexpr std::size_t most_shown = 200;
    if (residues.size() > most_shown) residues = "in all terms";
    const auto is_sliced = [](const TermResult& term) { return !term.slices.empty(); };
    if (std::ranges::any_of(report.terms, is_sliced)) {
        log.info(
            fmt::format("Check passed: every block that was joined agrees with its residue modulo "
                        "2^61-1; {} rechecked",
                        counted(slices_rechecked(report), "slice")));
    } else if (!residues.empty()) {
        log.info("Check passed: the residue modulo 2^61-1, carried beside the counters, agrees: " +
                 residues);
    }
    if (const ScratchUse& use = report.scratch; use.transfers > 0) {
        const auto written = static_cast<double>(use.written);
        const auto read = static_cast<double>(use.read);
        log.detail(fmt::format("Scratch: {} written and {} read, in transfers of {} on average",
                               size_text(written), size_text(read),
                               size_text((written + read) / static_cast<double>(use.transfers))));
    }
    const auto scratch = static_cast<double>(report.scratch.peak);
    log.info(fmt::format("Time: {} wall, {} CPU; peak memory {}{}", time_text(report.wall.count()),
                         time_text(report.cpu.count()),
                         size_text(static_cast<double>(peak_resident_memory())),
                         scratch > 0 ? ", scratch " + size_text(scratch) : ""));
}

ExitCode exit_code(Outcome outcome) {
    if (outcome == Outcome::complete) return ExitCode::done;
    return outcome == Outcome::out_of_time ? ExitCode::out_of_time : ExitCode::cannot_go_on;
}

}  // namespace ktour::cli
