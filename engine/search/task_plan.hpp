// How a search is split into prefix tasks, and which of them a shard takes in what order.
//
// A deep split has billions of tasks, so they are never all held. The plan holds stems: the nodes
// at the split depth, or at the deepest level above it that is small enough. A worker finds the
// tasks under its stem as it goes. Nothing here depends on the threads or the machine.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "run/shard.hpp"
#include "search/sampling.hpp"
#include "search/tree.hpp"

namespace ktour {

inline constexpr int max_split_depth = max_search_squares;

/// The choices that lead down from a node.
using ChoicePath = std::vector<std::uint8_t>;

struct Stem {
    std::uint32_t root;
    /// Where the choices from that root case stand in TaskPlan::choices.
    std::uint32_t first_choice;
    std::uint32_t depth;
};

enum class TaskOrder {
    /// Task sizes differ by thousands of times and neighbours are alike. Spread over the tree, the
    /// tasks done are a fair sample of the rest, which makes the ETA good.
    spread,
    /// Depth first, from the guide if the tree has one.
    in_turn,
};

struct TaskPlan {
    int split_depth = 0;
    /// This shard's stems, in the order in which they are handed out.
    std::vector<Stem> stems;
    ChoicePath choices;
    /// A worker takes this many stems at once, as neighbours have endings in common.
    std::size_t batch = 1;
    /// This shard's tasks. Exact when the stems are the tasks, otherwise an estimate.
    double tasks = 0;
    bool stems_are_tasks = true;
    /// The tries above the stems, by root case. All are booked to the first shard.
    std::vector<std::uint64_t> root_tries;
    /// A digest of the whole division, the same in every shard.
    std::uint64_t fingerprint = 0;

    [[nodiscard]] std::span<const std::uint8_t> path(const Stem& stem) const {
        return std::span(choices).subspan(stem.first_choice, stem.depth);
    }
};

struct TaskPlanOptions {
    std::optional<int> split_depth{};
    Shard shard{};
    TaskOrder order = TaskOrder::spread;
    std::size_t first_root = 0;
};

[[nodiscard]] TaskPlan plan_tasks(const Tree& tree, const TreeSample& sample,
                                  const TaskPlanOptions& options);

}  // namespace ktour
