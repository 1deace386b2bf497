#include "count/plan.hpp"

#include <fmt/core.h>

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
constexpr double halves_margin = 0.7;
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
    : run_(run), method_(method_asked(run)), terms_(run.problem, run.instance, method_) {
    const bool named = method_ == run.options.method;
    if (run.checkpoint.stored().holds_work()) {
        if (!named) reason_ = "as in the checkpoint";
        return;
    }
    if (method_ != Method::automatic && !is_search(method_) &&
        run.instance.shape == Shape::numberings) {
        throw Error(
            "the sweep cannot use clues other than the first and last steps: use the search");
    }
    proof_ = proof_for(run.problem, run.instance, method_);
    if (proof_) return;
    if (method_ == Method::automatic) {
        run.plan([&] {
            choose();
            if (method_ == Method::sweep) weigh_halves();
        });
    } else if (method_ == Method::halves) {
        if (!named) reason_ = "one of its options was given";
    } else if (is_search(method_)) {
        if (!named) reason_ = "a split depth was given";
        if (terms_.to_count() > 0) run.plan([&] { warn_if_sweep_is_faster(); });
    }
}

void Plan::announce() const {
    if (proof_) run_.observer.proved(*proof_);
    if (!reason_.empty()) run_.observer.chose(method_, reason_);
    if (!warning_.empty()) run_.observer.warned(warning_);
}

TermPlan& Plan::first_term(Method method) {
    std::unique_ptr<TermPlan>& plan = first_terms_[method];
    if (!plan) plan = plan_term(run_, terms_.all()[first_to_count(terms_)], method);
    return *plan;
}

std::unique_ptr<TermPlan> Plan::take(std::size_t term) {
    std::unique_ptr<TermPlan> plan = std::move(first_terms_[method_]);
    if (plan && term == first_to_count(terms_)) return plan;
    return plan_term(run_, terms_.all()[term], method_);
}

std::optional<Forecast> Plan::forecast(Method method) {
    std::optional<Forecast> whole = first_term(method).forecast();
    if (whole) whole->time *= static_cast<double>(terms_.to_count());
    return whole;
}

void Plan::decide(Method method, std::string reason) {
    method_ = method;
    reason_ = std::move(reason);
    terms_ = Terms(run_.problem, run_.instance, method);
}

void Plan::choose() {
    if (run_.instance.shape == Shape::numberings) {
        return decide(Method::search, "only it can use clues");
    }
    if (terms_.to_count() == 0) return decide(Method::search, "an argument settles every term");
    // Shards must all choose alike, whatever their machines.
    chosen_freely_ = run_.options.shard.count == 1;
    if (run_.instance.graph->size() > max_search_squares) {
        return decide(Method::sweep,
                      fmt::format("a search takes at most {} squares", max_search_squares));
    }
    const std::optional<Forecast> sweep = forecast(Method::sweep);
    const Seconds planning = static_cast<double>(terms_.to_count()) *
                             time_to_plan_search(run_, terms_.all()[first_to_count(terms_)]);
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
    if (search.is_lower_bound && sweep->time < quick_sweep) {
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
    if (search < worth_a_warning || run_.instance.shape == Shape::numberings) return;
    const std::optional<Forecast> sweep = forecast(Method::sweep);
    if (!sweep || search < far_slower * sweep->time) return;
    warning_ = fmt::format("this search needs {} of CPU time; --method sweep needs {}",
                           rough(search), rough(sweep->time));
}

bool Plan::fall_back(const std::string& cause) {
    if (!chosen_freely_ || is_search(method_)) return false;
    terms_ = Terms(run_.problem, run_.instance, Method::search);
    refused_.insert(method_);
    run_.plan([&] {
        const Method other = method_ == Method::sweep ? Method::halves : Method::sweep;
        const bool searchable = run_.instance.graph->size() <= max_search_squares;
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
