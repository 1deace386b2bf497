// Finding the steps in a line that has words too, as in "Tour 3: a1 b3 ..." or "Move to (1, 4)".
#pragma once

#include "read/tour_tokens.hpp"

namespace ktour {

struct Prose {
    /// False if the words only labelled the row or joined its squares.
    bool is_there = false;
    std::string_view first_word{};
    /// Whether the line is cells but for that one word.
    bool is_stray = false;
};

/// Leaves of `tokens` the longest run without words, or none if no run may be part of a tour.
/// Throws Objection for a word in the midst of steps.
Prose drop_prose(std::vector<Token>& tokens, LineNumber line);

}  // namespace ktour
