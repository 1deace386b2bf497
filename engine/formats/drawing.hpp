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

/// Throws Error for more than max_svg_tours.
void check_sheet_size(std::size_t tours);

/// A whole SVG document: one large picture, or rows of smaller ones.
[[nodiscard]] std::string sheet_svg(std::span<const Panel> panels);

}  // namespace ktour
