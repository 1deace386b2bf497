#include <fmt/core.h>

#include "commands.hpp"
#include "count/json.hpp"
#include "count/shard_record.hpp"
#include "job_arguments.hpp"
#include "output.hpp"
#include "reporter.hpp"
#include "summary.hpp"

namespace ktour::cli {

ExitCode count_command(const Arguments& arguments, Log& log) {
    const Job job = job_of(arguments);
    const GridFormat format = grid_format(arguments, job.subject);
    Reporter reporter(log, arguments, job, "Counting");
    const Report report = run_count(job, reporter);
    reporter.close(report);

    // The log comes first, so that a result that cannot be written is not lost as well.
    if (report.answer) {
        log_answer(log, job.subject, *report.answer);
    } else if (report.outcome == Outcome::complete) {
        log.info(fmt::format("Shard {} of {} is done; `ktour merge` adds up the records",
                             job.shard.index, job.shard.count));
    } else {
        log_stop(log, report);
        if (!job.options.checkpoint.empty()) {
            log.info(fmt::format("The same command resumes from {}'{}'",
                                 reporter.last_save_worked() ? "" : "the last good save in ",
                                 job.options.checkpoint.string()));
        }
    }
    log_costs(log, report);

    if (arguments.has("shard")) {
        print(shard_record_text(job, report) + "\n");
    } else if (arguments.has("json")) {
        print(result_json(job, report).dump() + "\n");
    } else if (report.answer) {
        print(answer_text(job.subject, *report.answer, format));
    }
    return exit_code(report.outcome);
}

}  // namespace ktour::cli
