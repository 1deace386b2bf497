// From the squares and the pattern that a user names, to the slices of a cut.
#pragma once

#include "sweep/halves/slices.hpp"

namespace ktour {

/// On the usual squares, if none are named. Throws Error for one that is not in the cut.
[[nodiscard]] Slicing slicing_on(const std::optional<std::vector<Square>>& squares, const Cut& cut,
                                 const MoveGraph& graph, const Board& board);

/// The slice of Options::slice, whose digits go with the squares as the user has ordered them if
/// all are named. `squares` are the slicing's own. Throws Error if it is none.
[[nodiscard]] Slice named_slice(const Slicing& slicing, const std::vector<Square>& squares,
                                const Options& options, const Board& board);

}  // namespace ktour
