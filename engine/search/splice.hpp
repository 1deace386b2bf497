// One knight's tour of a rectangle of any size, in time proportional to its area.
//
// The search finds a tour of a small core around the start. The rest of the board is cut into
// blocks with a side of 4, and each is covered by short loops. Two loops, or a loop and the tour,
// become one where they have moves a-b and c-d such that a-c and b-d are moves too.
#pragma once

#include <optional>
#include <vector>

#include "ktour/boards.hpp"
#include "runtime/halt.hpp"

namespace ktour {

/// A tour from `start`, or without one a closed tour. The board must have one, as far as its size
/// and the start's colour and line can tell. Nothing if the board is no larger than a core, or if
/// no splicing is found. Throws Halted.
[[nodiscard]] std::optional<std::vector<Square>> spliced_tour(BoardSize size,
                                                              std::optional<Square> start,
                                                              const Halt& halt);

}  // namespace ktour
