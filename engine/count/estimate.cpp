#include "ktour/estimate.hpp"

#include "count/plan.hpp"
#include "ktour/text.hpp"

namespace ktour {
namespace {

void fill(Run& run, Effort effort, Estimate& result) {
    Plan plan(run);
    result.proof = plan.proof();
    if (!result.proof && plan.terms().to_count() == 0) {
        result.proof = Proof{0, "an argument rules out every start"};
    }
    if (result.proof) return;
    result.method = plan.method();
    const auto terms =
        static_cast<double>(Terms(run.problem, run.instance, Method::search).to_count());
    const auto estimate_by = [&](Method method) {
        TermPlan* term = nullptr;
        run.plan([&] { term = &plan.first_term(method); });
        term->estimate(terms, effort, result);
    };
    if (run.instance.graph->size() <= max_search_squares) estimate_by(Method::search);
    if (run.instance.shape != Shape::numberings) estimate_by(Method::sweep);
}

}  // namespace

Estimate estimate(const Problem& problem, const Options& options, Effort effort) {
    Options free = options;
    free.method = Method::automatic;
    free.split_depth.reset();
    free.checkpoint.clear();
    Run run(problem, free, {});
    Estimate result{.threads = run.arena.threads()};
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
    add_build(json, best_cpu_path());
    return json.dump();
}

}  // namespace ktour
