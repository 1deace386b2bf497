#include "tours/approximate_sample.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <variant>

#include "ktour/text.hpp"
#include "runtime/random.hpp"
#include "sampling/ladder.hpp"

namespace ktour {
namespace {

using sampling::Particles;
using sampling::Real;

/// In standard deviations of a run above their mean.
constexpr double height_of_ceiling = 6;
/// A tour costs a few runs, so these start smaller than those of an estimate.
constexpr std::size_t first_particles = 128;

class Acceptance final : public Unit {
public:
    Acceptance(Run& run, const Pools& pools, const Particles& particles, const sampling::Rung& rung,
               std::uint64_t tours, std::uint64_t seed, const TourVisitor& visit)
        : run_(run),
          pools_(pools),
          particles_(particles),
          size_(rung.particles),
          runs_per_tour_(1 + height_of_ceiling * rung.spread()),
          ceiling_(rung.mean() * runs_per_tour_),
          tours_(tours),
          noise_(seed),
          visit_(visit) {}

    // Which runs are accepted does not depend on how they fall into rounds.
    void advance(const Halt& /*pause*/) override {
        constexpr std::uint64_t most_in_vain = 20'000;
        if (kept_ == 0 && runs_ > most_in_vain)
            throw OutOfReach(fmt::format("none of {} gave such a tour", counted(runs_, "run")));
        Runtime& runtime = run_.runtime();
        std::vector<Particles::Drawn> round(runs_in_a_round());
        Seats<std::monostate> seats(runtime);
        seats.insist_on(particles_.bytes_for(size_));
        seats.for_each(round.size(), [&](std::size_t place, std::size_t) {
            round[place] =
                particles_.draw(size_, noise_.at(draws_per_run * (runs_ + place)), runtime.halt);
        });
        std::vector<std::vector<Square>> accepted;
        for (auto next = round.begin(); next != round.end() && kept_ + accepted.size() < tours_;
             ++next) {
            const std::uint64_t draws = draws_per_run * runs_++;
            all_ += next->estimate;
            if (next->estimate > ceiling_) excess_ += next->estimate - ceiling_;
            if (next->estimate <= noise_.fraction(draws + 1) * ceiling_) continue;
            const DrawnTour drawn{next->instance, noise_.at(draws + 2) % DrawnTour::lucks,
                                  std::move(next->tour)};
            if (pools_.is_kept(drawn)) accepted.push_back(pools_.numbering_of(drawn));
        }
        run_.ask([&] { return std::ranges::all_of(accepted, std::cref(visit_)); });
        kept_ += accepted.size();
    }

    [[nodiscard]] bool is_finished() const override { return kept_ == tours_; }

    [[nodiscard]] Status status() const override {
        return {.phase = Status::Phase::drawing,
                .progress = {.fraction = static_cast<double>(kept_) / static_cast<double>(tours_)},
                .done = kept_,
                .total = tours_};
    }

    [[nodiscard]] std::string summary() const {
        return fmt::format(
            "Nearly uniform: {} of {}, with {:.2g}% of their weight above the ceiling",
            counted(runs_, "run"), counted(size_, "particle"), 100 * Real(excess_ / all_).get_d());
    }

private:
    static constexpr std::uint64_t draws_per_run = 3;

    /// A round's tours are held until it ends.
    [[nodiscard]] std::size_t runs_in_a_round() const {
        constexpr double squares_held = 256 << 10;
        const double threads = run_.runtime().arena.threads();
        const double needed = runs_per_tour_ * static_cast<double>(tours_ - kept_);
        const double most = squares_held / pools_.all().front().instance.graph->size();
        return static_cast<std::size_t>(std::max(threads, std::ceil(std::min(needed, most))));
    }

    Run& run_;
    const Pools& pools_;
    const Particles& particles_;
    const std::size_t size_;
    const double runs_per_tour_;
    const Real ceiling_;
    const std::uint64_t tours_;
    const Noise noise_;
    const TourVisitor& visit_;
    std::uint64_t runs_ = 0;
    std::atomic<std::uint64_t> kept_{0};
    /// The sum of the runs' estimates, and of their parts above the ceiling.
    Real all_{0};
    Real excess_{0};
};

}  // namespace

bool draw_approximately(Run& run, const Pools& pools, std::uint64_t tours, std::uint64_t seed,
                        const TourVisitor& visit) {
    Runtime& runtime = run.runtime();
    const Particles particles(pools.all(), 0, sampling::History::kept, runtime, runtime.halt);
    if (particles.certain() == 0) return false;
    const Noise seeds(seed);
    sampling::Ladder ladder(particles, {.seed = seeds.at(0), .first_particles = first_particles},
                            runtime, runtime.halt);
    // The percentage is that of the tours.
    run.framing([](Status& status) { status.progress.fraction = 0; }, [&] { run.work_on(ladder); });
    if (!ladder.best()) throw OutOfReach("no sample can be drawn: " + ladder.trouble());
    Acceptance acceptance(run, pools, particles, *ladder.best(), tours, seeds.at(1), visit);
    run.work_on(acceptance);
    run.observer().noted(acceptance.summary());
    return true;
}

}  // namespace ktour
