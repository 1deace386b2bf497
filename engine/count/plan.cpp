#include "count/plan.hpp"

#include <fmt/format.h>

#include "count/outlook.hpp"
#include "ktour/text.hpp"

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

Refusal check(const Plan& plan, Candidates& candidates, const CountRecord& record) {
    if (next_to_count(plan, record) == plan.terms->all().size()) return {};
    return refusal_of(candidates.forecast(plan.choice.method), candidates.setting().machine,
                      record.holds_work ? Start::resumed : Start::afresh);
}

std::string words_for(const std::map<Method, std::string>& refused, const CountRecord& record) {
    const auto& [first, cause] = *refused.begin();
    if (refused.size() == 1 && record.was_found)
        return fmt::format("{}. The checkpoint keeps to --method {}", cause, name(first));
    if (refused.size() == 1) return cause;
    std::string words = "no method fits";
    for (const auto& [method, why] : refused)
        words += fmt::format(". With --method {}, {}", name(method), why);
    return words;
}

/// The method and the terms, with nothing checked.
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

}  // namespace

std::size_t next_to_count(const Plan& plan, const CountRecord& record) {
    const std::vector<Term>& terms = plan.terms->all();
    std::size_t term = record.finished.size();
    while (term < terms.size() && terms[term].proof) ++term;
    return term;
}

Plan make_plan(Candidates& candidates, const CountRecord& record) {
    const Setting& setting = candidates.setting();
    Plan plan = outline_plan(candidates, record);
    if (setting.options.slice &&
        (plan.terms->all().size() > 1 || setting.problem.breakdown != Breakdown::none ||
         candidates.instance().distinct))
        throw Error("a slice is of one sweep, and this count is made of several");
    if (record.finished.size() > plan.terms->all().size()) throw Unfit();
    std::map<Method, std::string> refused;
    const Choice best = plan.choice;
    while (const Refusal refusal = check(plan, candidates, record)) {
        refused[plan.choice.method] = *refusal;
        const std::optional<Method> other =
            plan.choice.is_free ? stand_in(candidates, refused) : std::nullopt;
        if (!other) {
            return {.choice = best,
                    .terms = candidates.terms(best.method),
                    .refusal = words_for(refused, record)};
        }
        plan.choice = {*other, *refusal, true};
        plan.terms = candidates.terms(*other);
        plan.warning.clear();
    }
    return plan;
}

}  // namespace ktour
