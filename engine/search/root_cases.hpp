// The cases at the top of the search tree. Only one case of each orbit under the board's
// symmetries is searched, which saves a factor of nearly 4 on a rectangle and 8 on a square.
#pragma once

#include <utility>
#include <vector>

#include "problem/instance.hpp"
#include "runtime/halt.hpp"

namespace ktour {

/// Some of MoveGraph::symmetries(), by their places in ascending order.
using SymmetrySet = std::vector<std::uint32_t>;

struct RootCase {
    /// For cycles, moves that every tour of the case makes. For paths one entry: the first square
    /// and the last. For the naive method one entry: the start, twice.
    std::vector<Link> moves;
    /// One symmetry for each case of the orbit, taking this case to it.
    SymmetrySet images{0};
    /// The symmetries that take this case to itself.
    SymmetrySet stabiliser{0};
};

/// A case for each pair of ends, or for each way through a symmetric set of squares. Throws Halted.
[[nodiscard]] std::vector<RootCase> symmetric_root_cases(const Instance& instance,
                                                         const Halt& halt = Halt());

/// For a count with a table of endings, which gains far more from cases that share endings than
/// from symmetry. Two cases share none until the search has passed all the squares that they fix.
/// So cycles get a single case, and each pair of ends is replaced by the image that is passed
/// soonest. These cases give the right number of tours, but not the tours themselves.
[[nodiscard]] std::vector<RootCase> reusing_root_cases(const Instance& instance);

/// A case for each start, in reading order.
[[nodiscard]] std::vector<RootCase> naive_root_cases(const Instance& instance);

}  // namespace ktour
