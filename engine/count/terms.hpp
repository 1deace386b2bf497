// The terms that a count is made of, and how their values combine into its answer.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "problem/proofs.hpp"
#include "sweep/cycle_graph.hpp"

namespace ktour {

struct Term {
    /// For the log, such as "from a1 (7,0)".
    std::string label;
    Instance instance;
    /// When an argument gives the value.
    std::optional<Proof> proof{};
    /// For a sweep of symmetric tours: the folded board, in place of the instance's own.
    std::optional<CycleGraph> folded{};
    /// How many times it counts in the total.
    unsigned weight = 1;
};

/// The order of the terms is part of the checkpoint and shard formats.
class Terms {
public:
    /// `instance` is that of `problem`.
    Terms(const Problem& problem, const Instance& instance, Method method);

    [[nodiscard]] const std::vector<Term>& all() const { return terms_; }
    /// How many have no proof.
    [[nodiscard]] std::size_t to_count() const;

    /// The weighted sum of the terms, of a whole count or of one shard.
    [[nodiscard]] BigCount subtotal(const std::vector<BigCount>& values) const;
    /// What the sum of all shards' subtotals is divided by.
    [[nodiscard]] unsigned divisor() const { return divisor_; }
    /// Throws Error if the values cannot be those of a whole count.
    [[nodiscard]] Answer combine(const std::vector<BigCount>& values) const;

private:
    void add_starts(const Problem& problem, const Instance& instance, Method method);
    void add_symmetric_tours(const Instance& instance);

    std::vector<Term> terms_;
    unsigned divisor_ = 1;
    /// For a count by start: each cell's term, or -1 on a hole.
    std::vector<int> term_of_cell_;
};

/// The proof that settles a count under a method. On a small board the naive method takes none:
/// it is there to check such things.
[[nodiscard]] std::optional<Proof> proof_for(const Problem& problem, const Instance& instance,
                                             Method method);

}  // namespace ktour
