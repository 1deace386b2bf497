// The plan of a count: its method and its terms, checked against this machine before any work
// begins.
#pragma once

#include "count/choice.hpp"
#include "count/record.hpp"
#include "sweep/backward/rewind.hpp"

namespace ktour {

struct Plan {
    /// It stays `automatic` only if a proof settles the count.
    Choice choice;
    std::shared_ptr<const Terms> terms;
    std::optional<Proof> proof{};
    std::string warning{};
    /// If no method fits the machine, this says why, and the rest is of no use.
    Refusal refusal{};

    // The work that was checked, ready to begin: one pass that gives every term, or else the first
    // term that is left to count.
    std::unique_ptr<Rewind> way_back{};
    std::size_t first_term = 0;
    std::unique_ptr<TermCount> first{};
};

/// What an earlier run has left of a term; null if it has not begun.
using SavedTerms = std::function<const SavedUnit*(std::size_t term)>;

/// The method and the terms alone, with nothing checked. Throws Halted.
[[nodiscard]] Plan outline_plan(Candidates& candidates, const CountRecord& record);

/// Throws Halted.
[[nodiscard]] Plan make_plan(Setting& setting, const Instance& instance, const CountRecord& record,
                             const SavedTerms& saved);

}  // namespace ktour
