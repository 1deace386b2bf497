// The path of every count: problem, instance, plan, tasks, report.
#include <fmt/format.h>

#include <algorithm>

#include "count/plan.hpp"

namespace ktour {
namespace {

/// Makes up the rechecks of the terms that an earlier run finished. It comes last, when the
/// checkpoint has no term in hand.
void recheck_terms(Run& run, Plan& plan, std::size_t terms) {
    const std::int64_t asked = run.options.rechecks;
    for (std::size_t index = 0; index < terms; ++index) {
        const TermResult finished = run.report.terms[index];
        if (finished.slices.empty() ||
            std::ranges::count_if(finished.slices, &SliceCount::rechecked) >= asked)
            continue;
        std::unique_ptr<TermPlan> term_plan;
        std::unique_ptr<Tasks> tasks;
        run.plan([&] {
            term_plan = plan.take(index);
            tasks = term_plan->make_rechecks(finished);
        });
        if (tasks) run.recheck(index, *tasks);
    }
    if (const int rechecked = slices_rechecked(run.report); rechecked < asked) {
        run.observer.warned(fmt::format(
            "{} of the {} slices asked for are rechecked: no other has a mirror image that is not "
            "itself",
            rechecked, asked));
    }
}

void count_terms(Run& run, Plan& plan) {
    const std::vector<Term>& terms = plan.terms().all();
    if (run.options.slice &&
        (terms.size() > 1 || run.problem.breakdown != Breakdown::none || run.instance.distinct))
        throw Error("a slice is of one sweep, and this count is made of several");
    plan.announce();
    run.begin(plan.method(), plan.terms());
    if (plan.goes_back() && count_by_going_back(run, plan.terms())) return;
    const std::size_t finished_earlier = run.report.terms.size();
    for (std::size_t index = finished_earlier; index < terms.size(); ++index) {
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
    recheck_terms(run, plan, finished_earlier);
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

int slices_rechecked(const Report& report) {
    std::ptrdiff_t slices = 0;
    for (const TermResult& term : report.terms)
        slices += std::ranges::count_if(term.slices, &SliceCount::rechecked);
    return static_cast<int>(slices);
}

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
