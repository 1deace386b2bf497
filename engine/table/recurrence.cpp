// A strip's recurrence: its table is counted until the terms confirm a rule.
#include <fmt/format.h>

#include <algorithm>

#include "ktour/events.hpp"
#include "ktour/tables.hpp"
#include "table/shortest_recurrence.hpp"
#include "table/table.hpp"

namespace ktour {

// A table must know its longest board. Each is sixteen times as long as the last, so the terms that
// are counted again cost little.
RecurrenceResult find_recurrence(const Sequence& sequence, const Options& options) {
    const Board& board = sequence.family.problem.board;
    const bool rows_grow = sequence.growing == Sequence::Side::rows;
    const int side = rows_grow ? board.cols() : board.rows();
    const int step = sequence.step;
    // A strip is swept a little beyond its end.
    const int longest = Board::max_area / side * 9 / 10;
    if (step < 1 || step > longest)
        throw Error(fmt::format("the step must be from 1 to {}", longest));
    const int first = ((rows_grow ? board.rows() : board.cols()) + step - 1) / step * step;

    Run run(options);
    RecurrenceFinder finder;
    std::optional<LinearRule> rule;
    std::size_t seen = 0;
    const auto take = [&](std::span<const TableEntry> entries) {
        for (const TableEntry& entry : entries) {
            if (!entry.count)
                throw OutOfReach(
                    fmt::format("{}x{}: {}", entry.size.rows, entry.size.cols, entry.refusal));
            if (seen++ < finder.terms()) continue;
            finder.add(*entry.count);
            // Looking costs as much as many terms of a narrow strip.
            const bool looks = finder.terms() % (finder.terms() / 256 + 1) == 0;
            if (looks && finder.looks_settled()) rule = finder.exact_rule(run.runtime().halt);
            if (rule) run.ask([] { return false; });
        }
    };
    const Report report = run.perform([&](Report&) {
        for (std::int64_t terms = 256;; terms *= 16) {
            const SideRange fixed{side, side};
            const SideRange lengths{
                first, static_cast<int>(std::min<std::int64_t>(first + terms * step, longest)),
                step};
            const Table table{sequence.family, rows_grow ? lengths : fixed,
                              rows_grow ? fixed : lengths};
            check_table(table);
            seen = 0;
            count_table_within(run, table, take);
            if (lengths.last == longest)
                throw OutOfReach(fmt::format(
                    "the {} terms up to the longest board confirm no recurrence", finder.terms()));
        }
    });
    if (!rule) return {report.outcome, {}, finder.terms()};
    return {Outcome::complete,
            Recurrence{std::move(rule->coefficients), step,
                       first + static_cast<int>(rule->first) * step, 2 * rule->first,
                       finder.terms() - 2 * rule->first},
            finder.terms()};
}

}  // namespace ktour
