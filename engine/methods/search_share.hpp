// How much of a search's time has gone, from how much of its tree is done.
#pragma once

#include "ktour/report.hpp"

namespace ktour {

/// A search with a table of endings, which starts empty in every run, gets ever faster. It has used
/// about f^p of its time when it has done f of its tasks. This is p, for a tree of so many tries
/// and a table that may grow to so many bytes.
[[nodiscard]] double power_of_quickening(double tries, Bytes table);

struct Listed {
    double tries = 0;
    double tours = 0;
};

/// A listing takes its tasks in order, and the first may be a hundred times the mean. So at first a
/// sample of the tree tells more than the share of the tasks does.
[[nodiscard]] double share_of_listing(double share_of_tasks, Listed done, Listed sampled);

}  // namespace ktour
