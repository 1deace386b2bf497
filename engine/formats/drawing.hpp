// Pictures of tours, and of attempts at tours.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ktour/problem.hpp"

namespace ktour {

/// The most tours that one picture holds.
inline constexpr std::size_t max_svg_tours = 500;

struct Visit {
    Square square;
    int step = 0;
};

/// A path on a board. Every square lies inside the rectangle.
struct Drawing {
    int rows = 0;
    int cols = 0;
    std::vector<Square> holes;
    /// In the order of the steps. A line joins two visits only when their steps are consecutive.
    std::vector<Visit> path;
    bool closed = false;
    /// Squares to mark as wrong.
    std::vector<Square> faults;
    /// The index in `path` at which a move that is not the piece's starts.
    std::optional<std::size_t> bad_move;
};

struct Panel {
    Drawing drawing;
    std::string caption;
};

/// Throws Error for more than max_svg_tours.
void check_sheet_size(std::size_t tours);

/// A whole SVG document: one large picture, or rows of smaller ones.
[[nodiscard]] std::string sheet_svg(std::span<const Panel> panels);

}  // namespace ktour
