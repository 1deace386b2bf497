// Counts that follow from a short argument, with no search.
#pragma once

#include <optional>
#include <string>

#include "problem/question.hpp"

namespace ktour {

struct Proof {
    unsigned tours = 0;
    /// A clause for the log, such as "a1 (7,0) has no moves".
    std::string reason;
};

/// A proof that there is no tour, or exactly one on a board of one square; nothing if none is
/// known.
[[nodiscard]] std::optional<Proof> prove(const Problem& problem, const Question& question);

}  // namespace ktour
