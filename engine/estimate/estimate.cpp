#include "ktour/estimate.hpp"

#include <fmt/format.h>

#include <cmath>

#include "count/outlook.hpp"
#include "count/plan.hpp"
#include "count/report_json.hpp"
#include "estimate/sampled_count.hpp"
#include "ktour/text.hpp"
#include "loop/run.hpp"
#include "runtime/machine.hpp"
#include "search/tree.hpp"

namespace ktour {
namespace {

/// Makes the count, with the threads of this run and the memory that it has left, unless that takes
/// longer than `limit`.
std::optional<Answer> count_quickly(const Setting& setting, Seconds limit) {
    Runtime& runtime = setting.runtime;
    Grant grant(&runtime.memory);
    grant.grow(runtime.memory.room(), "a quick count");
    return run_count(setting.problem,
                     {.method = Method::sweep,
                      .threads = runtime.arena.threads(),
                      .memory = grant.bytes(),
                      .scratch = runtime.scratch,
                      .time_limit = limit,
                      .on_progress = [&](const Progress&) { runtime.halt.check(); }})
        .answer;
}

void add_search(Candidates& candidates, Estimate& result) {
    const Term* const term = candidates.terms(Method::search)->first_to_count();
    const Instance& instance = candidates.instance();
    if (term == nullptr || !is_searchable(*instance.graph)) return;
    const Forecast& forecast = candidates.forecast(Method::search);
    candidates.describe(Method::search, result);
    result.search = {
        result.search->tries * static_cast<double>(candidates.terms(Method::search)->to_count()),
        forecast.cost.wall, forecast.needs.memory};
}

void add_sweeps(Candidates& candidates, Estimate& result) {
    const Machine& machine = candidates.setting().machine;
    candidates.describe(Method::halves, result);
    if (result.halves) {
        HalvesEstimate& halves = *result.halves;
        const Forecast& forecast = candidates.forecast(Method::halves);
        const Seconds time = forecast.cost.wall;
        // So far its times are those of the first term.
        for (Seconds* const part : {&halves.base_time, &halves.slowest_shard})
            *part *= halves.planned ? time / halves.time : 0;
        halves.time = time;
        halves.memory = forecast.needs.memory;
        halves.scratch = forecast.needs.scratch;
        halves.least_memory = forecast.needs.least_memory;
        halves.refusal = refusal_of(forecast, machine);
    }
    candidates.describe(Method::sweep, result);
    SweepEstimate& sweep = result.sweep.value();
    const Forecast& forecast = candidates.forecast(Method::sweep);
    sweep.time = forecast.cost.wall;
    sweep.budget = static_cast<double>(machine.memory);
    sweep.needs = forecast.needs;
    sweep.refusal = refusal_of(forecast, machine);
}

void fill(Run& run, Setting& setting, Estimate& result) {
    constexpr double rough_error = 0.01;
    constexpr Seconds patience = std::chrono::seconds(2);
    const Instance instance = make_instance(setting.problem, &setting.runtime);
    Candidates candidates(setting, instance);
    const Plan plan = make_plan(candidates, {setting.problem});
    result.proof = plan.proof;
    if (!result.proof && plan.terms->to_count() == 0)
        result.proof = Proof{0, "an argument rules out every case"};
    if (result.proof) return;
    result.method = plan.choice.method;
    add_search(candidates, result);
    sample_count(run, setting.problem, instance, {rough_error, result.seed}, patience, result);
    if (result.proof) return;
    if (candidates.obstacle() || candidates.terms(Method::sweep)->to_count() == 0) return;
    add_sweeps(candidates, result);

    constexpr Seconds quick_count = std::chrono::seconds(5);
    const SweepEstimate& sweep = *result.sweep;
    const bool sampled = result.count->is_reliable;
    const bool fits_here =
        sweep.needs.full_memory < static_cast<double>(setting.runtime.memory.room());
    const Seconds time =
        candidates.forecast(Method::sweep).cost.work / setting.runtime.arena.threads();
    if (sampled || !sweep.planned || !fits_here || time > quick_count / 2) return;
    if (const std::optional<Answer> answer = count_quickly(setting, quick_count))
        result.exact = answer->count;
}

Json json_of(const SampledCount& count, std::uint64_t seed) {
    Json json{{"value", nullptr},
              {"relative_error", nullptr},
              {"mean", nullptr},
              {"standard_error", nullptr},
              {"samples", count.samples},
              {"particles", count.particles},
              {"reliable", count.is_reliable},
              {"seed", std::to_string(seed)}};
    if (!count.is_reliable) {
        json["reason"] = count.trouble;
        return json;
    }
    json.update({{"value", count.value}, {"relative_error", count.relative_error}});
    if (std::isfinite(count.mean))
        json.update({{"mean", count.mean}, {"standard_error", count.standard_error}});
    return json;
}

}  // namespace

Estimate estimate(const Problem& problem, const Options& options, Effort effort,
                  std::uint64_t seed) {
    constexpr double thorough_care = 16;
    check_options(options);
    Options free = options;
    free.method = Method::automatic;
    free.split_depth.reset();
    free.checkpoint.clear();
    free.shard = {};
    const int threads = options.threads.value_or(default_threads());
    if (threads <= Options::max_threads) free.threads = std::min(threads, default_threads());
    Run run(free);
    Runtime& runtime = run.runtime();
    Estimate result{.threads = threads, .shards = options.shard.count, .seed = seed};
    const auto command = [&](const Report& report) {
        Setting setting{problem, free, division_of(report.numbering), runtime, run.observer()};
        const bool is_here = options.memory.value_or(0) <= available_memory();
        setting.machine = {options.memory.value_or(runtime.memory.budget()),
                           is_here ? runtime.scratch : "", threads};
        setting.shards = result.shards;
        setting.care = effort == Effort::thorough ? thorough_care : 1;
        fill(run, setting, result);
    };
    result.outcome = run.perform(command).outcome;
    return result;
}

Estimate estimate_count(const Problem& problem, Precision precision, const Options& options) {
    if (!(precision.relative_error >= Precision::finest &&
          precision.relative_error <= Precision::coarsest)) {
        throw Error(fmt::format("the precision must be from {:g}% to {:g}%",
                                100 * Precision::finest, 100 * Precision::coarsest));
    }
    if (!options.checkpoint.empty() || options.shard.count != 1 || selects_halves(options) ||
        problem.breakdown != Breakdown::none)
        throw Error("a precise estimate has no checkpoint, no shards, no slices and no breakdown");
    Run run(options);
    Estimate result{.threads = run.runtime().arena.threads(), .seed = precision.seed};
    const auto command = [&](const Report&) {
        const Instance instance = make_instance(problem, &run.runtime());
        result.proof = prove(problem, instance);
        if (!result.proof)
            sample_count(run, problem, instance, {precision.relative_error, precision.seed}, {},
                         result);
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
    if (estimate.count) json["estimate"] = json_of(*estimate.count, estimate.seed);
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
                                   {"least_memory", halves->least_memory},
                                   {"scratch", halves->scratch}});
        }
    }
    json["shards"] = estimate.shards;
    add_build(json, best_cpu_path());
    return json.dump();
}

}  // namespace ktour
