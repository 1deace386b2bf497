#include "estimate/sampled_count.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "methods/search_method.hpp"
#include "sampling/particles.hpp"

namespace ktour {
namespace {

using sampling::Real;

/// For what no sweep can state, such as clues in mid-tour.
class TreeEstimator final : public sampling::Estimator {
public:
    TreeEstimator(const Instance& instance, double weight, Runtime& runtime)
        : instance_(instance),
          weight_(weight),
          tree_(sample_tree(instance, Method::search, TreeUse::listing_a_few, {}, runtime)) {}

    // Each particle has two cursors, and a cursor has a few bitboards and a few bytes for each
    // square.
    [[nodiscard]] Bytes bytes_for(std::size_t particles) const override {
        constexpr Bytes per_square = 2 * Bytes{32};
        return particles * per_square * instance_.graph->size();
    }

    [[nodiscard]] sampling::Reading run(std::size_t particles, std::uint64_t seed,
                                        const Halt& halt) const override {
        const TreeSample sample =
            sample_tree(*tree_.tree, instance_, tree_.kind, particles, seed, halt);
        if (sample.tries >= TreeSample::most)
            throw OutOfReach("the search tree is too large to sample");
        return {weight_ * sample.tours};
    }

private:
    const Instance& instance_;
    const double weight_;
    const SampledTree tree_;
};

/// With two digits that its error leaves in doubt, such as "3.99e1071".
std::string text_of(const Real& value, double relative_error) {
    const auto places =
        static_cast<std::size_t>(std::max(3.0, 2 + std::ceil(-std::log10(relative_error))));
    mp_exp_t exponent = 0;
    std::string digits = value.get_str(exponent, 10, places);
    digits.resize(places, '0');
    return fmt::format("{}.{}e{}", digits.front(), digits.substr(1), exponent - 1);
}

SampledCount count_of(const sampling::Rung& rung) {
    const Real mean = rung.mean();
    const double error = rung.relative_error();
    const double held = mean < std::numeric_limits<double>::max() ? mean.get_d() : HUGE_VAL;
    return {.mean = held,
            .standard_error = held * error,
            .samples = rung.runs,
            .value = text_of(mean, error),
            .relative_error = error,
            .particles = rung.particles};
}

SampledCount no_count(std::string trouble) {
    return {.is_reliable = false, .trouble = std::move(trouble)};
}

std::unique_ptr<sampling::Particles> particles_for(const Problem& problem, const Instance& instance,
                                                   double weight, Runtime& runtime,
                                                   const Halt& halt) {
    const Terms terms(problem, instance, Method::sweep, {}, &runtime);
    std::vector<sampling::WeightedInstance> instances;
    double proved = 0;
    for (const Term& term : terms.all()) {
        const double times = weight * term.times_on(instance.graph->size()) / terms.divisor();
        if (term.proof) proved += times * term.proof->tours;
        if (!term.proof && times != 0)
            instances.push_back({term.instance, times * term.instance.directions()});
    }
    return std::make_unique<sampling::Particles>(instances, proved, sampling::History::forgotten,
                                                 runtime, halt);
}

void sample_until(Run& run, Problem problem, const Instance& whole, sampling::Goal goal,
                  const Halt& halt, Estimate& result) {
    Runtime& runtime = run.runtime();
    // The total by start has a cycle once for each of its squares.
    const bool has_every_start = problem.breakdown == Breakdown::by_start &&
                                 whole.shape == Shape::cycles && whole.clues.empty();
    const double weight = has_every_start ? whole.graph->size() : 1;
    problem.convention = convention_in_effect(problem);
    problem.breakdown = Breakdown::none;
    std::unique_ptr<sampling::Estimator> estimator;
    if (const std::optional<std::string> obstacle = sweep_obstacle(problem, whole, {})) {
        if (whole.wanted_symmetry() != nullptr) throw OutOfReach("sampling cannot " + *obstacle);
        estimator = std::make_unique<TreeEstimator>(whole, weight, runtime);
    } else {
        auto particles = particles_for(problem, whole, weight, runtime, halt);
        if (const std::optional<double> tours = particles->certain()) {
            result.proof =
                Proof{static_cast<unsigned>(std::lround(*tours)), "forced moves leave no choice"};
            return;
        }
        estimator = std::move(particles);
    }
    sampling::Ladder ladder(*estimator, goal, runtime, halt);
    const auto report = [&] {
        result.count = ladder.best() ? count_of(*ladder.best()) : no_count(ladder.trouble());
    };
    try {
        run.work_on(ladder);
    } catch (const Halted&) {
        report();
        throw;
    }
    report();
}

}  // namespace

void sample_count(Run& run, const Problem& problem, const Instance& instance, sampling::Goal goal,
                  std::optional<Seconds> patience, Estimate& result) {
    Halt halt(&run.runtime().halt);
    const Stopwatch clock;
    // A rough estimate is a part of the planning, and its percentage would mislead.
    const auto watch = [&](Status& status) {
        if (!patience) return;
        if (clock.elapsed() > *patience) halt.request();
        status = {.phase = Status::Phase::planning,
                  .progress = {.elapsed = status.progress.elapsed}};
    };
    try {
        run.framing(watch, [&] { sample_until(run, problem, instance, goal, halt, result); });
    } catch (const Halted&) {
        if (!result.count) result.count = no_count("there was no time to plan the runs");
        run.runtime().halt.check();
    } catch (const OutOfReach& refusal) {
        result.count = no_count(refusal.what());
    }
}

}  // namespace ktour
