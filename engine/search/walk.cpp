#include "search/walk.hpp"

#include <algorithm>

namespace ktour {

std::optional<Walk::Part> Walk::give_away() {
    Part part{{}, 1};
    for (int level = 0; level <= depth_ && forks_[level].children > 0; ++level) {
        Fork& fork = forks_[level];
        const bool has_untried = fork.next < fork.end;
        const int child = has_untried ? --fork.end : fork.next - 1;
        if (child < 0) break;
        if (const int choice = choice_of(level, child); choice != no_choice) {
            part.path.push_back(static_cast<std::uint8_t>(choice));
        }
        part.share /= fork.children;
        if (has_untried) {
            partial_levels_ = std::max(partial_levels_, level + 1);
            return part;
        }
    }
    return {};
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
