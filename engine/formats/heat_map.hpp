// A picture of a count for each square of a board.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "ktour/problem.hpp"

namespace ktour {

/// A whole SVG document. `counts` are decimal numbers of any size, one for each place of the
/// rectangle, row by row; those on holes are ignored.
[[nodiscard]] std::string heat_map_svg(const Board& board, std::span<const std::string> counts,
                                       std::string_view title);

}  // namespace ktour
