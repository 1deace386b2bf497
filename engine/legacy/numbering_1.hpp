// What files of release 1.0 still need: its way of dividing a search and of choosing a method, and
// the search's state in checkpoints of format 1. None of it may change.
#pragma once

#include "search/search_state.hpp"
#include "search/task_list.hpp"
#include "stored/json_values.hpp"

namespace ktour::legacy {

/// The forecast by which `auto` chose. The tree has the symmetric root cases.
[[nodiscard]] Seconds search_time(const TreeSample& sample);

[[nodiscard]] TaskList split_tree(const Tree& tree, const TreeSample& sample,
                                  const SplitOptions& options, const Halt& halt);

/// That format lists the tasks that are done, and for each that has begun the path of its next
/// node. Throws Error for tasks or paths that this search does not have.
[[nodiscard]] SearchState search_state_from(const Json& json, const Tree& tree,
                                            const TaskList& list);

}  // namespace ktour::legacy
