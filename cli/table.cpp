#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "commands.hpp"
#include "json.hpp"
#include "output.hpp"
#include "problem_arguments.hpp"
#include "reporter.hpp"
#include "signals.hpp"
#include "summary.hpp"
#include "values.hpp"

namespace ktour::cli {
namespace {

/// In the order of the option table's choices, and then --json.
enum class TableFormat { text, csv, markdown, bfile, json };

using Size = std::pair<int, int>;

/// Lays the counts out, and prints each line as soon as it is whole.
class TablePrinter {
public:
    TablePrinter(TableFormat format, SideRange rows, SideRange cols)
        : format_(format),
          rows_(rows),
          cols_(cols),
          strip_(rows.first == rows.last || cols.first == cols.last) {}

    /// A b-file of two ranges goes by antidiagonals, as the OEIS reads an array.
    [[nodiscard]] std::vector<Size> sizes() const {
        std::vector<Size> sizes;
        for (int rows = rows_.first; rows <= rows_.last; ++rows) {
            for (int cols = cols_.first; cols <= cols_.last; ++cols) sizes.emplace_back(rows, cols);
        }
        if (format_ == TableFormat::bfile) {
            std::ranges::sort(sizes, {},
                              [](Size size) { return Size(size.first + size.second, size.first); });
        }
        return sizes;
    }

    void begin() const {
        if (format_ == TableFormat::csv) print("rows,cols,count\n");
        if (format_ == TableFormat::markdown && strip_) print("| board | count |\n|---|---:|\n");
        if (!is_grid()) return;
        std::string heading = label("rows\\cols");
        std::string rule = "|---:|";
        for (int cols = cols_.first; cols <= cols_.last; ++cols) {
            heading += cell(cols, std::to_string(cols));
            rule += "---:|";
        }
        print(heading + "\n" + (format_ == TableFormat::markdown ? rule + "\n" : ""));
    }

    void add(Size size, const std::string& count) {
        const auto [rows, cols] = size;
        ++added_;
        if (is_grid()) {
            if (cols == cols_.first) line_ = label(std::to_string(rows));
            line_ += cell(cols, count);
            if (cols == cols_.last) print(std::exchange(line_, "") + "\n");
        } else if (format_ == TableFormat::json) {
            counts_.push_back({{"rows", rows}, {"cols", cols}, {"count", count}});
        } else if (format_ == TableFormat::bfile) {
            print(fmt::format("{} {}\n",
                              !strip_                    ? added_
                              : rows_.first < rows_.last ? rows
                                                         : cols,
                              count));
        } else if (format_ == TableFormat::csv) {
            print(fmt::format("{},{},{}\n", rows, cols, count));
        } else if (format_ == TableFormat::markdown) {
            print(fmt::format("| {}x{} | {} |\n", rows, cols, count));
        } else {
            print(fmt::format("{:<9} {}\n", fmt::format("{}x{}", rows, cols), count));
        }
    }

    /// Prints what is left, also of a table that was cut short.
    void end(bool complete) {
        if (!line_.empty()) print(line_ + "\n");
        if (format_ != TableFormat::json) return;
        print(line_with_build({{"format", 1}, {"complete", complete}, {"counts", counts_}}));
    }

private:
    [[nodiscard]] bool is_grid() const {
        return !strip_ && (format_ == TableFormat::text || format_ == TableFormat::markdown);
    }

    [[nodiscard]] std::string label(const std::string& text) const {
        return format_ == TableFormat::markdown ? "| " + text + " |" : fmt::format("{:>9}", text);
    }

    // A column is laid out before its counts are known. They have up to a digit for three squares.
    [[nodiscard]] std::string cell(int cols, const std::string& text) const {
        if (format_ == TableFormat::markdown) return " " + text + " |";
        return fmt::format(" {:>{}}", text, rows_.last * cols * 3 / 10 + 2);
    }

    TableFormat format_;
    SideRange rows_;
    SideRange cols_;
    /// One of the ranges is a single side, and each board gets a line.
    bool strip_;
    std::string line_;
    int added_ = 0;
    Json counts_ = Json::array();
};

Outcome fill(TablePrinter& table, const Arguments& arguments, Log& log) {
    Options options = options_from(arguments);
    options.stop = stop_on_signal();
    const std::optional<Seconds> time_limit = options.time_limit;
    const Stopwatch clock;
    // A given square is not where it was on the transposed board.
    const bool transposable = !arguments.has("from") && !arguments.has("to");
    std::map<Size, std::string> known;
    for (const Size& size : table.sizes()) {
        const Size key =
            transposable && size.first > size.second ? Size(size.second, size.first) : size;
        if (!known.contains(key)) {
            // A count that a proof settles never looks at the clock.
            if (options.stop.stop_requested() || (time_limit && clock.elapsed() > *time_limit)) {
                log.warn(fmt::format("stopped before {}x{}", size.first, size.second));
                return options.stop.stop_requested() ? Outcome::stopped : Outcome::out_of_time;
            }
            if (time_limit) options.time_limit = *time_limit - clock.elapsed();
            const Problem problem = problem_of(arguments, Board(size.first, size.second));
            Reporter reporter(log, arguments, problem, "Counting", Preamble::none);
            options.observer = &reporter;
            const Report report = run_count(problem, options);
            reporter.close(report);
            if (!report.answer) {
                log.info(fmt::format("{}x{} is unfinished", size.first, size.second));
                log_stop(log, report);
                return report.outcome;
            }
            known[key] = report.answer->count.get_str();
            // On a terminal the table itself is the progress, unless a count was slow.
            if (!output_is_terminal() || report.wall > Seconds(1)) {
                log.info(fmt::format("{}x{}: {}", size.first, size.second,
                                     grouped(report.answer->count)));
            }
        }
        table.add(size, known[key]);
    }
    return Outcome::complete;
}

}  // namespace

ExitCode table_command(const Arguments& arguments, Log& log) {
    arguments.allow_operands(2);
    if (arguments.operands().size() < 2)
        throw Error("table needs ROWS and COLS, such as: table 3..6 3..10");
    const SideRange rows = parse_range(arguments.operands()[0]);
    const SideRange cols = parse_range(arguments.operands()[1]);
    arguments.refuse_both("format", "json");
    // Whatever suits both the smallest board and the largest suits all.
    for (const Board& board : {Board(rows.first, cols.first), Board(rows.last, cols.last)}) {
        check_problem(problem_of(arguments, board));
    }
    [[maybe_unused]] const auto interval = arguments.get("progress", parse_time);

    const auto format = static_cast<TableFormat>(arguments.choice("format"));
    TablePrinter table(arguments.has("json") ? TableFormat::json : format, rows, cols);
    table.begin();
    try {
        const Outcome outcome = fill(table, arguments, log);
        table.end(outcome == Outcome::complete);
        return exit_code(outcome);
    } catch (const Error&) {
        table.end(false);
        throw;
    }
}

}  // namespace ktour::cli
