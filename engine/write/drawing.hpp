// Pictures of tours, and of attempts at tours.
#pragma once

#include <span>
#include <string>

#include "ktour/tours.hpp"

namespace ktour {

struct Panel {
    Drawing drawing;
    std::string caption;
};

/// The side of a square, in drawing units.
inline constexpr int picture_cell = 48;

[[nodiscard]] Drawing empty_drawing(const Board& board);
/// The squares, with the top left corner at the origin.
[[nodiscard]] std::string board_svg(const Drawing& drawing);
/// Path data from one square's centre to another's.
[[nodiscard]] std::string segment_svg(Square from, Square to);

/// Throws Error if the format lays out a rectangle, and the board is none.
void check_format(TourFormat format, const Board& board);

/// Throws Error for more than max_svg_tours.
void check_sheet_size(std::size_t tours);

/// A whole SVG document: one large picture, or rows of smaller ones.
[[nodiscard]] std::string sheet_svg(std::span<const Panel> panels);

}  // namespace ktour
