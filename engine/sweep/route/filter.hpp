// A condition on the degrees of a few squares. Slices and shards each keep only a part of some
// layer, which works because the count is linear in every layer.
#pragma once

#include <algorithm>
#include <vector>

#include "sweep/kernel/profile.hpp"

namespace ktour {

/// Its slots are numbered as by `frontier_after`.
struct Filter {
    Slots slots = 0;
    /// In ascending order.
    std::vector<Profile> allowed;

    [[nodiscard]] bool operator()(Profile profile) const {
        return std::ranges::binary_search(allowed, profile.within(slots));
    }

    /// Whether a profile may pass, of which only these slots are known.
    [[nodiscard]] bool may_pass(Profile profile, Slots known) const {
        return std::ranges::any_of(allowed, [&](Profile pattern) {
            return pattern.within(known) == profile.within(slots & known);
        });
    }
};

}  // namespace ktour
