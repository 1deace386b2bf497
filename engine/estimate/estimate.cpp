#include "ktour/estimate.hpp"

#include "count/plan.hpp"
#include "count/report_json.hpp"
#include "estimate/estimator.hpp"
#include "ktour/text.hpp"
#include "loop/run.hpp"
#include "runtime/machine.hpp"
#include "search/tree.hpp"

namespace ktour {
namespace {

void fill(Setting& setting, const Machine& machine, Effort effort, Estimate& result) {
    const Instance instance = make_instance(setting.problem, &setting.runtime);
    Candidates candidates(setting, instance);
    const Plan plan = outline_plan(candidates, {setting.problem});
    result.proof = plan.proof;
    if (!result.proof && plan.terms->to_count() == 0)
        result.proof = Proof{0, "an argument rules out every case"};
    if (result.proof) return;
    result.method = plan.choice.method;
    const Estimator estimator{setting, machine, effort,
                              static_cast<double>(candidates.terms(Method::search)->to_count())};
    if (const Term* const term = candidates.terms(Method::search)->first_to_count();
        term != nullptr && is_searchable(*instance.graph))
        estimate_search(estimator, instance, term->instance, result);
    // One term's sample says nothing of the number of tours in another that is folded otherwise.
    if (instance.wanted_symmetry() != nullptr) result.count.reset();
    const Term* const term =
        candidates.obstacle() ? nullptr : candidates.terms(Method::sweep)->first_to_count();
    if (term == nullptr) return;
    const SweepEstimate& sweep = result.sweep.emplace(estimate_sweep(estimator, term->instance));
    result.halves = estimate_halves(estimator, term->instance);

    constexpr Seconds quick_count = std::chrono::seconds(10);
    const bool sampled = result.count && result.count->is_reliable && result.count->mean > 0;
    const bool fits_here =
        sweep.needs.full_memory < static_cast<double>(setting.runtime.memory.room());
    if (sampled || !sweep.planned || !fits_here || sweep.time > quick_count) return;
    if (const auto answer = estimator.trial(Method::sweep, quick_count).answer)
        result.exact = answer->count;
}

}  // namespace

Estimate estimate(const Problem& problem, const Options& options, Effort effort) {
    Options free = options;
    free.method = Method::automatic;
    free.split_depth.reset();
    free.checkpoint.clear();
    const int threads = options.threads.value_or(default_threads());
    if (threads <= Options::max_threads) free.threads = std::min(threads, default_threads());
    Run run(free);
    Runtime& runtime = run.runtime();
    Estimate result{.threads = threads, .shards = options.shard.count};
    const auto command = [&](const Report& report) {
        Setting setting{problem, free, division_of(report.numbering), runtime, run.observer()};
        fill(setting, {options.memory.value_or(runtime.memory.budget()), runtime.scratch, threads},
             effort, result);
    };
    result.outcome = run.perform(command).outcome;
    return result;
}

std::string estimate_json(const Problem& problem, const Estimate& estimate) {
    Json json{{"format", 1},
              {"complete", false},
              {"count", nullptr},
              {"problem", to_json(problem)},
              {"method", name(estimate.method)},
              {"threads", estimate.threads}};
    if (const auto& proof = estimate.proof) {
        json["complete"] = true;
        json["count"] = std::to_string(proof->tours);
        json["reason"] = proof->reason;
    }
    if (estimate.exact) {
        json["complete"] = true;
        json["count"] = estimate.exact->get_str();
    }
    if (const auto& count = estimate.count) {
        json["estimate"] = {{"mean", count->mean},
                            {"standard_error", count->standard_error},
                            {"samples", count->samples},
                            {"reliable", count->is_reliable}};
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
    if (const auto& halves = estimate.halves) {
        json["halves"] = {{"cut", halves->cut},
                          {"slices", halves->slices},
                          {"planned", halves->planned},
                          {"in_reach", !halves->refusal}};
        if (halves->planned) {
            json["halves"].update({{"seconds", halves->time.count()},
                                   {"base_seconds", halves->base_time.count()},
                                   {"slowest_shard_seconds", halves->slowest_shard.count()},
                                   {"memory", halves->memory},
                                   {"scratch", halves->scratch}});
        }
    }
    json["shards"] = estimate.shards;
    add_build(json, best_cpu_path());
    return json.dump();
}

}  // namespace ktour
