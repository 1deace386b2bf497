#include "count/estimate.hpp"

#include <fmt/core.h>

#include <cmath>

#include "commands.hpp"
#include "count/json.hpp"
#include "job_arguments.hpp"
#include "output.hpp"
#include "reporter.hpp"
#include "run/units.hpp"
#include "search/sampling.hpp"
#include "summary.hpp"

namespace ktour::cli {
namespace {

std::string count_words(const std::optional<SampledCount>& count) {
    if (!count)
        return fmt::format("no estimate: sampling takes at most {} squares", max_search_squares);
    if (count->mean == 0) return fmt::format("no estimate: {} samples met no tour", count->samples);
    if (count->mean >= TreeSample::most / 1e3) return "an estimate: more than 1e+280";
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

Json estimate_json(const Job& job, const Estimate& estimate) {
    Json json{{"format", 1},
              {"complete", false},
              {"count", nullptr},
              {"problem", to_json(job.subject)},
              {"method", name(estimate.method)},
              {"threads", estimate.threads}};
    if (const auto& proof = estimate.proof) {
        json["complete"] = true;
        json["count"] = std::to_string(proof->tours);
        json["reason"] = proof->reason;
    }
    if (const auto& count = estimate.count) {
        json["estimate"] = {{"mean", count->mean},
                            {"standard_error", count->standard_error},
                            {"samples", count->samples}};
    }
    if (const auto& search = estimate.search) {
        json["search"] = {{"seconds", search->time.count()},
                          {"memory", search->memory},
                          {"tries", search->tries}};
    }
    if (const auto& sweep = estimate.sweep) {
        json["sweep"] = {{"seconds", sweep->time.count()},
                         {"memory", sweep->needs.memory},
                         {"scratch", sweep->needs.scratch},
                         {"least_memory", sweep->needs.least_memory},
                         {"full_memory", sweep->needs.full_memory},
                         {"counters", sweep->counters},
                         {"frontier", sweep->frontier},
                         {"planned", sweep->planned},
                         {"in_reach", !sweep->refusal}};
    }
    add_build(json, job.cpu);
    return json;
}

}  // namespace

ExitCode estimate_command(const Arguments& arguments, Log& log) {
    const Job job = job_of(arguments);
    Reporter reporter(log, arguments, job, "Estimating");
    const Estimate result =
        estimate(job, arguments.has("thorough") ? Effort::thorough : Effort::quick, reporter);
    reporter.open();
    log.clear_bar();
    if (result.outcome != Outcome::complete) {
        log.warn("stopped before the estimate was made");
    } else {
        print(arguments.has("json") ? estimate_json(job, result).dump() + "\n"
                                    : estimate_text(result));
    }
    return exit_code(result.outcome);
}

}  // namespace ktour::cli
