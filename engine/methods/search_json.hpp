// A search's state in a checkpoint. Branches are stored as the moves that they consist of.
#pragma once

#include "search/search_state.hpp"
#include "search/task_list.hpp"
#include "stored/json_values.hpp"

namespace ktour {

[[nodiscard]] Json to_json(const SearchState& state, const Tree& tree);

/// Throws Error for tasks or moves that this search does not have.
[[nodiscard]] SearchState search_state_from(const Json& json, const Tree& tree,
                                            const TaskList& list);

}  // namespace ktour
