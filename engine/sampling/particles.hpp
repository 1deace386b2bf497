// A weighted sum of numbers of cycles, as particles estimate it, and cycles drawn from those.
#pragma once

#include <memory>

#include "sampling/estimator.hpp"
#include "sampling/swarm.hpp"

namespace ktour::sampling {

struct WeightedInstance {
    Instance instance;
    /// What each cycle of its graph counts for.
    double weight = 1;
};

class Particles final : public Estimator {
public:
    /// The sum has `constant` added to it. The runtime must outlive it. Throws Halted and
    /// OutOfReach.
    Particles(std::span<const WeightedInstance> instances, double constant, History history,
              Runtime& runtime, const Halt& halt);

    /// The sum itself, if no move is left to chance.
    [[nodiscard]] std::optional<double> certain() const;

    [[nodiscard]] Bytes bytes_for(std::size_t particles) const override;
    [[nodiscard]] Reading run(std::size_t particles, std::uint64_t seed,
                              const Halt& halt) const override;

    struct Drawn : Reading {
        /// The place of the tour's instance.
        std::size_t instance = 0;
        /// Empty if no particle finished.
        std::vector<SquareId> tour{};
    };
    /// A run that also gives a tour. The mean of the estimate over the runs that give one tour,
    /// times their chance, is the same for every tour. It needs a history, and no graph with
    /// obvious cycles.
    [[nodiscard]] Drawn draw(std::size_t particles, std::uint64_t seed, const Halt& halt) const;

private:
    struct Pool {
        std::size_t instance;
        double weight;
        CycleGraph graph;
        std::vector<EdgeId> forced;
        /// Null if the forced edges are the only cycle.
        std::unique_ptr<const Course> course{};
        /// Its part of a run's particles, and the logarithm of a first estimate that gives that.
        double share = 1;
        double bits = 0;
    };

    void choose_course(Pool& pool, const FreeGraph& graph, const Halt& halt) const;
    void share_out();
    [[nodiscard]] static std::size_t particles_of(const Pool& pool, std::size_t particles);
    [[nodiscard]] Drawn run_pools(std::size_t particles, History history, std::uint64_t seed,
                                  const Halt& halt) const;

    Runtime& runtime_;
    const History history_;
    Grant grant_;
    double constant_;
    std::vector<Pool> pools_;
};

}  // namespace ktour::sampling
