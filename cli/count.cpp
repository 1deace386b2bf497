#include <fmt/format.h>

#include "commands.hpp"
#include "ktour/shards.hpp"
#include "ktour/text.hpp"
#include "output.hpp"
#include "problem_arguments.hpp"
#include "reporter.hpp"
#include "summary.hpp"

namespace ktour::cli {
namespace {

/// A refusal that comes before any work also says what can be had instead.
Report count_or_refuse(const Problem& problem, const Options& options, const Reporter& reporter) {
    try {
        return run_count(problem, options);
    } catch (const OutOfReach& refusal) {
        if (reporter.has_worked()) throw;
        throw OutOfReach(
            fmt::format("{}. In place of `count`, `estimate --precision 1%` says about how many "
                        "tours there are, and `list --limit 1` looks for one",
                        refusal.what()));
    }
}

ExitCode count_one(const Problem& problem, const Arguments& arguments, Log& log) {
    arguments.refuse_both("slice", "shard");
    const GridFormat format = grid_format(arguments, problem);
    Reporter reporter(log, arguments, problem, "Counting");
    const Options options = watched_options(arguments, problem.board, reporter);
    if (arguments.has("dry-run")) {
        check_problem(problem);
        reporter.open();
        print(problem_json(problem) + "\n");
        return ExitCode::done;
    }
    const Report report = count_or_refuse(problem, options, reporter);
    reporter.close(report);

    // The log comes first, so that a result that cannot be written is not lost as well.
    if (report.answer && report.slice) {
        log.info(fmt::format("Slice {} alone has {}", *report.slice,
                             counted(report.answer->count, "tour")));
    } else if (report.answer) {
        log_answer(log, problem, *report.answer);
    } else if (report.outcome == Outcome::complete) {
        log.info(fmt::format("Shard {} of {} is done; `ktour merge` adds up the records",
                             report.shard.index, report.shard.count));
    } else {
        log_stop(log, report.outcome, report.status);
        log_how_to_resume(log, options, reporter.last_save_worked());
    }
    log_costs(log, report);

    if (arguments.has("shard")) {
        print(shard_record_text(problem, report) + "\n");
    } else if (arguments.has("json")) {
        print(report_json(problem, report) + "\n");
    } else if (report.answer) {
        print(answer_text(problem, *report.answer, format));
    }
    return exit_code(report.outcome);
}

/// The graphs of one file, each of which gets a line. The time limit is for them all.
class GraphCounter {
public:
    GraphCounter(const Arguments& arguments, Log& log) : arguments_(arguments), log_(log) {}

    ExitCode count(const Problem& problem, const std::string& place) try {
        Reporter reporter(log_, arguments_, problem, "Counting each graph, beginning with the",
                          Preamble::none);
        if (!options_) begin(problem, reporter);
        reporter.skip_opening();
        if (arguments_.has("dry-run")) {
            check_problem(problem);
            print(problem_json(problem) + "\n");
            return ExitCode::done;
        }
        Options options = *options_;
        options.observer = &reporter;
        if (options.time_limit) *options.time_limit -= clock_.elapsed();
        // A small count ends before it would look at the clock.
        const bool is_late = options.time_limit && options.time_limit->count() <= 0;
        const Report report = is_late                         ? Report{Outcome::out_of_time}
                              : options.stop.stop_requested() ? Report{Outcome::stopped}
                                                              : run_count(problem, options);
        reporter.close(report);
        if (arguments_.has("json")) {
            print(report_json(problem, report) + "\n");
        } else if (report.answer) {
            print(report.answer->count.get_str() + "\n");
        }
        if (!report.answer) log_.warn("stopped before the count of " + place);
        return exit_code(report.outcome);
    } catch (const Error& error) {
        throw Error(place + ": " + error.what());
    }

private:
    void begin(const Problem& first, Reporter& reporter) {
        for (const char* const option : {"checkpoint", "shard", "by-start", "by-move", "format",
                                         "slice-on", "slice", "base-dir"}) {
            if (arguments_.has(option))
                throw Error(fmt::format("--{} is for one graph, and the file has several", option));
        }
        options_ = watched_options(arguments_, first.board, reporter);
        reporter.open();
    }

    const Arguments& arguments_;
    Log& log_;
    std::optional<Options> options_;
    Stopwatch clock_;
};

}  // namespace

ExitCode count_command(const Arguments& arguments, Log& log) {
    GraphCounter counter(arguments, log);
    ExitCode code = ExitCode::done;
    for_each_problem(
        arguments, log, [&](const Problem& problem, const std::optional<std::string>& place) {
            code = place ? counter.count(problem, *place) : count_one(problem, arguments, log);
            return code == ExitCode::done;
        });
    return code;
}

}  // namespace ktour::cli
