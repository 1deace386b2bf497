// The plan of a count: its method and its terms, checked against this machine before any work
// begins.
#pragma once

#include "count/choice.hpp"
#include "count/record.hpp"

namespace ktour {

struct Plan {
    /// It stays `automatic` only if a proof settles the count.
    Choice choice;
    std::shared_ptr<const Terms> terms;
    std::optional<Proof> proof{};
    std::string warning{};
    /// If no method fits the machine, this says why, and the rest is of no use.
    Refusal refusal{};
};

/// Throws Halted.
[[nodiscard]] Plan make_plan(Candidates& candidates, const CountRecord& record);

/// The first term that is left to count; the number of terms if there is none.
[[nodiscard]] std::size_t next_to_count(const Plan& plan, const CountRecord& record);

}  // namespace ktour
