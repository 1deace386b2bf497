#include "ktour/estimate.hpp"

#include <fmt/core.h>

#include <cmath>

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
    if (count->mean >= SampledCount::most) return "an estimate: more than 1e+280";
    return fmt::format(
        "about {:.3g} +/- {:.1g} (an estimate, with its standard error over {} samples)",
        count->mean, count->standard_error, count->samples);
}

std::string search_words(const std::optional<SearchEstimate>& search) {
    if (!search) return fmt::format("takes at most {} squares", max_search_squares);
    return fmt::format("about {} and {} of memory ({:.2g} tries)", time_text(search->time.count()),
                       size_text(search->memory), search->tries);
}

std::string sweep_words(const std::optional<SweepEstimate>& sweep) {
    if (!sweep) return "cannot use clues";
    std::string words;
    if (std::isfinite(sweep->counters)) {
        const SweepNeeds& needs = sweep->needs;
        words = fmt::format("about {} and {} of memory", time_text(sweep->time.count()),
                            size_text(needs.memory));
        if (needs.scratch > 0) {
            words += fmt::format(
                ", with {} of scratch space\n        memory: at least {}; {} to do without scratch "
                "space",
                size_text(needs.scratch), size_text(needs.least_memory),
                size_text(needs.full_memory));
        }
        words += fmt::format(
            "\n        {:.2g} counters on a frontier of {}, {}", sweep->counters, sweep->frontier,
            sweep->planned ? "from its plan" : "a rough guess; --thorough plans it");
    }
    if (sweep->refusal)
        words += (words.empty() ? "" : "\n        ") + ("out of reach here: " + *sweep->refusal);
    return words;
}

std::string estimate_text(const Estimate& estimate) {
    if (estimate.proof) {
        return fmt::format("count:  exactly {}, at no cost: {}\n", estimate.proof->tours,
                           estimate.proof->reason);
    }
    return fmt::format(
        "count:  {}\nsearch: {}\nsweep:  {}\nauto:   takes the {}; times are for {} here\n",
        count_words(estimate.count), search_words(estimate.search), sweep_words(estimate.sweep),
        name(estimate.method), counted(estimate.threads, "thread"));
}

}  // namespace

ExitCode estimate_command(const Arguments& arguments, Log& log) {
    const Problem problem = problem_of(arguments);
    Reporter reporter(log, arguments, problem, "Estimating");
    const Estimate result = estimate(problem, watched_options(arguments, reporter),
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
