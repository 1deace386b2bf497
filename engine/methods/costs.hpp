// The cost model: how long each way of counting takes on one thread. Plans, estimates and the
// shares of a progress line all come from here.
//
// Its speeds are those of one core of the machine in docs/performance.md, and not this machine's,
// so that every shard of a count chooses its method alike. Changing them makes a new numbering.
#pragma once

#include "ktour/boards.hpp"
#include "stored/division.hpp"
#include "sweep/halves/cut.hpp"
#include "terms/terms.hpp"

namespace ktour {

struct Forecast {
    Seconds time{0};
    /// A sample that died out before any tour may have missed nearly all of a tree, as on strips.
    bool is_lower_bound = false;
};

/// For a tree of which this is a sample.
[[nodiscard]] Forecast search_forecast(const Instance& instance, const TreeSample& sample,
                                       bool shares_endings, const Division& division);
/// What taking that sample and finding the root cases would take, at the least.
[[nodiscard]] Seconds time_to_sample(const Instance& instance, const Division& division);
/// How many lines a sample of a tree follows.
[[nodiscard]] std::size_t sample_population(const Instance& instance);
/// The different endings in a tree of so many tries. It fits the boards from 5x8 to 8x8 within a
/// factor of three.
[[nodiscard]] double endings_in(double tries);

/// One step of one counter.
inline constexpr Seconds time_per_counter = std::chrono::nanoseconds(2);

// These give nothing for what is beyond any machine.
[[nodiscard]] std::optional<Forecast> sweep_forecast(const RoughCost& cost);
[[nodiscard]] std::optional<Forecast> halves_forecast(const Cut& cut, std::size_t slices,
                                                      int squares);

/// A pass and its way back, in whole sweeps.
inline constexpr double sweeps_to_go_back = 3;
/// Of a slice's work, in each half. The rest is the join.
inline constexpr double half_of_slice = 0.4;
/// The speed at which layers spill and come back.
inline constexpr double disk_bytes_per_second = 400e6;

/// Against 1 for a term on the whole board.
[[nodiscard]] double relative_cost(const Term& term);

/// For a table, which has too many boards to lay each out: a sweep of one by its size alone, where
/// no move spans more than `reach` lines. It is good only for comparing such boards.
[[nodiscard]] double relative_cost(BoardSize size, int reach);
/// The tails of a strip cost up to as much as its longest board.
inline constexpr double sweeps_for_a_strip = 2;

}  // namespace ktour
