#include "ktour/estimate.hpp"

#include <fmt/format.h>

#include "commands.hpp"
#include "ktour/system.hpp"
#include "ktour/text.hpp"
#include "output.hpp"
#include "problem_arguments.hpp"
#include "reporter.hpp"
#include "summary.hpp"

namespace ktour::cli {
namespace {

std::string count_words(const std::optional<SampledCount>& count) {
    if (!count)
        return fmt::format("no estimate: sampling takes at most {} squares", max_search_squares);
    if (count->mean == 0) return fmt::format("no estimate: {} samples met no tour", count->samples);
    if (!count->is_reliable) {
        return fmt::format("no estimate: too few of {} samples met the typical tours",
                           count->samples);
    }
    if (count->mean >= SampledCount::most) return "an estimate: more than 1e+280";
    return fmt::format(
        "about {:.3g} +/- {:.1g} (an estimate, with its standard error over {} samples)",
        count->mean, count->standard_error, count->samples);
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
    if (estimate.proof) {
        return fmt::format("count:  exactly {}, at no cost: {}\n", estimate.proof->tours,
                           estimate.proof->reason);
    }
    const std::string count =
        estimate.exact ? "exactly " + estimate.exact->get_str() + ", since a sweep was quick"
                       : count_words(estimate.count);
    return fmt::format(
        "count:  {}\nsearch: {}\nsweep:  {}\nhalves: {}\nauto:   takes the {}; times are for {}, "
        "each with a core\n",
        count, search_words(estimate.search), sweep_words(estimate.sweep),
        halves_words(estimate.halves, estimate.shards), name(estimate.method),
        counted(estimate.threads, "thread"));
}

}  // namespace

ExitCode estimate_command(const Arguments& arguments, Log& log) {
    const Problem problem = problem_of(arguments, log);
    Reporter reporter(log, arguments, problem, "Estimating");
    const Estimate result = estimate(problem, watched_options(arguments, problem.board, reporter),
                                     arguments.has("thorough") ? Effort::thorough : Effort::quick);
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
