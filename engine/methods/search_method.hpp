// The search and the naive method, for counting and for listing.
#pragma once

#include "methods/method.hpp"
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
    TreeKind kind = TreeKind::pruned;
    std::unique_ptr<Tree> tree;
    TreeSample sample;
    /// Whether its root cases were chosen to share endings.
    bool shares_endings = false;
};

/// A listing of a few tours would spend most of its time on a full sample.
enum class TreeUse { counting, listing, listing_a_few };

/// Throws OutOfReach for a board that is too large, and Halted.
[[nodiscard]] SampledTree sample_tree(const Instance& instance, Method method, TreeUse use,
                                      const Division& division, Runtime& runtime);

/// The tasks of a count's tree, for one shard. Throws Halted.
[[nodiscard]] TaskList tasks_to_count(const SampledTree& tree, std::optional<int> split_depth,
                                      Shard shard, const Division& division, const Halt& halt);

/// As `by_search`, but it lists the tours into an outlet, which must outlive it.
[[nodiscard]] std::unique_ptr<TermCount> listing_by(Method method, Setting& setting,
                                                    const Term& term, TreeUse use,
                                                    const TourOutlet& outlet);

}  // namespace ktour
