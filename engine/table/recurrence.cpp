// A strip's recurrence: its table is counted until the terms confirm a rule.
#include <fmt/format.h>

#include <algorithm>

#include "ktour/events.hpp"
#include "ktour/tables.hpp"
#include "sweep/store/needs.hpp"
#include "table/family.hpp"
#include "table/shortest_recurrence.hpp"
#include "table/table.hpp"
#include "terms/terms.hpp"

namespace ktour {
namespace {

/// The first boards of a wide strip are narrow the other way, and would be counted for hours before
/// one was refused. Throws OutOfReach.
void check_reach(const Family& family, BoardSize long_board, Runtime& runtime) {
    const Problem problem = problem_at(family, long_board);
    if (prove_by_size(problem, long_board)) return;
    const Instance instance = make_instance(problem, &runtime);
    if (proof_for(problem, instance, Method::sweep)) return;
    const Grant grant = grant_for_orders(*instance.graph, runtime.memory);
    const CycleGraph graph = tour_graph(instance);
    if (obvious_cycles(graph)) return;
    const RoughCost cost = choose_order(graph, *instance.graph, runtime).cost;
    if (const Refusal refusal = shortfall(cost, machine_of(runtime)))
        throw OutOfReach(fmt::format("{}x{}: {}", long_board.rows, long_board.cols, *refusal));
}

}  // namespace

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
        // No recurrence is confirmed by fewer terms, and an even length is the least often proved.
        constexpr std::int64_t least_terms = 50;
        const std::int64_t even = std::int64_t{2} * step;
        if (const std::int64_t length = even * (first / even + least_terms / 2);
            length <= longest) {
            const auto along = static_cast<int>(length);
            check_reach(sequence.family,
                        rows_grow ? BoardSize{along, side} : BoardSize{side, along}, run.runtime());
        }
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
