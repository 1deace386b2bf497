#include <fmt/format.h>

#include "commands.hpp"
#include "problem_arguments.hpp"
#include "reporter.hpp"
#include "summary.hpp"
#include "table_printer.hpp"
#include "values.hpp"

namespace ktour::cli {

ExitCode table_command(const Arguments& arguments, Log& log) {
    arguments.allow_operands(2);
    const std::vector<std::string>& operands = arguments.operands();
    if (operands.size() < 2) throw Error("table needs ROWS and COLS, such as: table 3..6 3..10");
    const SideRange rows = parse_range(operands[0]);
    const auto cols =
        operands[1] == "square" ? std::nullopt : std::optional(parse_range(operands[1]));
    arguments.refuse_both("format", "json");
    const auto format = arguments.has("json")
                            ? TableFormat::json
                            : static_cast<TableFormat>(arguments.choice("format"));
    const Table table{
        family_of(arguments, {rows.first, cols.value_or(rows).first}), rows, cols,
        format == TableFormat::bfile ? TableOrder::by_antidiagonals : TableOrder::by_rows};
    check_table(table);

    Reporter reporter(log, arguments, table.family.problem, "A table that begins with",
                      Preamble::none);
    const Options options = watched_options(arguments, table.family.problem.board, reporter);
    reporter.open();
    TablePrinter printer(format, table, operands[0].find("..") != std::string::npos, log);
    std::size_t refused = 0;
    const auto take = [&](const TableEntry& entry) {
        printer.add(entry);
        refused += entry.count ? 0 : 1;
        return true;
    };
    Outcome outcome = Outcome::stopped;
    try {
        outcome = count_table(table, take, options);
    } catch (const Error&) {
        printer.end(false);
        throw;
    }
    log.clear_bar();
    printer.end(outcome == Outcome::complete && refused == 0);
    if (outcome != Outcome::complete) {
        log_stop(log, outcome, reporter.last_status());
        log_how_to_resume(log, options, reporter.last_save_worked());
    } else if (refused > 0) {
        throw Error(fmt::format("the table lacks {} that this machine cannot count",
                                counted(refused, "board")));
    }
    return exit_code(outcome);
}

}  // namespace ktour::cli
