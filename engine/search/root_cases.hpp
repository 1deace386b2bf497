// The cases at the top of the search tree. Only one case of each orbit under the board's
// symmetries is searched, which saves a factor of nearly 4 on a rectangle and 8 on a square.
#pragma once

#include <bitset>
#include <utility>
#include <vector>

#include "problem/question.hpp"

namespace ktour {

using Move = std::pair<SquareId, SquareId>;

/// Some of MoveGraph::symmetries(), by index.
using SymmetrySet = std::bitset<8>;

struct RootCase {
    /// For cycles, moves that every tour of the case makes. For paths one entry: the first square
    /// and the last. For the naive method one entry: the start, twice.
    std::vector<Move> moves;
    /// One symmetry for each case of the orbit, taking this case to it.
    SymmetrySet images{1};
    /// The symmetries that take this case to itself.
    SymmetrySet stabiliser{1};
};

/// A case for each pair of ends, or for each way through a symmetric set of squares.
[[nodiscard]] std::vector<RootCase> pruned_root_cases(const Question& question);

/// A case for each start, in reading order.
[[nodiscard]] std::vector<RootCase> naive_root_cases(const Question& question);

}  // namespace ktour
