// Runs an estimator until the mean of its runs is precise enough, and their spread tells how
// precise.
//
// Runs with too few particles are mostly far too low and now and then far too high, and then their
// spread tells nothing. So the number of particles climbs until the runs are nearly even, and the
// runs of the lower rungs are set aside. What it does next depends only on the runs so far, in the
// order of their seeds, so the result is the same with any threads.
#pragma once

#include <atomic>
#include <string>

#include "loop/unit.hpp"
#include "sampling/estimator.hpp"

namespace ktour::sampling {

/// The runs with one number of particles.
struct Rung {
    std::size_t particles = 0;
    std::size_t runs = 0;
    Real sum{0};
    Real squares{0};
    Real gross{0};

    void add(const Reading& reading);
    [[nodiscard]] Real mean() const { return sum / runs; }
    /// One run's standard deviation, divided by the mean. Infinite unless the mean is positive.
    [[nodiscard]] double spread() const;
    /// The mean's standard error, divided by the mean.
    [[nodiscard]] double relative_error() const;
    /// Whether there are enough runs, and even enough ones, for that error to hold.
    [[nodiscard]] bool supports_an_error() const;
};

struct Goal {
    /// Any that the runs support will do if this is 1.
    double relative_error = 1;
    std::uint64_t seed = 0;
    std::size_t first_particles = 256;
};

class Ladder final : public Unit {
public:
    /// The estimator must outlive it. It stops at `halt`, and keeps what it has.
    Ladder(const Estimator& estimator, Goal goal, Runtime& runtime, const Halt& halt);

    void advance(const Halt& pause) override;
    [[nodiscard]] bool is_finished() const override { return is_finished_; }
    [[nodiscard]] Status status() const override;

    /// The most precise rung that supports an error, if any does.
    [[nodiscard]] const std::optional<Rung>& best() const { return best_; }
    /// Why there is none, as a clause.
    [[nodiscard]] std::string trouble() const;

private:
    [[nodiscard]] std::size_t runs_needed() const;
    void run_up_to(std::size_t runs);
    void keep_if_best();
    /// False if there is no higher rung.
    [[nodiscard]] bool climb();

    const Estimator& estimator_;
    const Goal goal_;
    Runtime& runtime_;
    const Halt& halt_;
    Rung rung_;
    std::optional<Rung> best_;
    bool has_met_a_tour_ = false;
    bool lacks_memory_ = false;
    bool is_finished_ = false;

    // For the status. Before the runs are known to be even, none is said to be needed.
    std::atomic<std::size_t> done_{0};
    std::atomic<std::size_t> needed_{0};
    mutable double shown_ = 0;
};

}  // namespace ktour::sampling
