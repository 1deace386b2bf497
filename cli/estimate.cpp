#include "ktour/estimate.hpp"

#include <fmt/format.h>

#include "commands.hpp"
#include "ktour/system.hpp"
#include "ktour/text.hpp"
#include "output.hpp"
#include "problem_arguments.hpp"
#include "reporter.hpp"
#include "summary.hpp"
#include "values.hpp"

namespace ktour::cli {
namespace {

std::string count_line(const Estimate& estimate) {
    if (estimate.proof) {
        return fmt::format("count:  exactly {}, at no cost: {}\n", estimate.proof->tours,
                           estimate.proof->reason);
    }
    if (estimate.exact)
        return "count:  exactly " + estimate.exact->get_str() + ", since a sweep was quick\n";
    const SampledCount& count = estimate.count.value();
    if (!count.is_reliable) return "count:  no estimate: " + count.trouble + "\n";
    return fmt::format(
        "count:  about {} +/- {:.2g}% (an estimate, with its standard error over {})\n",
        count.value, 100 * count.relative_error, counted(count.samples, "run"));
}

std::string search_words(const std::optional<SearchEstimate>& search) {
    if (!search) return fmt::format("takes at most {} squares", max_search_squares);
    if (search->time > SearchEstimate::out_of_reach)
        return fmt::format("out of reach ({:.2g} tries)", search->tries);
    return fmt::format("about {} and {} of memory ({:.2g} tries)", time_text(search->time.count()),
                       size_text(search->memory), search->tries);
}

constexpr std::string_view next_line = "\n        ";

std::string refusal_words(const std::optional<std::string>& refusal) {
    return refusal ? fmt::format("{}out of reach here: {}", next_line, *refusal) : "";
}

std::string cost_words(Seconds time, const SweepNeeds& needs) {
    const std::string words =
        fmt::format("about {} and {} of memory", time_text(time.count()), size_text(needs.memory));
    return needs.scratch == 0
               ? words
               : fmt::format("{}, with {} of scratch space", words, size_text(needs.scratch));
}

std::string sweep_words(const std::optional<SweepEstimate>& sweep) {
    if (!sweep) return "does not apply";
    if (!sweep->planned) return "too wide" + refusal_words(sweep->refusal);
    return fmt::format("{}{}{:.2g} counters on a frontier of {}; a budget of {} would do{}",
                       cost_words(sweep->time, sweep->needs), next_line, sweep->counters,
                       sweep->frontier, size_text(sweep->needs.least_memory),
                       refusal_words(sweep->refusal));
}

std::string halves_words(const std::optional<HalvesEstimate>& halves, int shards) {
    if (!halves) return "do not apply";
    if (!halves->planned) return "too wide" + refusal_words(halves->refusal);
    std::string words = fmt::format(
        "{}{}{} across a cut of {}; a budget of {} would do",
        cost_words(halves->time, {.memory = halves->memory, .scratch = halves->scratch}), next_line,
        counted(halves->slices, "slice"), halves->cut, size_text(halves->least_memory));
    if (shards > 1) {
        words += fmt::format("{}in {} shards: {} for the base, and then {} for the slowest",
                             next_line, shards, time_text(halves->base_time.count()),
                             time_text(halves->slowest_shard.count()));
    }
    return words + refusal_words(halves->refusal);
}

std::string estimate_text(const Estimate& estimate) {
    if (estimate.proof) return count_line(estimate);
    return fmt::format(
        "{}search: {}\nsweep:  {}\nhalves: {}\nauto:   takes the {}; times are for {}, "
        "each with a core\n",
        count_line(estimate), search_words(estimate.search), sweep_words(estimate.sweep),
        halves_words(estimate.halves, estimate.shards), name(estimate.method),
        counted(estimate.threads, "thread"));
}

ExitCode estimate_precisely(const Arguments& arguments, const Problem& problem, Reporter& reporter,
                            Log& log) {
    for (const char* const other : {"thorough", "shards", "slice-on", "by-start", "by-move"})
        arguments.refuse_both("precision", other);
    const Stopwatch clock;
    const Precision precision{*arguments.get("precision", parse_precision), seed_of(arguments)};
    const Estimate result =
        estimate_count(problem, precision, watched_options(arguments, problem.board, reporter));
    reporter.open();
    log.clear_bar();
    if (result.outcome != Outcome::complete) log.warn("stopped before the precision was reached");
    if (!result.count && !result.proof) return exit_code(result.outcome);
    print(arguments.has("json") ? estimate_json(problem, result) + "\n" : count_line(result));
    if (result.proof) return ExitCode::done;
    const SampledCount& count = *result.count;
    if (count.is_reliable) {
        log.info(fmt::format("Sampled {} of {} with --seed {}, in {}",
                             counted(count.samples, "run"), counted(count.particles, "particle"),
                             precision.seed, time_text(clock.elapsed().count())));
    }
    if (result.outcome != Outcome::complete) return exit_code(result.outcome);
    if (!count.is_reliable) throw Error("no estimate: " + count.trouble);
    if (count.relative_error > precision.relative_error)
        throw Error(
            "the precision cannot be reached: larger runs differ too much to tell an error");
    return ExitCode::done;
}

}  // namespace

ExitCode estimate_command(const Arguments& arguments, Log& log) {
    const Problem problem = problem_of(arguments, log);
    Reporter reporter(log, arguments, problem, "Estimating");
    if (arguments.has("precision")) return estimate_precisely(arguments, problem, reporter, log);
    const Estimate result =
        estimate(problem, watched_options(arguments, problem.board, reporter),
                 arguments.has("thorough") ? Effort::thorough : Effort::quick, seed_of(arguments));
    reporter.open();
    log.clear_bar();
    if (result.outcome != Outcome::complete) {
        log.warn("stopped before the estimate was made");
    } else {
        print(arguments.has("json") ? estimate_json(problem, result) + "\n"
                                    : estimate_text(result));
    }
    return exit_code(result.outcome);
}

}  // namespace ktour::cli
