// The search of release 1.0, whose way of dividing a count is in numbering_1.cpp. None of it may
// change.
#pragma once

#include "search/search_state.hpp"
#include "search/task_list.hpp"
#include "stored/json_values.hpp"

namespace ktour::released {

/// That format lists the tasks that are done, and for each that has begun the path of its next
/// node. Throws Unfit for tasks or paths that this search does not have.
[[nodiscard]] SearchState search_state_of_format_1(const Json& json, const Tree& tree,
                                                   const TaskList& list);

}  // namespace ktour::released
