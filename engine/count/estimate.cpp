#include "ktour/estimate.hpp"

#include "count/plan.hpp"
#include "count/trial.hpp"
#include "ktour/text.hpp"
#include "search/tree.hpp"

namespace ktour {
namespace {

void fill(Run& run, Effort effort, Estimate& result) {
    Plan plan(run);
    result.proof = plan.proof();
    if (!result.proof && plan.terms().to_count() == 0) {
        result.proof = Proof{0, "an argument rules out every case"};
    }
    if (result.proof) return;
    result.method = plan.method();
    const auto terms = static_cast<double>(plan.terms_of(Method::search).to_count());
    const auto estimate_by = [&](Method method) {
        if (plan.terms_of(method).to_count() == 0) return;
        TermPlan* term = nullptr;
        run.plan([&] { term = &plan.first_term(method); });
        term->estimate(terms, effort, result);
    };
    if (is_searchable(*run.instance.graph)) estimate_by(Method::search);
    // One term's sample says nothing of the number of tours in another that is folded otherwise.
    if (run.instance.wanted_symmetry() != nullptr) result.count.reset();
    if (plan.obstacle()) return;
    estimate_by(Method::sweep);
    if (!result.sweep) return;
    const std::optional<SweepEstimate> sweep = result.sweep;
    estimate_by(Method::halves);
    // A board with no room for two halves is swept whole, and gave that estimate a second time.
    result.sweep = sweep;

    constexpr Seconds quick_count = std::chrono::seconds(10);
    const bool sampled = result.count && result.count->is_reliable && result.count->mean > 0;
    if (sampled || !sweep->planned || sweep->refusal || sweep->time > quick_count) return;
    if (const auto answer = trial(run, run.problem, Method::sweep, quick_count).answer)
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
    Run run(problem, free, {});
    run.forecast_threads = threads;
    Estimate result{.threads = threads, .shards = options.shard.count};
    try {
        fill(run, effort, result);
    } catch (const Halted&) {
        result.outcome = run.supervisor.cause();
    }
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
