#include "methods/search_share.hpp"

#include <algorithm>
#include <cmath>

#include "methods/costs.hpp"
#include "search/ending_table.hpp"

namespace ktour {

double power_of_quickening(double tries, Bytes table) {
    // With room for all endings, the boards from 6x8 to 7x8 and 5x12 have from 0.25 to 0.5. With
    // room for half of them, 7x7 has 0.7.
    constexpr double with_room = 0.33;
    constexpr double without_room = 0.9;
    const double entries = static_cast<double>(table) / sizeof(EndingTable::Entry);
    return std::lerp(without_room, with_room, std::min(1.0, entries / endings_in(tries + 1)));
}

double share_of_listing(double share_of_tasks, Listed done, Listed sampled) {
    // A sample that was too low leaves at least this much of the tasks' own word on what is left.
    constexpr double least_left = 0.25;
    // Writing a tour takes about as long as so many tries.
    constexpr double tries_per_tour = 4;
    const double work = done.tries + tries_per_tour * done.tours;
    if (share_of_tasks <= 0 || work <= 0) return 0;
    const double by_sample = work / std::max(work, sampled.tries + tries_per_tour * sampled.tours);
    const double share =
        std::pow(by_sample, 1 - share_of_tasks) * std::pow(share_of_tasks, share_of_tasks);
    return std::min(share, 1 - least_left * (1 - share_of_tasks));
}

}  // namespace ktour
