// Estimates the size of a search tree from random descents.
//
// Knuth's estimator follows one random path and multiplies the branching that it sees. Most paths
// die early, so its variance is huge. Here a whole population descends level by level, and the
// survivors' children are thinned back to size (Rubinstein's stochastic enumeration). That is
// still unbiased, and is exact when the population can hold every level.
#pragma once

#include <cstdint>
#include <vector>

#include "search/emitter.hpp"
#include "search/tree.hpp"

namespace ktour {

struct TreeSample {
    /// Figures that reach this are only known to be at least this.
    static constexpr double most = 1e290;

    /// As the instance counts them.
    double tours = 0;
    double tries = 0;
    /// The squares that all those tries settle, by choice or by forced moves.
    double settled = 0;
    /// Whether the population held every level, so that nothing was left to chance.
    bool exact = true;
    /// The prefix tasks at each split depth; the last entry holds for all greater depths.
    std::vector<double> tasks;

    [[nodiscard]] double tasks_at(int depth) const;
};

/// The same for the same arguments, on any machine: the depth of every numbering's tasks rests on
/// it. Throws Halted.
[[nodiscard]] TreeSample sample_tree(const Tree& tree, const Instance& instance, TreeKind kind,
                                     std::size_t population, std::uint64_t seed,
                                     const Halt& halt = Halt());

}  // namespace ktour
