#include <fmt/core.h>

#include "commands.hpp"
#include "count/json.hpp"
#include "formats/tour_writer.hpp"
#include "job_arguments.hpp"
#include "output.hpp"
#include "reporter.hpp"
#include "summary.hpp"
#include "values.hpp"

namespace ktour::cli {
namespace {

/// Prints tours in large writes, but never keeps one waiting while the search has no more.
class Printer final : public Reporter {
public:
    Printer(Log& log, const Arguments& arguments, const Job& job, TourFormat format)
        : Reporter(log, arguments, job, "Listing"),
          options_(job.options),
          writer_(make_tour_writer(format, job.subject.problem.board, job.subject.problem.piece,
                                   job.subject.problem.closure)),
          json_(arguments.has("json")) {}

    /// False once output has been dropped.
    bool write(Tour tour) {
        if (json_) text_ += std::exchange(any_, true) ? "," : json_start;
        writer_->write(tour, text_);
        if (text_.size() >= print_batch) flush();
        return whole_;
    }

    /// Whether all that was written has been printed.
    bool finish(const Job& job, const Report& report) {
        writer_->finish(text_);
        // The result's own members follow the tours, which could not wait for them.
        if (json_)
            text_ += fmt::format("{}],{}\n", any_ ? "" : json_start,
                                 result_json(job, report).dump().substr(1));
        flush();
        return whole_;
    }

    void idle() override { flush(); }

private:
    void flush() {
        whole_ = whole_ && print(text_, [this] {
                     return options_.stop.stop_requested() ||
                            (options_.time_limit && since_start_.elapsed() > *options_.time_limit);
                 });
        text_.clear();
    }

    static constexpr const char* json_start = R"({"tours":[)";

    const Options& options_;
    std::unique_ptr<TourWriter> writer_;
    bool json_;
    bool any_ = false;
    std::string text_;
    bool whole_ = true;
    Stopwatch since_start_;
};

}  // namespace

ExitCode list_command(const Arguments& arguments, Log& log) try {
    const Job job = job_of(arguments);
    if (job.options.method == Method::sweep) {
        throw Error("--method sweep counts tours without meeting them, so it cannot list them");
    }
    arguments.refuse_both("format", "json");
    const auto format = arguments.has("json") ? TourFormat::jsonl
                                              : static_cast<TourFormat>(arguments.choice("format"));
    // A picture is of one tour unless a sheet is asked for.
    const std::uint64_t limit =
        arguments.get("limit", parse_limit).value_or(format == TourFormat::svg ? 1 : UINT64_MAX);
    if (format == TourFormat::svg && limit > max_svg_tours) {
        throw Error(fmt::format("--limit: a sheet holds at most {} tours", max_svg_tours));
    }
    if (output_is_terminal()) log.do_without_bar();

    Printer printer(log, arguments, job, format);
    std::uint64_t listed = 0;
    Report report = run_listing(
        job, [&](Tour tour) { return printer.write(tour) && ++listed < limit; }, printer);
    const bool whole = printer.finish(job, report);
    if (!whole) {
        report.outcome =
            job.options.stop.stop_requested() ? Outcome::stopped : Outcome::out_of_time;
    }
    printer.close(report);

    const bool at_limit = whole && listed == limit;
    if (at_limit) {
        log.info(fmt::format("Listed {}, which is the limit", counted(listed, "tour")));
    } else if (report.outcome == Outcome::complete) {
        log_answer(log, job.subject, *report.answer);
    } else {
        log_stop(log, report);
        log.info(fmt::format("Listed {}{}, which is not all", whole ? "" : "up to ",
                             counted(listed, "tour")));
    }
    log_costs(log, report);
    return at_limit ? ExitCode::done : exit_code(report.outcome);
} catch (const ReaderGone&) {
    return ExitCode::done;
}

}  // namespace ktour::cli
