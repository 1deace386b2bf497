// The path of every count: problem, instance, plan, tasks, report.
#include "count/plan.hpp"

namespace ktour {
namespace {

void count_terms(Run& run, Plan& plan) {
    plan.announce();
    run.begin(plan.method(), plan.terms());
    if (plan.goes_back() && count_by_going_back(run, plan.terms())) return;
    const std::vector<Term>& terms = plan.terms().all();
    for (std::size_t index = run.report.terms.size(); index < terms.size(); ++index) {
        if (const std::optional<Proof>& proof = terms[index].proof) {
            // The first shard has all of a proved term.
            run.finish_term({run.options.shard.index == 1 ? proof->tours : 0});
            continue;
        }
        if (terms.size() > 1) run.observer.term_begins(index, terms.size(), terms[index].label);
        std::unique_ptr<TermPlan> term_plan;
        std::unique_ptr<Tasks> tasks;
        run.plan([&] {
            term_plan = plan.take(index);
            tasks = term_plan->make_tasks();
        });
        run.execute(*tasks);
    }
}

/// False if the plan has changed to another method, which is still to be tried.
bool try_to_count(Run& run, Plan& plan) {
    try {
        count_terms(run, plan);
        return true;
    } catch (const OutOfReach& error) {
        if (!plan.fall_back(error.what())) throw OutOfReach(plan.refusals());
        return false;
    }
}

Result result_of(const Report& report) {
    Result result{.outcome = report.outcome, .method = report.method};
    if (report.answer) result.count = report.answer->count.get_str();
    return result;
}

}  // namespace

Report run_count(const Problem& problem, const Options& options, const Tuning& tuning) {
    Run run(problem, options, tuning);
    std::optional<Plan> plan;
    try {
        plan.emplace(run);
        while (!try_to_count(run, *plan)) {
        }
    } catch (const Halted&) {
        return run.end(nullptr);
    } catch (const Error&) {
        run.checkpoint.withdraw_if_empty();
        throw;
    }
    return run.end(&plan->terms());
}

Report run_count(const Problem& problem, const Options& options) {
    return run_count(problem, options, {});
}

Result count(const Problem& problem, const Options& options) {
    if (options.shard.count != 1) throw Error("a shard has no count of its own: use run_count");
    return result_of(run_count(problem, options));
}

Result for_each_tour(const Problem& problem, const std::function<bool(Tour)>& visit,
                     const Options& options) {
    return result_of(run_listing(problem, visit, options));
}

}  // namespace ktour
