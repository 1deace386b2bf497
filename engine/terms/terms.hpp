// The terms that a count is made of, and how their values combine into its answer.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "problem/cycle_graph.hpp"
#include "problem/proofs.hpp"
#include "problem/subgroups.hpp"
#include "stored/division.hpp"

namespace ktour {

struct Term {
    /// For the log, such as "from a1 (7,0)".
    std::string label;
    Instance instance;
    /// When an argument gives the value.
    std::optional<Proof> proof{};
    /// How many times it counts in its part: so many, and so many more for each square.
    int times = 1;
    int times_per_square = 0;
    std::size_t part = 0;
    /// In a count of distinct tours by a sweep, the symmetries that keep this term's tours.
    Subgroup kept_by = 1;

    [[nodiscard]] int times_on(int squares) const { return times + times_per_square * squares; }
    /// Whether the total depends on it.
    [[nodiscard]] bool matters() const { return times != 0 || times_per_square != 0; }
};

/// A sum of terms that the answer gives: the total, or the count for one start or one move.
struct Part {
    /// A start is there twice.
    std::optional<Link> of{};
    /// How many times it counts in the total.
    unsigned times = 1;
};

/// The order of the terms is part of the checkpoint and shard formats.
class Terms {
public:
    /// The naive method meets a tour once for each numbering, and lists it once.
    enum class Values { counted, listed };

    /// `instance` is that of `problem`. A method that sweeps must be able to: see `sweep_obstacle`.
    /// `runtime` is as for `make_instance`.
    Terms(const Problem& problem, const Instance& instance, Method method, const Division& division,
          Runtime* runtime = nullptr, Values values = Values::counted);

    [[nodiscard]] const std::vector<Term>& all() const { return terms_; }
    [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }
    /// How many have no proof.
    [[nodiscard]] std::size_t to_count() const;

    /// Null if there is none.
    [[nodiscard]] const Term* first_to_count() const;

    /// The weighted sum of the terms, of a whole count or of one shard.
    [[nodiscard]] BigCount subtotal(const std::vector<BigCount>& values) const;
    /// What the sum of all shards' subtotals is divided by.
    [[nodiscard]] unsigned divisor() const { return divisor_; }
    /// Throws Error if the values cannot be those of a whole count.
    [[nodiscard]] Answer combine(const std::vector<BigCount>& values) const;
    /// The count for a longer board that this one is the model of.
    [[nodiscard]] BigCount total(const std::vector<BigCount>& values, int squares) const;

private:
    void add_starts(const Problem& problem);
    void add_moves(const Problem& problem);
    /// Each of these adds terms to the last part.
    void add_count(const Problem& problem, const Instance& instance, const std::string& label);
    void add_all_tours(const Problem& problem, const Instance& instance, const std::string& label);
    void add_shapes(const Problem& problem, const Instance& instance);
    void add_folded(const Instance& instance, std::vector<CycleGraph> graphs,
                    const std::string& label);
    Term& add(const Problem& problem, const Instance& instance, std::string label);

    [[nodiscard]] std::vector<BigCount> part_sums(const std::vector<BigCount>& values,
                                                  int squares) const;
    [[nodiscard]] BigCount divided(const BigCount& sum) const;
    [[nodiscard]] std::vector<ShapeCount> shapes(const std::vector<BigCount>& values) const;

    Instance instance_;
    Method method_;
    Division division_;
    Runtime* runtime_;
    Grant grant_;
    std::vector<Term> terms_;
    std::vector<Part> parts_;
    unsigned divisor_ = 1;
    /// For a count by start: each cell's part, or -1 on a hole.
    std::vector<int> part_of_cell_;
    /// For a count by move, in reading order.
    std::vector<std::pair<Move, std::size_t>> part_of_move_;
    bool gives_shapes_ = false;
};

/// The proof that settles a count under a method. On a small board the naive method takes none:
/// it is there to check such things.
[[nodiscard]] std::optional<Proof> proof_for(const Problem& problem, const Instance& instance,
                                             Method method);

/// Why no sweep can do a count, as a clause such as "it has clues in mid-tour".
[[nodiscard]] std::optional<std::string> sweep_obstacle(const Problem& problem,
                                                        const Instance& instance,
                                                        const Division& division);

}  // namespace ktour
