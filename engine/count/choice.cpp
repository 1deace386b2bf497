#include "count/choice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "ktour/text.hpp"
#include "methods/way_back.hpp"

namespace ktour {
namespace {

std::string rough(Seconds time) { return "roughly " + time_text(time.count()); }

Choice search_or_sweep(Candidates& candidates, bool is_free) {
    // A search that would take longer is not worth starting, even with no other way.
    constexpr Seconds hopeless = std::chrono::years(1000);
    // A sweep that takes less is a safer choice than a search of unknown length.
    constexpr Seconds quick_sweep = std::chrono::seconds(10);
    const Instance& instance = candidates.instance();
    if (!is_searchable(*instance.graph)) {
        return {Method::sweep, fmt::format("a search takes at most {} squares, of {} moves each",
                                           max_search_squares, max_search_moves)};
    }
    const Terms& terms = *candidates.terms(Method::automatic);
    const std::optional<Forecast> sweep = candidates.forecast(Method::sweep);
    const Seconds sampling =
        static_cast<double>(terms.to_count()) *
        time_to_sample(terms.first_to_count()->instance, candidates.setting().division);
    if (sweep && sweep->time < sampling)
        return {Method::sweep,
                rough(sweep->time) + " of CPU time, less than a search takes to plan"};
    const Forecast search = candidates.forecast(Method::search).value();
    if (!sweep) {
        if (search.time < hopeless) return {Method::search, "the board is too wide for a sweep"};
        return {Method::sweep, "a search would take " + rough(search.time)};
    }
    // The forecast is of the first term, and a fold may leave that one empty.
    const bool has_other_folds =
        is_free && terms.to_count() > 1 && instance.wanted_symmetry() != nullptr;
    if ((search.is_lower_bound || has_other_folds) && sweep->time < quick_sweep)
        return {Method::sweep,
                rough(sweep->time) + " of CPU time, and a search might take any time"};
    const bool searching = search.time <= sweep->time;
    const auto [less, more] = std::minmax(search.time, sweep->time);
    return {searching ? Method::search : Method::sweep,
            fmt::format("{} of CPU time, against {} for a {}", rough(less), time_text(more.count()),
                        searching ? "sweep" : "search")};
}

/// In place of a whole sweep.
std::optional<Choice> halves_if_faster(Candidates& candidates) {
    // Halves are taken for a sweep of at least this time, if they need less than this part of it.
    // The forecasts leave out their copying of layers.
    constexpr Seconds worth_halving = std::chrono::seconds(2);
    constexpr double margin = 0.8;
    const Instance& instance = candidates.instance();
    if (!candidates.setting().division.has_halves || can_go_back(candidates.setting(), instance) ||
        instance.graph->size() > max_search_squares) {
        return {};
    }
    const std::optional<Forecast> sweep = candidates.forecast(Method::sweep);
    if (!sweep || sweep->time < worth_halving) return {};
    const std::optional<Forecast> halves = candidates.forecast(Method::halves);
    if (!halves || halves->time > margin * sweep->time) return {};
    return Choice{Method::halves, fmt::format("{} of CPU time, against {} for a whole sweep",
                                              rough(halves->time), time_text(sweep->time.count()))};
}

}  // namespace

Candidates::Candidates(Setting& setting, const Instance& instance)
    : setting_(setting),
      instance_(instance),
      obstacle_(sweep_obstacle(setting.problem, instance, setting.division)) {}

const std::shared_ptr<const Terms>& Candidates::terms(Method method) {
    // Until a method is chosen, a count has the terms of a search.
    std::shared_ptr<const Terms>& terms =
        terms_[method == Method::automatic ? Method::search : method];
    if (!terms)
        terms = std::make_shared<const Terms>(setting_.problem, instance_, method,
                                              setting_.division, &setting_.runtime);
    return terms;
}

std::optional<Forecast> Candidates::forecast(Method method) {
    if (forecasts_.contains(method)) return forecasts_[method];
    const Terms& own = *terms(method);
    if (own.to_count() == 0) return Forecast{};
    first_terms_[method] = count_by(method, setting_, *own.first_to_count());
    std::optional<Forecast> whole = first_terms_[method]->forecast();
    // The further terms of a sweep are folded or closed, and cost little.
    const auto all = static_cast<double>(terms(Method::automatic)->to_count());
    if (whole)
        whole->time *=
            method == Method::sweep && can_go_back(setting_, instance_) ? sweeps_to_go_back : all;
    return forecasts_[method] = whole;
}

std::unique_ptr<TermCount> Candidates::take(Method method, std::size_t term) {
    std::unique_ptr<TermCount> count = std::move(first_terms_[method]);
    first_terms_.clear();
    if (count && &terms(method)->all()[term] == terms(method)->first_to_count()) return count;
    count.reset();
    return count_by(method, setting_, terms(method)->all()[term]);
}

Choice choose_method(Candidates& candidates) {
    if (candidates.obstacle()) return {Method::search, "only it can " + *candidates.obstacle()};
    if (candidates.terms(Method::automatic)->to_count() == 0)
        return {Method::search, "an argument settles every term"};
    // Shards must all choose alike, whatever their machines.
    const bool is_free = candidates.setting().options.shard.count == 1;
    Choice choice = search_or_sweep(candidates, is_free);
    if (choice.method == Method::sweep) choice = halves_if_faster(candidates).value_or(choice);
    choice.is_free = is_free;
    return choice;
}

std::optional<Method> stand_in(Candidates& candidates,
                               const std::map<Method, std::string>& refused) {
    constexpr Seconds quick_search = std::chrono::minutes(1);
    for (const Method method : {Method::sweep, Method::halves}) {
        if (candidates.setting().division.has_halves && !refused.contains(method) &&
            candidates.forecast(method))
            return method;
    }
    if (refused.contains(Method::search) || !is_searchable(*candidates.instance().graph)) return {};
    const Forecast search = candidates.forecast(Method::search).value();
    return !search.is_lower_bound && search.time < quick_search ? std::optional(Method::search)
                                                                : std::nullopt;
}

std::string warning_for(Method search, Candidates& candidates) {
    // It must take this long, and so many times a sweep's time.
    constexpr Seconds worth_a_warning = std::chrono::seconds(2);
    constexpr double far_slower = 10;
    const Seconds time = candidates.forecast(search).value().time;
    if (time < worth_a_warning || candidates.obstacle()) return "";
    const std::optional<Forecast> sweep = candidates.forecast(Method::sweep);
    if (!sweep || time < far_slower * sweep->time) return "";
    return fmt::format("this search needs {} of CPU time; --method sweep needs {}", rough(time),
                       rough(sweep->time));
}

}  // namespace ktour
