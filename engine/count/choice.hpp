// Choosing a method by its forecast. Shards go by rough times instead, so that they agree on any
// machine and in any release that has their numbering.
#pragma once

#include "count/candidates.hpp"

namespace ktour {

struct Choice {
    Method method = Method::automatic;
    /// Why, unless the user named it.
    std::string reason{};
    /// Whether another method may stand in if this one does not fit the machine.
    bool is_free = false;
};

/// For Method::automatic.
[[nodiscard]] Choice choose_method(Candidates& candidates);

/// The method to try when these have been refused; nothing if there is none.
[[nodiscard]] std::optional<Method> stand_in(Candidates& candidates,
                                             const std::map<Method, std::string>& refused);

/// For a search that the user has asked for; empty unless a sweep would be far faster.
[[nodiscard]] std::string warning_for(Method search, Candidates& candidates);

}  // namespace ktour
