// Which method to run. The forecasts use fixed speeds, not this machine's, so that every shard of a
// count chooses alike.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "count/recipe.hpp"
#include "search/sampling.hpp"
#include "sweep/itinerary.hpp"

namespace ktour {

/// The sample that plans a search's tasks and forecasts its time.
[[nodiscard]] TreeSample planning_sample(const Tree& tree, const Question& question, TreeKind kind);

[[nodiscard]] TreeKind tree_kind(Method method);

/// The graph that a sweep counts for a term.
[[nodiscard]] CycleGraph cycle_graph_of(const Term& term);

/// Rough times on one thread; nothing for a method that cannot do the count at all, and nothing
/// for either on a board that is too large for the search.
struct Forecast {
    std::optional<Seconds> search;
    std::optional<Seconds> sweep;
    /// A sample that died out before any tour may have missed nearly all of the tree, as on strips.
    bool search_is_lower_bound = false;
};

[[nodiscard]] Forecast forecast(const Subject& subject, const Question& question, TreeKind kind);

struct MethodChoice {
    Method method;
    std::string reason;
};

[[nodiscard]] MethodChoice choose_method(const Question& question, const Forecast& times);

}  // namespace ktour
