#include <fmt/format.h>

#include "commands.hpp"
#include "json.hpp"
#include "output.hpp"
#include "problem_arguments.hpp"
#include "reporter.hpp"
#include "summary.hpp"
#include "values.hpp"

namespace ktour::cli {
namespace {

/// "3" or "3xn" for three rows, and "nx3" for three columns. The first board is the shortest that
/// has the given squares.
Sequence sequence_of(const Arguments& arguments) {
    arguments.allow_operands(1);
    if (arguments.operands().empty())
        throw Error("recurrence needs the number of rows, such as: recurrence 3 --closed");
    std::string_view text = arguments.operands().front();
    const bool rows_grow = text.starts_with("nx");
    if (rows_grow) text.remove_prefix(2);
    if (!rows_grow && text.ends_with("xn")) text.remove_suffix(2);
    const auto side = static_cast<int>(parse_number(text, 1, Board::max_area));
    const auto size_at = [&](int length) {
        return rows_grow ? BoardSize{length, side} : BoardSize{side, length};
    };

    const BoardSize large = size_at(std::min(Board::max_area / side, 1000));
    const Family roomy = family_of(arguments, large);
    int first = 1;
    for (const auto& [end, origin] : {std::pair(roomy.problem.from, roomy.from_origin),
                                      std::pair(roomy.problem.to, roomy.to_origin)}) {
        if (end)
            first = std::max(first, !rows_grow                 ? end->col + 1
                                    : origin == RowOrigin::top ? end->row + 1
                                                               : large.rows - end->row);
    }
    const auto step =
        arguments.get("step", [](std::string_view value) { return parse_number(value, 1, 1000); });
    return {family_of(arguments, size_at(first)),
            rows_grow ? Sequence::Side::rows : Sequence::Side::cols,
            static_cast<int>(step.value_or(1))};
}

std::string recurrence_text(const Recurrence& rule) {
    std::string text = fmt::format("order {}\nstep {}\nfrom {}\n", rule.coefficients.size(),
                                   rule.step, rule.first);
    for (const BigCount& coefficient : rule.coefficients) text += coefficient.get_str() + "\n";
    return text;
}

Json recurrence_json(const RecurrenceResult& result, const Problem& first) {
    Json json{{"format", 1},
              {"complete", result.recurrence.has_value()},
              {"problem", Json::parse(problem_json(first))},
              {"terms", result.terms}};
    if (const std::optional<Recurrence>& rule = result.recurrence) {
        json.update({{"order", rule->coefficients.size()},
                     {"step", rule->step},
                     {"from", rule->first},
                     {"confirming_terms", rule->terms_confirming},
                     {"coefficients", Json::array()}});
        for (const BigCount& coefficient : rule->coefficients)
            json["coefficients"].push_back(coefficient.get_str());
    }
    return json;
}

/// How many terms are needed is not known, so there is no percentage to show.
class TermReporter final : public Reporter {
public:
    using Reporter::Reporter;

    void board_done(const TableEntry& /*entry*/, Seconds /*took*/) override {}
    void progress(const Status& status) override {
        const auto line = [&] {
            return fmt::format("{} so far, and no recurrence yet", counted(status.done, "term"));
        };
        show_progress(0, line, [&] { return std::vector{line(), counted(status.done, "term")}; });
    }
};

}  // namespace

ExitCode recurrence_command(const Arguments& arguments, Log& log) {
    const Sequence sequence = sequence_of(arguments);
    const Problem& first = sequence.family.problem;
    TermReporter reporter(log, arguments, first, "Looking for a recurrence that begins with",
                          Preamble::none);
    const RecurrenceResult result =
        find_recurrence(sequence, watched_options(arguments, first.board, reporter));
    reporter.open();
    log.clear_bar();
    if (const std::optional<Recurrence>& rule = result.recurrence) {
        log.info(
            fmt::format("With the coefficients c1, c2, ...: a(n) = c1 a(n-{}) + c2 a(n-{}) + ..., "
                        "from n = {} on",
                        rule->step, 2 * rule->step, rule->first));
        log.info(fmt::format("{} determine it, and it predicts {} exactly",
                             counted(rule->terms_used, "term"),
                             counted(rule->terms_confirming, "further term")));
    } else {
        log.warn(fmt::format("stopped after {}, which confirm no recurrence",
                             counted(result.terms, "term")));
    }
    if (arguments.has("json")) {
        print(line_with_build(recurrence_json(result, first)));
    } else if (result.recurrence) {
        print(recurrence_text(*result.recurrence));
    }
    return exit_code(result.outcome);
}

}  // namespace ktour::cli
