// One tour through a few far-apart clues, which a depth-first search takes too long to find.
//
// It starts from a walk that fits the clues but repeats some squares and misses others. A few steps
// at a time then take the route that covers the most weight, and a missed square gains weight until
// some route comes to it.
#pragma once

#include "problem/instance.hpp"
#include "runtime/halt.hpp"

namespace ktour {

/// For open tours with no required moves. Empty if none turns up in a few seconds' worth of tries,
/// which proves nothing. Throws Halted.
[[nodiscard]] std::vector<SquareId> rerouted_tour(const Instance& instance, const Halt& halt);

}  // namespace ktour
