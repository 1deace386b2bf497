#include "methods/costs.hpp"

#include <cmath>

#include "ktour/system.hpp"
#include "sweep/store/needs.hpp"

namespace ktour {
namespace {

constexpr Seconds time_per_try = std::chrono::nanoseconds(6);
/// For each word of a bitboard.
constexpr Seconds time_to_settle_a_square = std::chrono::nanoseconds(2);
/// With the wait for the table.
constexpr Seconds time_per_ending = std::chrono::nanoseconds(300);

/// To make the route and the store of a small board, and the two routes of one slice.
constexpr Seconds time_to_start_a_sweep = std::chrono::milliseconds(5);
constexpr Seconds time_per_slice = std::chrono::milliseconds(2);

/// Bitboards have 1, 2, 4 or 16 words.
double bitboard_words(const Instance& instance) {
    const auto words = std::bit_ceil(static_cast<unsigned>(instance.graph->size() + 63) / 64);
    return words > 4 ? max_search_squares / 64 : words;
}

}  // namespace

Seconds rough_search_time(const Instance& instance, const TreeSample& sample, bool shares_endings,
                          const Division& division) {
    Seconds time = sample.tries * time_per_try +
                   sample.settled * bitboard_words(instance) * time_to_settle_a_square;
    // Rounded, as the last digit of a power may differ between machines.
    if (shares_endings)
        time = std::min(time, std::round(endings_in(sample.tries) / 1e3) * 1e3 * time_per_ending);
    if (division.time_per_try) time = sample.tries * *division.time_per_try;
    return time;
}

// The sample goes down the tree's whole depth, and each root case may be one long forced line.
Seconds time_to_sample(const Instance& instance, const Division& division) {
    if (division.time_per_try) return Seconds(0);
    const double squares = instance.graph->size();
    const bool free_ends = instance.shape == Shape::paths && instance.clues.empty();
    const double lines = static_cast<double>(sample_population(instance)) +
                         (free_ends ? squares * squares / 16 : squares);
    return lines * squares * (time_per_try + bitboard_words(instance) * time_to_settle_a_square);
}

// Narrow boards are cheap to sample, and are the ones that a search can finish.
std::size_t sample_population(const Instance& instance) {
    return instance.graph->size() <= 128 ? 256 : 32;
}

double endings_in(double tries) { return 30 * std::pow(tries, 0.55); }

std::optional<Seconds> rough_sweep_time(const RoughCost& cost) {
    if (is_beyond_any_machine(cost)) return {};
    return time_to_start_a_sweep + cost.work() * time_per_counter;
}

// Long counters cost a sweep in proportion, but the join as their square.
std::optional<Seconds> rough_halves_time(const Cut& cut, std::size_t slices, int squares) {
    // A half's counters gain about a bit for each of its squares, and a limb of the join has so
    // many.
    constexpr double bits_per_limb = 40;
    if (is_beyond_any_machine(cut.peak())) return {};
    const double limbs = std::ceil(squares / 2.0 / bits_per_limb);
    const double work = cut.base_work + cut.slice_work + (limbs - 1) * cut.join_work;
    return work * time_per_counter + static_cast<double>(slices) * time_per_slice;
}

// A folded board is half the length at most, and far cheaper than that when it is short.
double relative_cost(const Term& term) {
    constexpr double proved = 1e-6;
    constexpr double folded = 0.05;
    return term.proof ? proved : term.instance.folded ? folded : 1;
}

double relative_cost(BoardSize size, int reach) {
    // The knight's strips of 5, 6 and 7 rows each cost about the square of this times the one
    // before.
    constexpr double growth_per_square = 3.3;
    // A wider one is refused at once.
    constexpr int widest_frontier = 22;
    const auto [side, length] = std::minmax(size.rows, size.cols);
    if (std::int64_t{reach} * side > widest_frontier) return 1;
    return length * std::pow(growth_per_square, reach * side);
}

}  // namespace ktour
