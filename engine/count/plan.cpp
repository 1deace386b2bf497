#include "count/plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "count/search_method.hpp"
#include "ktour/text.hpp"

namespace ktour {
namespace {

/// Under `auto` a search that would take longer is not worth starting, even with no other way.
constexpr Seconds hopeless = std::chrono::years(1000);
/// A sweep that takes less is a safer choice than a search of unknown length.
constexpr Seconds quick_sweep = std::chrono::seconds(10);
/// A search that takes less may stand in for a sweep that does not fit.
constexpr Seconds quick_search = std::chrono::minutes(1);
/// Halves are taken for a sweep of at least this time, if they need less than this part of it. The
/// forecasts leave out their copying of layers.
constexpr Seconds worth_halving = std::chrono::seconds(2);
constexpr double halves_margin = 0.8;
/// A search is worth a warning if it takes this long, and so many times a sweep's time.
constexpr Seconds worth_a_warning = std::chrono::seconds(2);
constexpr double far_slower = 10;

std::string rough(Seconds time) { return "roughly " + time_text(time.count()); }

std::size_t first_to_count(const Terms& terms) {
    const auto& all = terms.all();
    return std::ranges::find_if(all, [](const Term& term) { return !term.proof; }) - all.begin();
}

/// The method that the checkpoint or the options ask for.
Method method_asked(Run& run) {
    const Checkpoint& stored = run.checkpoint.stored();
    if (stored.method != Method::automatic || stored.holds_work()) return stored.method;
    if (stored.split_depth) return Method::search;
    return selects_halves(run.options) ? Method::halves : Method::automatic;
}

}  // namespace

Plan::Plan(Run& run)
    : run_(run),
      method_(method_asked(run)),
      obstacle_(sweep_obstacle(run.problem, run.instance, run.report.numbering)) {
    if (method_ != Method::automatic && !is_search(method_) && obstacle_)
        throw Error("the sweep cannot " + *obstacle_ + ": use the search");
    const Terms& terms = terms_of(method_);
    const bool named = method_ == run.options.method;
    const bool bound = run.checkpoint.was_found() && run.checkpoint.stored().method == method_ &&
                       method_ != Method::automatic;
    if (bound && !named) reason_ = "as in the checkpoint";
    if (run.checkpoint.stored().holds_work()) return;
    proof_ = proof_for(run.problem, run.instance, method_);
    if (!proof_ && terms.all().size() == 1) proof_ = terms.all().front().proof;
    if (proof_ || bound) return;
    if (method_ == Method::automatic) {
        run.plan([&] {
            choose();
            if (method_ == Method::sweep && !goes_back()) weigh_halves();
        });
    } else if (method_ == Method::halves) {
        if (!named) reason_ = "one of its options was given";
    } else if (is_search(method_)) {
        if (!named) reason_ = "a split depth was given";
        if (terms.to_count() > 0) run.plan([&] { warn_if_sweep_is_faster(); });
    }
}

void Plan::announce() const {
    if (proof_) run_.observer.proved(*proof_);
    if (!reason_.empty()) run_.observer.chose(method_, reason_);
    if (!warning_.empty()) run_.observer.warned(warning_);
}

const Terms& Plan::terms_of(Method method) {
    return terms_.try_emplace(method, run_.problem, run_.instance, method, run_.report.numbering)
        .first->second;
}

TermPlan& Plan::first_term(Method method) {
    std::unique_ptr<TermPlan>& plan = first_terms_[method];
    const Terms& terms = terms_of(method);
    if (!plan) plan = plan_term(run_, terms.all().at(first_to_count(terms)), method);
    return *plan;
}

std::unique_ptr<TermPlan> Plan::take(std::size_t term) {
    std::unique_ptr<TermPlan> plan = std::move(first_terms_[method_]);
    if (plan && term == first_to_count(terms())) return plan;
    return plan_term(run_, terms().all()[term], method_);
}

std::optional<Forecast> Plan::forecast(Method method) {
    if (terms_of(method).to_count() == 0) return Forecast{};
    std::optional<Forecast> whole = first_term(method).forecast();
    // The further terms of a sweep are folded or closed, and cost little.
    const auto terms = static_cast<double>(terms_of(Method::automatic).to_count());
    if (whole)
        whole->time *= method == Method::sweep && can_go_back(run_) ? sweeps_to_go_back : terms;
    return whole;
}

void Plan::decide(Method method, std::string reason) {
    method_ = method;
    reason_ = std::move(reason);
    (void)terms_of(method);
}

void Plan::choose() {
    if (obstacle_) return decide(Method::search, "only it can " + *obstacle_);
    if (terms().to_count() == 0) return decide(Method::search, "an argument settles every term");
    // Shards must all choose alike, whatever their machines.
    chosen_freely_ = run_.options.shard.count == 1;
    if (!is_searchable(*run_.instance.graph)) {
        return decide(Method::sweep,
                      fmt::format("a search takes at most {} squares, of {} moves each",
                                  max_search_squares, max_search_moves));
    }
    const std::optional<Forecast> sweep = forecast(Method::sweep);
    const Seconds planning = static_cast<double>(terms().to_count()) *
                             time_to_plan_search(run_, terms().all()[first_to_count(terms())]);
    if (sweep && sweep->time < planning) {
        return decide(Method::sweep,
                      rough(sweep->time) + " of CPU time, less than a search takes to plan");
    }
    const Forecast search = forecast(Method::search).value();
    if (!sweep) {
        if (search.time < hopeless) {
            return decide(Method::search, "the board is too wide for a sweep");
        }
        return decide(Method::sweep, "a search would take " + rough(search.time));
    }
    // The forecast is of the first term, and a fold may leave that one empty.
    const bool has_other_folds =
        chosen_freely_ && terms().to_count() > 1 && run_.instance.wanted_symmetry() != nullptr;
    if ((search.is_lower_bound || has_other_folds) && sweep->time < quick_sweep) {
        return decide(Method::sweep,
                      rough(sweep->time) + " of CPU time, and a search might take any time");
    }
    const bool searching = search.time <= sweep->time;
    const auto [less, more] = std::minmax(search.time, sweep->time);
    decide(searching ? Method::search : Method::sweep,
           fmt::format("{} of CPU time, against {} for a {}", rough(less), time_text(more.count()),
                       searching ? "sweep" : "search"));
}

void Plan::weigh_halves() {
    const std::optional<Forecast> sweep = forecast(Method::sweep);
    if (run_.report.numbering == Numbering::first || !sweep || sweep->time < worth_halving ||
        run_.instance.graph->size() > max_search_squares) {
        return;
    }
    const std::optional<Forecast> halves = forecast(Method::halves);
    if (!halves || halves->time > halves_margin * sweep->time) return;
    decide(Method::halves, fmt::format("{} of CPU time, against {} for a whole sweep",
                                       rough(halves->time), time_text(sweep->time.count())));
}

void Plan::warn_if_sweep_is_faster() {
    const Seconds search = forecast(method_).value().time;
    if (search < worth_a_warning || obstacle_) return;
    const std::optional<Forecast> sweep = forecast(Method::sweep);
    if (!sweep || search < far_slower * sweep->time) return;
    warning_ = fmt::format("this search needs {} of CPU time; --method sweep needs {}",
                           rough(search), rough(sweep->time));
}

std::string Plan::refusals() const {
    if (refused_.size() == 1 && run_.checkpoint.was_found()) {
        return fmt::format("{}. The checkpoint keeps to --method {}", refused_.begin()->second,
                           name(method_));
    }
    if (refused_.size() == 1) return refused_.begin()->second;
    std::string words = "no method fits";
    for (const auto& [method, cause] : refused_)
        words += fmt::format(". With --method {}, {}", name(method), cause);
    return words;
}

bool Plan::fall_back(const std::string& cause) {
    refused_[method_] = cause;
    if (!chosen_freely_ || is_search(method_)) return false;
    run_.plan([&] {
        const Method other = method_ == Method::sweep ? Method::halves : Method::sweep;
        const bool searchable = is_searchable(*run_.instance.graph);
        const auto search = searchable ? forecast(Method::search) : std::nullopt;
        if (run_.report.numbering != Numbering::first && !refused_.contains(other) &&
            forecast(other)) {
            decide(other, cause);
        } else if (search && !search->is_lower_bound && search->time < quick_search) {
            decide(Method::search, cause);
        }
    });
    return !refused_.contains(method_);
}

}  // namespace ktour
