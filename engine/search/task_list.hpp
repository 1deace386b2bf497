// How a search is split into prefix tasks, and which of them a shard takes in what order. Nothing
// here depends on the threads or the machine.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "ktour/ktour.hpp"
#include "search/sampling.hpp"
#include "search/tree.hpp"

namespace ktour {

/// A root case and the first choices below it.
struct PrefixTask {
    std::uint32_t root;
    /// Where those choices stand in TaskList::choices, and how many they are.
    std::uint32_t first_choice;
    std::uint32_t depth;
};

struct TaskList {
    /// More would take longer to list than they could save: stealing divides any task further.
    static constexpr std::size_t most_tasks = 1 << 18;

    /// As it was asked for or chosen, and where the tasks are cut: less, if that gives too many.
    int split_depth = 0;
    int task_depth = 0;
    /// This shard's tasks, in the order in which they start.
    std::vector<PrefixTask> tasks;
    ChoicePath choices;
    /// The tries above the tasks, by root case. All are booked to the first shard.
    std::vector<std::uint64_t> root_tries;
    /// A digest of the whole division, the same in every shard.
    std::uint64_t fingerprint = 0;
    /// The same with this shard's order, by which a checkpoint names tasks.
    std::uint64_t order_fingerprint = 0;

    [[nodiscard]] std::span<const std::uint8_t> path(const PrefixTask& task) const {
        return std::span(choices).subspan(task.first_choice, task.depth);
    }
};

enum class TaskOrder {
    /// Depth first.
    in_turn,
    /// Task sizes differ by thousands of times and neighbours are alike. Spread over the tree, the
    /// tasks done are a fair sample of the rest, which makes the ETA good.
    spread,
};

struct SplitOptions {
    std::optional<int> split_depth{};
    Shard shard{};
    TaskOrder order = TaskOrder::in_turn;
    std::size_t first_root = 0;
};

/// Throws Halted.
[[nodiscard]] TaskList split_tree(const Tree& tree, const TreeSample& sample,
                                  const SplitOptions& options, const Halt& halt);

// The parts of `split_tree`, which earlier numberings share.

/// The first depth with `wanted` tasks, or else the one with the most.
[[nodiscard]] int depth_for(const TreeSample& sample, double wanted);
/// The nodes at a depth and the tours above it, depth first, with no digests yet.
[[nodiscard]] TaskList list_tasks(const Tree& tree, const TreeSample& sample, int split_depth,
                                  std::size_t first_root, const Halt& halt);
void keep_shard(TaskList& list, Shard shard);
/// Reorders runs of `run` neighbouring tasks so that they cover the tree evenly.
void spread_tasks(TaskList& list, std::size_t run);

}  // namespace ktour
