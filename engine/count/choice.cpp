#include "count/choice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "ktour/text.hpp"
#include "methods/way_back.hpp"

namespace ktour {
namespace {

std::string rough(Seconds time) { return "roughly " + time_text(time.count()) + " of CPU time"; }

Choice search_or_sweep(Candidates& candidates, bool is_free) {
    // A sweep that takes less is a safer choice than a search of unknown length. The rough time of
    // a long strip is up to thirty times too short.
    const Seconds quick_sweep(is_free ? 300 : 10);
    // Sampling a search is not worth such a part of a sweep.
    constexpr double few_times = 5;
    const Instance& instance = candidates.instance();
    if (!is_searchable(*instance.graph)) {
        return {Method::sweep, fmt::format("a search takes at most {} squares, of {} moves each",
                                           max_search_squares, max_search_moves)};
    }
    const Terms& terms = *candidates.terms(Method::automatic);
    const std::optional<Seconds> sweep = candidates.time(Method::sweep);
    const Seconds sampling =
        static_cast<double>(terms.to_count()) *
        time_to_sample(terms.first_to_count()->instance, candidates.setting().division);
    if (sweep && *sweep < (is_free ? few_times : 1) * sampling)
        return {Method::sweep, rough(*sweep) + ", and a search is slow to plan"};
    const Seconds search = candidates.time(Method::search).value();
    const bool is_hopeless = search >= SearchEstimate::out_of_reach;
    if (!sweep && !is_hopeless) return {Method::search, "the board is too wide for a sweep"};
    if (!sweep) return {Method::sweep, "a search is out of reach"};
    if (is_hopeless && *sweep < search)
        return {Method::sweep, rough(*sweep) + ", and a search is out of reach"};
    // A fold may leave a term empty, and its sample with it.
    const bool has_other_folds =
        is_free && terms.to_count() > 1 && instance.wanted_symmetry() != nullptr;
    if (*sweep < quick_sweep &&
        (has_other_folds || candidates.forecast(Method::search).is_lower_bound))
        return {Method::sweep, rough(*sweep) + ", and a search might take any time"};
    const bool searching = search <= *sweep;
    const auto [less, more] = std::minmax(search, *sweep);
    return {searching ? Method::search : Method::sweep,
            fmt::format("{}, against {} for a {}", rough(less), time_text(more.count()),
                        searching ? "sweep" : "search")};
}

/// In place of a whole sweep.
std::optional<Choice> halves_if_faster(Candidates& candidates) {
    // Halves are taken for a sweep of at least this time, if they need less than this part of it.
    // They need less memory and disk, but their rough times leave out their copying of layers.
    constexpr Seconds worth_halving = std::chrono::seconds(2);
    const double margin = candidates.setting().shards == 1 ? 1.1 : 0.8;
    const Instance& instance = candidates.instance();
    if (!candidates.setting().division.has_halves || can_go_back(candidates.setting(), instance) ||
        instance.graph->size() > max_search_squares) {
        return {};
    }
    const std::optional<Seconds> sweep = candidates.time(Method::sweep);
    if (!sweep || *sweep < worth_halving) return {};
    const std::optional<Seconds> halves = candidates.time(Method::halves);
    if (!halves || *halves > margin * *sweep) return {};
    // Without room for a cut, they are only the whole sweep by another name.
    Estimate layout;
    candidates.describe(Method::halves, layout);
    if (!layout.halves) return {};
    return Choice{Method::halves, fmt::format("{}, against {} for a whole sweep", rough(*halves),
                                              time_text(sweep->count()))};
}

}  // namespace

Choice choose_method(Candidates& candidates) {
    if (candidates.obstacle()) return {Method::search, "only it can " + *candidates.obstacle()};
    if (candidates.terms(Method::automatic)->to_count() == 0)
        return {Method::search, "an argument settles every term"};
    // Shards must all choose alike, whatever their machines.
    const bool is_free = candidates.setting().shards == 1;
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
            candidates.time(method))
            return method;
    }
    if (refused.contains(Method::search) || !is_searchable(*candidates.instance().graph)) return {};
    const Forecast& search = candidates.forecast(Method::search);
    return !search.is_lower_bound && search.cost.work < quick_search ? std::optional(Method::search)
                                                                     : std::nullopt;
}

std::string warning_for(Method search, Candidates& candidates) {
    // It must take this long, and so many times a sweep's time.
    constexpr Seconds worth_a_warning = std::chrono::seconds(2);
    constexpr double far_slower = 10;
    const Seconds time = candidates.time(search).value();
    if (time < worth_a_warning || candidates.obstacle()) return "";
    const std::optional<Seconds> sweep = candidates.time(Method::sweep);
    if (!sweep || time < far_slower * *sweep) return "";
    return fmt::format("this search needs {}; --method sweep needs roughly {}", rough(time),
                       time_text(sweep->count()));
}

}  // namespace ktour
