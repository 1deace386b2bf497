#include "reporter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "ktour/tables.hpp"
#include "ktour/text.hpp"
#include "progress_line.hpp"
#include "values.hpp"

namespace ktour::cli {

Reporter::Reporter(Log& log, const Arguments& arguments, const Problem& problem,
                   std::string_view verb, Preamble preamble)
    : log_(log),
      arguments_(arguments),
      problem_(problem),
      verb_(verb),
      preamble_(preamble),
      interval_(arguments.get("progress", parse_time)) {}

void Reporter::say(const std::string& message) {
    open();
    if (preamble_ == Preamble::full) {
        log_.info(message);
    } else {
        log_.detail(message);
    }
}

void Reporter::open() {
    if (std::exchange(opened_, true)) return;
    log_.info(fmt::format("{} {}", verb_, describe(problem_)));
    const Board& board = problem_.board;
    if ((board.has_holes() || board.has_clues()) && !board.is_box() && !board.graph()) {
        say("The board as read (. a square, # a hole, a number a clue):");
        for (const std::string& line : board_lines(board)) say("  " + line);
    }
    const Shard shard = arguments_.get("shard", parse_shard).value_or(Shard{});
    if (shard.count > 1) say(fmt::format("Shard {} of {}", shard.index, shard.count));
}

void Reporter::close(const Report& report) {
    open();
    if (worked_ && report.outcome == Outcome::complete && preamble_ == Preamble::full) {
        log_.progress_line(progress_line(report.status, Use::left_out));
    }
    log_.clear_bar();
}

void Reporter::proved(const Proof& proof) {
    say(fmt::format("{}: {}", proof.tours == 0 ? "There are no such tours" : "There is one",
                    proof.reason));
}

void Reporter::chose(Method method, const std::string& reason) {
    say(fmt::format("Method: {} ({})", name(method), reason));
}

void Reporter::warned(const std::string& message) {
    open();
    log_.warn(message);
}

void Reporter::resumed(Seconds earlier, bool finished) {
    say(fmt::format("{} the checkpoint '{}', after {}",
                    finished ? "Taking the result from" : "Resuming from",
                    arguments_.text("checkpoint").value_or(""), time_text(earlier.count())));
}

void Reporter::term_begins(std::size_t index, std::size_t terms, const std::string& label) {
    say(fmt::format("Term {} of {}: {}", index + 1, terms, label));
}

void Reporter::noted(const std::string& message) { say(message); }

void Reporter::slice_done(const SliceCount& slice, bool rechecked) {
    const std::string line =
        fmt::format("Slice {}: {} x {}", slice.pattern.empty() ? "of all" : slice.pattern,
                    slice.times, grouped(slice.count));
    if (rechecked) return log_.info(line + ", and its mirror image agrees");
    log_.detail(line);
}

void Reporter::board_done(const TableEntry& entry, Seconds took) {
    const std::string board = fmt::format("{}x{}: ", entry.size.rows, entry.size.cols);
    if (!entry.count) return log_.warn(board + entry.refusal);
    // The table itself shows the quick ones.
    if (took > Seconds(1)) return log_.info(board + grouped(*entry.count));
    if (arguments_.has("verbose")) log_.detail(board + grouped(*entry.count));
}

void Reporter::progress(const Status& status) {
    last_status_ = status;
    worked_ = worked_ || (status.phase != Status::Phase::planning &&
                          status.phase != Status::Phase::tabulating);
    show_progress(
        status.progress.fraction, [&] { return progress_line(status, Use::shown); },
        [&] { return bar_captions(status); });
}

void Reporter::show_progress(double fraction, const std::function<std::string()>& line,
                             const std::function<std::vector<std::string>()>& captions) {
    open();
    const Seconds now = clock_.elapsed();
    if (now - last_bar_ >= interval_.value_or(Seconds(0.1))) {
        log_.progress_bar(fraction, captions());
        last_bar_ = now;
    }
    // Lines come often at first, and once a minute in a run of hours.
    if (now - last_line_ >= interval_.value_or(std::clamp(now / 5, Seconds(0.5), Seconds(60)))) {
        log_.progress_line(line());
        last_line_ = now;
    }
}

void Reporter::start_done(Square start, const BigCount& tours, const BigCount& tries) {
    log_.detail(fmt::format("From {}: {}, {} tries", full_name(start, problem_.board),
                            tours == 0 ? "no tours" : counted(tours, "tour"), grouped(tries)));
}

void Reporter::saved(Bytes size, Seconds took) {
    open();
    const std::string message =
        fmt::format("Saved the checkpoint: {} in {}", size_text(static_cast<double>(size)),
                    time_text(took.count()));
    if (!std::exchange(last_save_worked_, true) || took > Seconds(1)) {
        log_.info(message);
    } else {
        log_.detail(message);
    }
}

void Reporter::save_failed(const std::string& cause) {
    last_save_worked_ = false;
    log_.error(cause + "; the last good checkpoint is kept");
}

}  // namespace ktour::cli
