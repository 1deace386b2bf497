// The two commands that print tours: `list` and `sample`.
#include <fmt/format.h>

#include "commands.hpp"
#include "ktour/text.hpp"
#include "ktour/tours.hpp"
#include "output.hpp"
#include "problem_arguments.hpp"
#include "reporter.hpp"
#include "summary.hpp"
#include "values.hpp"

namespace ktour::cli {
namespace {

TourFormat format_of(const Arguments& arguments, const Board& board) {
    arguments.refuse_both("format", "json");
    if (arguments.has("json")) return TourFormat::json;
    if (!arguments.has("format") && (board.is_box() || board.graph())) return TourFormat::moves;
    return static_cast<TourFormat>(arguments.choice("format"));
}

std::uint64_t limit_of(const Arguments& arguments, TourFormat format, std::uint64_t usual) {
    // A picture is of one tour unless a sheet is asked for.
    const std::uint64_t limit =
        arguments.get("limit", parse_limit).value_or(format == TourFormat::svg ? 1 : usual);
    if (format == TourFormat::svg && limit > max_svg_tours)
        throw Error(fmt::format("--limit: a sheet holds at most {} tours", max_svg_tours));
    return limit;
}

/// Standard output for tours. A reader who has stalled must not hold up a stop.
class TourOutput {
public:
    TourOutput(const Options& options, Log& log) : options_(options) {
        if (output_is_terminal()) log.do_without_bar();
    }

    bool operator()(std::string_view text) {
        return all_printed_ = print(text, [&] {
                   return options_.stop.stop_requested() ||
                          (options_.time_limit && clock_.elapsed() > *options_.time_limit);
               });
    }

    /// Whether all was printed. If not, the report is made to say why.
    bool settle(Report& report) const {
        if (!all_printed_)
            report.outcome =
                options_.stop.stop_requested() ? Outcome::stopped : Outcome::out_of_time;
        return all_printed_;
    }

private:
    const Options& options_;
    Stopwatch clock_;
    bool all_printed_ = true;
};

}  // namespace

ExitCode list_command(const Arguments& arguments, Log& log) try {
    const Problem problem = problem_of(arguments, log);
    Reporter reporter(log, arguments, problem, "Listing");
    const Options options = watched_options(arguments, problem.board, reporter);
    const TourFormat format = format_of(arguments, problem.board);
    const std::uint64_t limit = limit_of(arguments, format, UINT64_MAX);
    TourOutput output(options, log);
    auto [report, listed] = write_tours(problem, format, limit, std::ref(output), options);
    const bool all_printed = output.settle(report);
    reporter.close(report);

    const bool at_limit = all_printed && listed == limit;
    if (at_limit) {
        log.info(fmt::format("Listed {}, which is the limit", counted(listed, "tour")));
    } else if (report.outcome == Outcome::complete) {
        log_answer(log, problem, *report.answer);
    } else {
        log_stop(log, report.outcome, report.status);
        log.info(fmt::format("Listed {}{}, which is not all", all_printed ? "" : "up to ",
                             counted(listed, "tour")));
    }
    log_costs(log, report);
    return at_limit ? ExitCode::done : exit_code(report.outcome);
} catch (const ReaderGone&) {
    return ExitCode::done;
}

ExitCode sample_command(const Arguments& arguments, Log& log) try {
    const Problem problem = problem_of(arguments, log);
    Reporter reporter(log, arguments, problem, "Sampling");
    const Options options = watched_options(arguments, problem.board, reporter);
    const TourFormat format = format_of(arguments, problem.board);
    const std::uint64_t limit = limit_of(arguments, format, 1);
    const std::uint64_t seed = seed_of(arguments);
    const Uniformity uniformity =
        arguments.has("approximate") ? Uniformity::approximate : Uniformity::exact;
    TourOutput output(options, log);
    auto [report, drawn] =
        write_sample(problem, format, limit, seed, std::ref(output), options, uniformity);
    output.settle(report);
    reporter.close(report);

    if (report.outcome != Outcome::complete) log_stop(log, report.outcome, report.status);
    if (drawn > 0) {
        log.info(fmt::format("Drew {}{} with --seed {}", counted(drawn, "tour"),
                             report.answer ? " out of " + grouped(report.answer->count) : "",
                             seed));
    }
    log_costs(log, report);
    return exit_code(report.outcome);
} catch (const ReaderGone&) {
    return ExitCode::done;
}

}  // namespace ktour::cli
