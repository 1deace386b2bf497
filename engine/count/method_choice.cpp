#include "count/method_choice.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "run/units.hpp"
#include "sweep/budget.hpp"

namespace ktour {
namespace {

constexpr Seconds time_per_try = std::chrono::nanoseconds(10);
constexpr Seconds time_per_counter = std::chrono::nanoseconds(2);
constexpr Seconds time_to_start_a_sweep = std::chrono::milliseconds(5);
/// Under `auto` a search that would take longer is not worth starting, even with no other way.
constexpr Seconds hopeless = std::chrono::years(1000);

std::string rough(Seconds time) { return time_text(time.count()); }

}  // namespace

TreeSample planning_sample(const Tree& tree, const Question& question, TreeKind kind) {
    // Narrow boards are cheap to sample, and are the ones that a search can finish.
    const std::size_t population = question.graph->size() <= 128 ? 256 : 32;
    return sample_tree(tree, question, kind, population, 1);
}

TreeKind tree_kind(Method method) {
    return method == Method::naive ? TreeKind::naive : TreeKind::pruned;
}

CycleGraph cycle_graph_of(const Term& term) {
    return term.folded ? *term.folded : tour_graph(term.question);
}

// One term stands for all: they are about as dear as each other, and there may be hundreds.
Forecast forecast(const Subject& subject, const Question& question, TreeKind kind) {
    const Recipe recipe(subject, question, Method::search);
    const auto needs_work = [](const Term& term) { return !term.proof; };
    const auto first = std::ranges::find_if(recipe.terms(), needs_work);
    if (first == recipe.terms().end()) return {Seconds(0), Seconds(0)};
    const auto terms = static_cast<double>(std::ranges::count_if(recipe.terms(), needs_work));

    Forecast times;
    const Question& part = first->question;
    if (part.graph->size() > max_search_squares) return times;
    const auto tree = make_tree(part, {.kind = kind});
    const TreeSample sample = planning_sample(*tree, part, kind);
    times.search = terms * sample.tries * time_per_try;
    times.search_is_lower_bound = !sample.exact && sample.tours == 0;
    if (part.shape != Shape::numberings) {
        const RoughCost cost = choose_itinerary(tour_graph(part), *part.graph).cost;
        if (!too_large_to_plan(cost)) {
            times.sweep = terms * (time_to_start_a_sweep + cost.work() * time_per_counter);
        }
    }
    return times;
}

MethodChoice choose_method(const Question& question, const Forecast& times) {
    if (question.shape == Shape::numberings) return {Method::search, "only it can use clues"};
    if (!times.search) {
        return {Method::sweep,
                fmt::format("a search takes at most {} squares", max_search_squares)};
    }
    if (!times.sweep) {
        if (*times.search < hopeless) return {Method::search, "the board is too wide for a sweep"};
        return {Method::sweep, "a search would take roughly " + rough(*times.search)};
    }
    if (times.search_is_lower_bound && *times.sweep < std::chrono::seconds(10)) {
        return {Method::sweep,
                fmt::format("roughly {} of CPU time, and a search might take any time",
                            rough(*times.sweep))};
    }
    if (*times.search <= *times.sweep) {
        return {Method::search, fmt::format("roughly {} of CPU time, against {} for a sweep",
                                            rough(*times.search), rough(*times.sweep))};
    }
    return {Method::sweep, fmt::format("roughly {} of CPU time, against {} for a search",
                                       rough(*times.sweep), rough(*times.search))};
}

}  // namespace ktour
