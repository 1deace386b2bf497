#include "count/plan.hpp"

#include <fmt/format.h>

#include "ktour/text.hpp"
#include "methods/way_back.hpp"

namespace ktour {
namespace {

/// The method that the checkpoint or the options ask for, and why.
Choice asked_for(const CountRecord& record, const Options& options) {
    if (record.method != Method::automatic || record.holds_work) {
        const bool is_news = record.method != options.method && record.method != Method::automatic;
        return {record.method, is_news ? "as in the checkpoint" : ""};
    }
    if (record.split_depth) return {Method::search, "a split depth was given"};
    if (selects_halves(options)) return {Method::halves, "one of its options was given"};
    return {};
}

/// Prepares the first work of the plan's method.
Refusal check(Plan& plan, Candidates& candidates, const CountRecord& record,
              const SavedTerms& saved) {
    const Instance& instance = candidates.instance();
    const std::vector<Term>& terms = plan.terms->all();
    plan.first_term = record.finished.size();
    while (plan.first_term < terms.size() && terms[plan.first_term].proof) ++plan.first_term;
    if (plan.first_term >= terms.size()) return {};
    if (plan.choice.method == Method::sweep && can_go_back(candidates.setting(), instance) &&
        !obvious_cycles(tour_graph(instance))) {
        plan.way_back = std::make_unique<Rewind>(instance, candidates.setting().runtime);
        if (!plan.way_back->refusal()) return {};
        plan.warning =
            "one pass for all does not fit, so each is counted alone: " + *plan.way_back->refusal();
        plan.way_back.reset();
    }
    plan.first = candidates.take(plan.choice.method, plan.first_term);
    Refusal refusal = plan.first->prepare(saved(plan.first_term));
    if (refusal) plan.first.reset();
    return refusal;
}

std::string refusal_of(const std::map<Method, std::string>& refused, const CountRecord& record) {
    const auto& [first, cause] = *refused.begin();
    if (refused.size() == 1 && record.was_found)
        return fmt::format("{}. The checkpoint keeps to --method {}", cause, name(first));
    if (refused.size() == 1) return cause;
    std::string words = "no method fits";
    for (const auto& [method, why] : refused)
        words += fmt::format(". With --method {}, {}", name(method), why);
    return words;
}

}  // namespace

Plan outline_plan(Candidates& candidates, const CountRecord& record) {
    const Setting& setting = candidates.setting();
    const Choice asked = asked_for(record, setting.options);
    if (asked.method != Method::automatic && !is_search(asked.method) && candidates.obstacle())
        throw Error("the sweep cannot " + *candidates.obstacle() + ": use the search");
    Plan plan{asked, candidates.terms(asked.method)};
    if (record.holds_work) return plan;
    plan.proof = proof_for(setting.problem, candidates.instance(), asked.method);
    if (!plan.proof && plan.terms->all().size() == 1) plan.proof = plan.terms->all().front().proof;
    if (plan.proof) {
        plan.choice.reason.clear();
    } else if (asked.method == Method::automatic) {
        plan.choice = choose_method(candidates);
        plan.terms = candidates.terms(plan.choice.method);
    } else if (is_search(asked.method) && !record.was_found && plan.terms->to_count() > 0) {
        plan.warning = warning_for(asked.method, candidates);
    }
    return plan;
}

Plan make_plan(Setting& setting, const Instance& instance, const CountRecord& record,
               const SavedTerms& saved) {
    Candidates candidates(setting, instance);
    Plan plan = outline_plan(candidates, record);
    if (setting.options.slice &&
        (plan.terms->all().size() > 1 || setting.problem.breakdown != Breakdown::none ||
         instance.distinct))
        throw Error("a slice is of one sweep, and this count is made of several");
    if (record.finished.size() > plan.terms->all().size()) throw Unfit();
    std::map<Method, std::string> refused;
    while (const Refusal refusal = check(plan, candidates, record, saved)) {
        refused[plan.choice.method] = *refusal;
        const std::optional<Method> other =
            plan.choice.is_free ? stand_in(candidates, refused) : std::nullopt;
        if (!other) {
            plan.refusal = refusal_of(refused, record);
            break;
        }
        plan.choice = {*other, *refusal, true};
        plan.terms = candidates.terms(*other);
        plan.warning.clear();
    }
    return plan;
}

}  // namespace ktour
