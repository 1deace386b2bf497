// Tells the lines of a tour from the titles, comments and rules around them.
#pragma once

#include <string_view>

#include "read/tokens.hpp"

namespace ktour {

enum class LineKind {
    blank,
    comment,      ///< may stand inside a tour
    text,         ///< a title or a row of letters: it ends the tour before it
    size,         ///< "5 x 6": a title, unless it continues a grid of three columns
    numbers,      ///< rows of a grid, or pairs
    squares,      ///< chess names
    worded_pair,  ///< "Move to (1, 4)"
    damaged,      ///< too like part of a tour to be skipped, yet not readable
};

struct TourLine {
    LineKind kind = LineKind::blank;
    /// The part that holds the tour. For a damaged line, or text that may be one, the stray word.
    Tokens data{};
    /// Whether a name such as "board =" came first, which starts a new tour.
    bool titled = false;
    /// Whether there are only cells, with no brackets, colons or semicolons.
    bool flat = false;
};

/// Whether the line only draws a border. Such a line need not be tokenised.
[[nodiscard]] bool is_rule(std::string_view line);

/// Whether the line starts with a chess name or a pair in brackets.
[[nodiscard]] bool starts_with_square(Tokens tokens);

[[nodiscard]] TourLine classify_line(Tokens tokens);

}  // namespace ktour
