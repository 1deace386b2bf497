#include "summary.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ktour/boards.hpp"
#include "ktour/system.hpp"
#include "ktour/text.hpp"
#include "reporter.hpp"

namespace ktour::cli {
namespace {

bool is_by_start(const Problem& problem) { return problem.breakdown == Breakdown::by_start; }

std::string equivalents(const Problem& problem, const BigCount& count) {
    const Convention convention = convention_in_effect(problem);
    const int squares = problem.board.squares();
    if (count == 0 || squares == 1 || problem.board.has_clues() ||
        convention == Convention::distinct) {
        return "";
    }
    if (problem.closure == Closure::open) {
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
    if (arguments.has("format") && !is_by_start(problem))
        throw Error("--format needs --by-start here");
    return format;
}

std::string answer_text(const Problem& problem, const Answer& answer, GridFormat format) {
    if (!is_by_start(problem)) return answer.count.get_str() + "\n";
    const Board& board = problem.board;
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
}

void log_stop(Log& log, const Report& report) {
    log.warn(
        fmt::format("stopped {} before the end, at {}",
                    report.outcome == Outcome::out_of_time ? "by the time limit" : "by a signal",
                    status_line(report.status)));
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
    if (!residues.empty() && report.method == Method::halves) {
        log.info("Check passed: every block that was joined agrees with its residue modulo 2^61-1");
    } else if (!residues.empty()) {
        log.info("Check passed: the residue modulo 2^61-1, carried beside the counters, agrees: " +
                 residues);
    }
    const auto scratch = static_cast<double>(report.peak_scratch);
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
