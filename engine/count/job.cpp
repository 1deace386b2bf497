#include "count/job.hpp"

#include "count/method_choice.hpp"
#include "count/terms.hpp"
#include "run/units.hpp"

namespace ktour {
namespace {

/// The value of a term that an argument settles. The first shard has all of it.
TermResult proved_term(const Term& term, Shard shard) {
    return {shard.index == 1 ? term.proof->tours : 0};
}

void warn_if_sweep_is_faster(Session& session, const Question& question, Method method) {
    const Forecast times = forecast(session.job.subject, question, tree_kind(method));
    constexpr Seconds worth_a_word = std::chrono::seconds(2);
    if (times.search && times.sweep && *times.search > std::max(worth_a_word, 10 * *times.sweep)) {
        session.observer.sweep_is_faster(*times.search, *times.sweep);
    }
}

struct Decision {
    Method method;
    /// Whether a search should step in if the sweep turns out not to fit the machine.
    bool may_fall_back = false;
};

Decision decide(Session& session, const Question& question) {
    const Job& job = session.job;
    if (const std::optional<Method> stored = session.stored_method()) {
        if (*stored != job.options.method) session.observer.chose(*stored, "as in the checkpoint");
        return {*stored};
    }
    const bool depth_given = job.options.split_depth.has_value();
    const bool automatic = job.options.method == Method::automatic;
    const Method asked = automatic && depth_given ? Method::search : job.options.method;
    if (asked == Method::sweep && question.shape == Shape::numberings) {
        throw Error(
            "the sweep cannot use clues other than the first and last steps: use the search");
    }
    if (const std::optional<Proof> proof = proof_for(job.subject.problem, question, asked)) {
        session.observer.proved(*proof);
        return {asked};
    }
    if (asked != Method::automatic) {
        if (automatic) session.observer.chose(asked, "a split depth was given");
        if (asked != Method::sweep) warn_if_sweep_is_faster(session, question, asked);
        return {asked};
    }
    const Forecast times = forecast(job.subject, question, TreeKind::pruned);
    const MethodChoice choice = choose_method(question, times);
    session.observer.chose(choice.method, choice.reason);
    // Shards must all choose alike, and a checkpoint has recorded the choice by then.
    const bool free_to_change = job.shard.count == 1 && !session.has_checkpoint();
    return {choice.method, free_to_change && times.search && !times.search_is_lower_bound &&
                               *times.search < std::chrono::minutes(1)};
}

Report run_terms(Session& session, const Question& question, Method method) {
    const Recipe recipe(session.job.subject, question, method);
    session.begin(method, recipe);
    const std::vector<Term>& terms = recipe.terms();
    for (std::size_t index = session.report.terms.size(); index < terms.size(); ++index) {
        const Term& term = terms[index];
        if (term.proof) {
            session.finish_term(proved_term(term, session.job.shard));
            continue;
        }
        if (terms.size() > 1) session.observer.term_begins(index, terms.size(), term.label);
        std::optional<TermResult> result =
            method == Method::sweep ? sweep_term(session, term) : search_term(session, term);
        if (!result) break;
        session.finish_term(std::move(*result));
    }
    return session.end(recipe);
}

}  // namespace

std::string_view name(Method method) {
    constexpr std::array<std::string_view, 4> names{"auto", "search", "sweep", "naive"};
    return names[static_cast<std::size_t>(method)];
}

Report run_count(const Job& job, Observer& observer) {
    const Question question = question_of(job.subject);
    Session session(job, observer);
    const Decision decision = decide(session, question);
    try {
        return run_terms(session, question, decision.method);
    } catch (const OutOfReach& error) {
        if (!decision.may_fall_back) throw;
        observer.chose(Method::search, error.what());
    }
    session.report.terms.clear();
    return run_terms(session, question, Method::search);
}

Report run_listing(const Job& job, const std::function<bool(Tour)>& visit, Observer& observer) {
    if (job.options.method == Method::sweep)
        throw Error("the sweep counts tours but cannot list them");
    if (!job.options.checkpoint.empty()) throw Error("a listing cannot keep a checkpoint");
    const Question question = question_of(job.subject);
    Session session(job, observer);
    const Method method = job.options.method == Method::naive ? Method::naive : Method::search;
    // Both methods hand over each tour once, so the search's recipe serves for either.
    const Recipe recipe(job.subject, question, Method::search);
    session.begin(method, recipe);
    if (const std::optional<Proof> proof = proof_for(job.subject.problem, question, method)) {
        observer.proved(*proof);
        const Square only = question.graph->place(0);
        if (proof->tours == 0 || visit({&only, 1})) session.finish_term({proof->tours});
    } else if (std::optional<TermResult> result =
                   list_term(session, recipe.terms().front(), visit)) {
        session.finish_term(std::move(*result));
    }
    return session.end(recipe);
}

}  // namespace ktour
