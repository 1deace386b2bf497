#include <fmt/format.h>

#include "commands.hpp"
#include "ktour/shards.hpp"
#include "ktour/text.hpp"
#include "output.hpp"
#include "problem_arguments.hpp"
#include "reporter.hpp"
#include "summary.hpp"

namespace ktour::cli {

ExitCode count_command(const Arguments& arguments, Log& log) {
    const Problem problem = problem_of(arguments, log);
    const GridFormat format = grid_format(arguments, problem);
    Reporter reporter(log, arguments, problem, "Counting");
    const Options options = watched_options(arguments, problem.board, reporter);
    if (arguments.has("dry-run")) {
        check_problem(problem);
        reporter.open();
        print(problem_json(problem) + "\n");
        return ExitCode::done;
    }
    const Report report = run_count(problem, options);
    reporter.close(report);

    // The log comes first, so that a result that cannot be written is not lost as well.
    if (report.answer) {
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

}  // namespace ktour::cli
