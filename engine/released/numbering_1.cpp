#include "released/numbering_1.hpp"

#include <algorithm>

#include "runtime/digest.hpp"
#include "stored/released.hpp"

namespace ktour::released {
namespace {

int automatic_depth(const TreeSample& sample, const SplitOptions& options) {
    constexpr double small_task = 1 << 14;
    constexpr double large_task = 1 << 28;
    constexpr double tasks_per_shard = 4096;
    constexpr double held = 1 << 16;
    const int shards = options.shard.count;
    double wanted = std::clamp(sample.tries / small_task, 64.0, held);
    if (shards > 1) wanted = std::max(wanted, std::min(shards * tasks_per_shard, held));
    if (options.order == TaskOrder::spread) wanted = std::max(wanted, sample.tries / large_task);
    return depth_for(sample, wanted);
}

void require(bool fits) {
    if (!fits) throw Unfit("names tasks that this count does not have");
}

/// All that comes before `path` below a task is done. What is left is the node there, and the later
/// choices at every level above it.
void add_branch(SearchState& state, Cursor& cursor, const TaskList& list, const PrefixTask& task,
                const Json& path) {
    Branch next{task.root, {list.path(task).begin(), list.path(task).end()}, 1};
    cursor.enter(task.root);
    for (const int choice : next.path) cursor.descend(choice);
    for (const Json& step : path) {
        const int taken = int_from(step);
        require(taken < cursor.choices());
        next.share /= cursor.choices();
        for (int later = taken + 1; later < cursor.choices(); ++later) {
            next.offshoots.push_back({static_cast<std::uint32_t>(next.path.size()),
                                      static_cast<std::uint8_t>(later), next.share});
        }
        next.path.push_back(static_cast<std::uint8_t>(taken));
        require(cursor.descend(taken));
    }
    state.branches.push_back(std::move(next));
}

TaskList split_as_numbering_1(const Tree& tree, const TreeSample& sample,
                              const SplitOptions& options, const Halt& halt) {
    const int depth = options.split_depth.value_or(automatic_depth(sample, options));
    TaskList list = list_tasks(tree, sample, depth, 0, halt);
    Digest whole;
    whole.add_number(depth);
    for (const PrefixTask& task : list.tasks) {
        whole.add_number(std::uint64_t{task.root} << 8 | task.depth);
    }
    whole.add(std::as_bytes(std::span(list.choices)));
    list.fingerprint = whole.value();

    const double tries_per_task = sample.tries / static_cast<double>(list.tasks.size() + 1);
    keep_shard(list, options.shard);
    if (options.order == TaskOrder::spread) {
        constexpr double tries_per_run = 1 << 22;
        constexpr double fewest_runs = 1 << 14;
        const double run = std::min(tries_per_run / (tries_per_task + 1),
                                    static_cast<double>(list.tasks.size()) / fewest_runs);
        spread_tasks(list, static_cast<std::size_t>(std::max(run, 1.0)));
    }
    Digest order;
    order.add_number(list.fingerprint);
    for (const PrefixTask& task : list.tasks) order.add_number(task.first_choice + task.root);
    list.order_fingerprint = order.value();
    return list;
}

}  // namespace

SearchState search_state_of_format_1(const Json& json, const Tree& tree, const TaskList& list) {
    SearchState state{.tours = count_from(json.at("tours")), .tries = count_from(json.at("tries"))};
    std::vector<bool> waiting(list.tasks.size(), true);
    for (const Json& range : json.at("done")) {
        const std::size_t last = number_from(range.at(1));
        require(last <= waiting.size());
        for (std::size_t task = number_from(range.at(0)); task < last; ++task)
            waiting[task] = false;
    }
    const auto cursor = tree.cursor();
    for (const Json& entry : json.at("begun")) {
        const std::size_t task = number_from(entry.at("stem"));
        require(task < waiting.size() && waiting[task]);
        waiting[task] = false;
        add_branch(state, *cursor, list, list.tasks[task], entry.at("path"));
    }
    for (std::size_t task = 0; task < waiting.size(); ++task) {
        if (!waiting[task]) continue;
        if (task == 0 || !waiting[task - 1]) state.waiting.push_back({task, task});
        ++state.waiting.back().last;
    }
    return state;
}

}  // namespace ktour::released

ktour::Division ktour::released_division(Numbering numbering) {
    return {.numbering = numbering,
            .has_halves = false,
            .has_way_back = false,
            .turns_clues_into_moves = false,
            .counts_shapes = false,
            .shares_endings = false,
            .clue_distances = ClueDistances::on_the_empty_board,
            .split = released::split_as_numbering_1,
            .time_per_try = std::chrono::nanoseconds(10),
            .digests_ranks = false};
}
