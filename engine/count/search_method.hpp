// The search and the naive method as a run sees them.
#pragma once

#include "count/run.hpp"
#include "search/search.hpp"

namespace ktour {

/// Where a listing's tours go.
struct TourOutlet {
    std::function<TourEncoder()> make_encoder{};
    /// Takes one tour's record on the calling thread, and returns false to stop.
    std::function<bool(std::string_view record)> take;
    /// No tour is ready: a good moment to flush output. It too returns false to stop.
    std::function<bool()> idle = [] { return true; };
};

/// A term's tree, and a sample of it that sizes the tasks and forecasts the time.
struct SampledTree {
    Instance instance;
    TreeKind kind = TreeKind::pruned;
    std::unique_ptr<Tree> tree;
    TreeSample sample;
    /// Whether its root cases were chosen to share endings.
    bool reuses_endings = false;
};

/// A listing of a few tours would spend most of its time on a full sample.
enum class TreeUse { counting, listing, listing_a_few };

/// Throws OutOfReach for a board that is too large, and Halted.
[[nodiscard]] SampledTree sample_term(Run& run, const Term& term, Method method, TreeUse use);

/// With an outlet, which must outlive them, the tasks list the tours.
[[nodiscard]] std::unique_ptr<Tasks> make_search_tasks(Run& run, const SampledTree& tree,
                                                       TaskList list, const TourOutlet* outlet);

/// The time that `plan_search` and the root cases would take on one thread, at the least.
[[nodiscard]] Seconds time_to_plan_search(Run& run, const Term& term);

/// The different endings in a tree of so many tries. It fits the boards from 5x8 to 8x8 within a
/// factor of three.
[[nodiscard]] double endings_in(double tries);

/// Fills in the sampled count and the search's part of an estimate.
void estimate_search(Run& run, const SampledTree& tree, double terms, Estimate& result);

}  // namespace ktour
