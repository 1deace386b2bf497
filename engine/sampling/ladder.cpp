#include "sampling/ladder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <variant>

#include "ktour/text.hpp"
#include "runtime/random.hpp"

namespace ktour::sampling {
namespace {

/// A rung is looked at after its first few runs, and can be the last once it has enough. Fewer
/// support an error only for want of time.
constexpr std::size_t first_runs = 8;
constexpr std::size_t fewest_runs = 16;
constexpr std::size_t enough_runs = 48;

/// At this spread the runs are about log-normal, and the mean of enough of them is nearly normal.
constexpr double even_spread = 0.5;
/// A few runs tell the spread only roughly, and many are not worth setting aside for a little more.
constexpr double widest_spread = 0.75;

constexpr std::size_t climbing_factor = 4;
/// If no particle has ever finished, there is probably no tour, and it gives up sooner.
constexpr std::size_t most_particles = 1 << 20;
constexpr std::size_t most_particles_in_vain = 1 << 16;

}  // namespace

void Rung::add(const Reading& reading) {
    ++runs;
    sum += reading.estimate;
    squares += reading.estimate * reading.estimate;
    gross += reading.gross;
}

// The runs cannot show what is so rare that none of their particles met it.
double Rung::spread() const {
    constexpr double unseen_particles = 2;
    if (runs < 2 || sum <= 0) return HUGE_VAL;
    const auto count = static_cast<double>(runs);
    const double seen = Real(squares * runs / (sum * sum) - 1).get_d() * count / (count - 1);
    const double unseen = Real(unseen_particles * gross / (sum * particles)).get_d();
    return std::sqrt(std::max(0.0, seen) + unseen * unseen / count);
}

double Rung::relative_error() const { return spread() / std::sqrt(static_cast<double>(runs)); }

bool Rung::supports_an_error() const {
    return runs >= fewest_runs && spread() <= (runs < enough_runs ? even_spread : widest_spread);
}

Ladder::Ladder(const Estimator& estimator, Goal goal, Runtime& runtime, const Halt& halt)
    : estimator_(estimator),
      goal_(goal),
      runtime_(runtime),
      halt_(halt),
      rung_{goal.first_particles} {}

void Ladder::advance(const Halt& /*pause*/) {
    // The spread is better known after each round, so none goes too far beyond the last.
    constexpr std::size_t most_growth = 16;
    constexpr std::size_t most_in_a_round = 1 << 15;
    const std::size_t runs = rung_.runs;
    run_up_to(runs == 0 ? first_runs
              : runs < enough_runs
                  ? enough_runs
                  : std::min({runs_needed(), most_growth * runs, runs + most_in_a_round}));
    const double limit = rung_.runs == enough_runs ? even_spread : widest_spread;
    if (rung_.spread() > limit && climb()) return;
    if (rung_.spread() > widest_spread) {
        is_finished_ = true;
        return;
    }
    is_finished_ = rung_.runs >= enough_runs && rung_.relative_error() <= goal_.relative_error;
    needed_ = is_finished_ ? rung_.runs : runs_needed();
}

// A little more than it seems, since another round would wait for its slowest run again.
std::size_t Ladder::runs_needed() const {
    constexpr double margin = 1.02;
    constexpr double beyond_any_patience = 1e15;
    const double runs = margin * static_cast<double>(rung_.runs) *
                        std::pow(rung_.relative_error() / goal_.relative_error, 2);
    return std::max(enough_runs, static_cast<std::size_t>(std::min(runs + 1, beyond_any_patience)));
}

// After a halt, only the runs before the first unfinished one count: those that die early are
// quick.
void Ladder::run_up_to(std::size_t runs) {
    const Noise seeds(Noise(goal_.seed).at(rung_.particles));
    const std::size_t first = rung_.runs;
    std::vector<std::optional<Reading>> readings(runs - first);
    const auto take_in = [&] {
        for (auto next = readings.begin(); next != readings.end() && next->has_value(); ++next) {
            has_met_a_tour_ = has_met_a_tour_ || (*next)->gross != 0;
            rung_.add(**next);
        }
        keep_if_best();
    };
    Seats<std::monostate> seats(runtime_);
    seats.insist_on(estimator_.bytes_for(rung_.particles));
    try {
        seats.for_each(readings.size(), [&](std::size_t run, std::size_t) {
            readings[run] = estimator_.run(rung_.particles, seeds.at(first + run), halt_);
            ++done_;
        });
    } catch (const Halted&) {
        take_in();
        throw;
    }
    take_in();
}

void Ladder::keep_if_best() {
    if (best_ && best_->particles == rung_.particles) best_.reset();
    if (rung_.supports_an_error() &&
        (!best_ || rung_.runs >= enough_runs || rung_.relative_error() < best_->relative_error()))
        best_ = rung_;
}

bool Ladder::climb() {
    const std::size_t particles = climbing_factor * rung_.particles;
    if (particles > (has_met_a_tour_ ? most_particles : most_particles_in_vain)) return false;
    lacks_memory_ = estimator_.bytes_for(particles) > runtime_.memory.room();
    if (lacks_memory_) return false;
    rung_ = {particles};
    needed_ = 0;
    done_ = 0;
    return true;
}

Status Ladder::status() const {
    const std::size_t done = done_;
    const std::size_t needed = needed_;
    if (needed > 0)
        shown_ = std::clamp(static_cast<double>(done) / static_cast<double>(needed), shown_, 1.0);
    return {.phase = Status::Phase::sampling,
            .progress = {.fraction = shown_},
            .done = done,
            .total = needed == 0 ? 0 : std::max(done, needed)};
}

std::string Ladder::trouble() const {
    if (!is_finished_) return "there was no time for enough runs that agree";
    return fmt::format("runs of {} {}{}", counted(rung_.particles, "particle"),
                       has_met_a_tour_ ? "differ too much to tell an error" : "met no tour",
                       lacks_memory_ ? ", and the memory budget holds no more" : "");
}

}  // namespace ktour::sampling
