#include "search/walk.hpp"

#include <algorithm>

namespace ktour {

std::optional<Branch> Walk::take_untried(std::size_t most, const Branch& start) {
    Branch given{start.root, start.path};
    double share = start.share;
    for (int level = 0; level <= depth_ && forks_[level].children > 0; ++level) {
        Fork& fork = forks_[level];
        share /= fork.children;
        while (fork.next < fork.end && given.offshoots.size() < most) {
            given.offshoots.push_back({static_cast<std::uint32_t>(given.path.size()),
                                       static_cast<std::uint8_t>(choice_of(level, --fork.end)),
                                       share});
            partial_levels_ = std::max(partial_levels_, level + 1);
        }
        if (given.offshoots.size() == most || fork.next <= 0) break;
        if (const int choice = choice_of(level, fork.next - 1); choice != no_choice)
            given.path.push_back(static_cast<std::uint8_t>(choice));
    }
    if (!given.move_on()) return {};
    return given;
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
