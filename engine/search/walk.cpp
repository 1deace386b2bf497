#include "search/walk.hpp"

#include <algorithm>

namespace ktour {

std::vector<Walk::Part> Walk::give_away(std::size_t most) {
    const auto descend = [&](Part& part, int level, int child) {
        if (const int choice = choice_of(level, child); choice != no_choice)
            part.path.push_back(static_cast<std::uint8_t>(choice));
    };
    std::vector<Part> parts;
    Part here{{}, 1};
    for (int level = 0; level <= depth_ && forks_[level].children > 0; ++level) {
        Fork& fork = forks_[level];
        here.share /= fork.children;
        while (fork.next < fork.end && parts.size() < most) {
            descend(parts.emplace_back(here), level, --fork.end);
            partial_levels_ = std::max(partial_levels_, level + 1);
        }
        if (parts.size() == most || fork.next <= 0) break;
        descend(here, level, fork.next - 1);
    }
    return parts;
}

double Walk::share_left() const {
    double left = 0;
    double share = 1;
    for (int level = 0; level <= depth_ && forks_[level].children > 0; ++level) {
        share /= forks_[level].children;
        left += share * (forks_[level].end - forks_[level].next);
    }
    return left;
}

}  // namespace ktour
