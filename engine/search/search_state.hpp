// What is left of a search, and what it has found. This is all that a checkpoint keeps of it.
#pragma once

#include <cstdint>
#include <vector>

#include "search/walk.hpp"

namespace ktour {

/// The tasks from `first` up to `last`, by their places in the list.
struct TaskRange {
    std::size_t first = 0;
    std::size_t last = 0;

    [[nodiscard]] std::size_t size() const { return last - first; }
};

struct SearchState {
    /// The tasks that have not begun, in ascending order.
    std::vector<TaskRange> waiting{};
    /// All that is left of those that have.
    std::vector<Branch> branches{};
    BigCount tours{};
    BigCount tries{};

    [[nodiscard]] bool is_finished() const { return waiting.empty() && branches.empty(); }
};

}  // namespace ktour
