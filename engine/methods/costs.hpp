// Rough times on one thread, which take microseconds to tell and are the same on every machine.
// Shards choose their method by them, so changing them makes a new numbering. A table weighs its
// boards by them, having too many to forecast each.
#pragma once

#include "ktour/boards.hpp"
#include "stored/division.hpp"
#include "sweep/halves/cut.hpp"
#include "terms/terms.hpp"

namespace ktour {

/// For a tree of which this is a sample.
[[nodiscard]] Seconds rough_search_time(const Instance& instance, const TreeSample& sample,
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
[[nodiscard]] std::optional<Seconds> rough_sweep_time(const RoughCost& cost);
[[nodiscard]] std::optional<Seconds> rough_halves_time(const Cut& cut, std::size_t slices,
                                                       int squares);

/// Against 1 for a term on the whole board.
[[nodiscard]] double relative_cost(const Term& term);

/// For a table, which has too many boards to lay each out: a sweep of one by its size alone, where
/// no move spans more than `reach` lines. It is good only for comparing such boards.
[[nodiscard]] double relative_cost(BoardSize size, int reach);
/// The tails of a strip cost up to as much as its longest board.
inline constexpr double sweeps_for_a_strip = 2;

}  // namespace ktour
