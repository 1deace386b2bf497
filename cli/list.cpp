#include <fmt/core.h>

#include "commands.hpp"
#include "ktour/text.hpp"
#include "ktour/tours.hpp"
#include "output.hpp"
#include "problem_arguments.hpp"
#include "reporter.hpp"
#include "summary.hpp"
#include "values.hpp"

namespace ktour::cli {

ExitCode list_command(const Arguments& arguments, Log& log) try {
    const Problem problem = problem_of(arguments);
    Reporter reporter(log, arguments, problem, "Listing");
    const Options options = watched_options(arguments, problem.board, reporter);
    if (options.method == Method::sweep || options.method == Method::halves) {
        throw Error(
            fmt::format("--method {} counts tours without meeting them, so it cannot list them",
                        name(options.method)));
    }
    arguments.refuse_both("format", "json");
    const auto format = arguments.has("json") ? TourFormat::json
                                              : static_cast<TourFormat>(arguments.choice("format"));
    // A picture is of one tour unless a sheet is asked for.
    const std::uint64_t limit =
        arguments.get("limit", parse_limit).value_or(format == TourFormat::svg ? 1 : UINT64_MAX);
    if (format == TourFormat::svg && limit > max_svg_tours) {
        throw Error(fmt::format("--limit: a sheet holds at most {} tours", max_svg_tours));
    }
    if (output_is_terminal()) log.do_without_bar();

    // A reader who has stalled must not hold up a stop.
    const Stopwatch clock;
    const auto must_stop = [&] {
        return options.stop.stop_requested() ||
               (options.time_limit && clock.elapsed() > *options.time_limit);
    };
    bool all_printed = true;
    const auto write = [&](std::string_view text) { return all_printed = print(text, must_stop); };
    auto [report, listed] = write_tours(problem, format, limit, write, options);
    if (!all_printed) {
        report.outcome = options.stop.stop_requested() ? Outcome::stopped : Outcome::out_of_time;
    }
    reporter.close(report);

    const bool at_limit = all_printed && listed == limit;
    if (at_limit) {
        log.info(fmt::format("Listed {}, which is the limit", counted(listed, "tour")));
    } else if (report.outcome == Outcome::complete) {
        log_answer(log, problem, *report.answer);
    } else {
        log_stop(log, report);
        log.info(fmt::format("Listed {}{}, which is not all", all_printed ? "" : "up to ",
                             counted(listed, "tour")));
    }
    log_costs(log, report);
    return at_limit ? ExitCode::done : exit_code(report.outcome);
} catch (const ReaderGone&) {
    return ExitCode::done;
}

}  // namespace ktour::cli
