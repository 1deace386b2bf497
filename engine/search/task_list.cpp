#include "search/task_list.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/digest.hpp"
#include "runtime/random.hpp"

namespace ktour {
namespace {

constexpr int deepest_task = 32;

/// Lists the nodes at one depth, and the tours above it.
class TaskFinder {
public:
    TaskFinder(const Tree& tree, int depth, const Halt& halt)
        : tree_(tree), cursor_(tree.cursor()), halt_(halt) {
        list_.task_depth = depth;
    }

    /// Nothing if there are too many to hold. The root cases are held however many there are.
    std::optional<TaskList> run(std::size_t first_root) {
        const std::size_t roots = tree_.roots().size();
        list_.root_tries.assign(roots, 1);
        for (std::size_t turn = 0; turn < roots; ++turn) {
            halt_.check();
            root_ = static_cast<std::uint32_t>((first_root + turn) % roots);
            if (cursor_->enter(root_) && !walk() && list_.task_depth > 0) return {};
        }
        return std::move(list_);
    }

private:
    bool walk() {
        const int choices = cursor_->choices();
        if (choices == 0 || std::ssize(path_) == list_.task_depth) {
            list_.tasks.push_back({root_, static_cast<std::uint32_t>(list_.choices.size()),
                                   static_cast<std::uint32_t>(path_.size())});
            list_.choices.insert(list_.choices.end(), path_.begin(), path_.end());
            return list_.tasks.size() <= TaskList::most_tasks;
        }
        halt_.check();
        list_.root_tries[root_] += choices;
        for (int choice = 0; choice < choices; ++choice) {
            if (!cursor_->descend(choice)) continue;
            path_.push_back(static_cast<std::uint8_t>(choice));
            if (!walk()) return false;
            path_.pop_back();
            cursor_->ascend();
        }
        return true;
    }

    const Tree& tree_;
    std::unique_ptr<Cursor> cursor_;
    const Halt& halt_;
    std::uint32_t root_ = 0;
    ChoicePath path_;
    TaskList list_;
};

/// Stealing balances the threads, so tasks are only for even shards and a steady percentage.
int automatic_depth(const TreeSample& sample, Shard shard) {
    constexpr double fewest = 64;
    constexpr double per_shard = 4096;
    constexpr double most = TaskList::most_tasks / 4.0;
    // So many are listed in a small part of the time that they take.
    const double affordable = std::sqrt(sample.tries) / 32;
    return depth_for(
        sample, std::clamp(shard.count > 1 ? shard.count * per_shard : affordable, fewest, most));
}

/// A bit for each of the eight flips, and the sum of any other symmetries' places above those.
std::uint64_t code_of(const SymmetrySet& set) {
    std::uint64_t code = 0;
    for (const std::uint64_t g : set) code += g < 8 ? std::uint64_t{1} << g : g << 16;
    return code;
}

/// Covers what every task means: its root case with that case's weight, and its choices.
std::uint64_t fingerprint(const Tree& tree, const TaskList& list, const Halt& halt) {
    Digest digest;
    digest.add_number(list.split_depth);
    for (const RootCase& root : tree.roots()) {
        digest.add_number(root.moves.size());
        digest.add(std::as_bytes(std::span(root.moves)));
        digest.add_number(code_of(root.images) << 8 | code_of(root.stabiliser));
    }
    digest.add(std::as_bytes(std::span(list.tasks)));
    digest.add(std::as_bytes(std::span(list.choices)));
    // Choices are stored as places, so the moves of some tasks vouch for the order of choices.
    constexpr std::size_t witnesses = 64;
    const auto cursor = tree.cursor();
    for (std::size_t i = 0; i < list.tasks.size(); i += list.tasks.size() / witnesses + 1) {
        halt.check();
        cursor->enter(list.tasks[i].root);
        for (const int choice : list.path(list.tasks[i])) {
            const ChoiceMoves moves = cursor->moves_of(choice);
            digest.add(std::as_bytes(std::span(moves)));
            cursor->descend(choice);
        }
    }
    return digest.value();
}

}  // namespace

int depth_for(const TreeSample& sample, double wanted) {
    const auto enough = std::ranges::find_if(sample.tasks, [&](double n) { return n >= wanted; });
    const auto level =
        enough != sample.tasks.end() ? enough : std::ranges::max_element(sample.tasks);
    return static_cast<int>(level - sample.tasks.begin());
}

TaskList list_tasks(const Tree& tree, const TreeSample& sample, int split_depth,
                    std::size_t first_root, const Halt& halt) {
    int depth = 0;
    while (depth < std::min(split_depth, deepest_task) &&
           sample.tasks_at(depth + 1) <= TaskList::most_tasks) {
        ++depth;
    }
    for (;; --depth) {
        if (std::optional<TaskList> list = TaskFinder(tree, depth, halt).run(first_root)) {
            list->split_depth = split_depth;
            return std::move(*list);
        }
    }
}

// Tasks are dealt round, each round from a random shard: neighbours are alike, but first children
// tend to be larger than last ones.
void keep_shard(TaskList& list, Shard shard) {
    if (shard.count == 1) return;
    Random random(shard.count);
    std::vector<PrefixTask> mine;
    for (std::size_t round = 0; round < list.tasks.size(); round += shard.count) {
        const std::size_t pick = round + (random.below(shard.count) + shard.index) % shard.count;
        if (pick < list.tasks.size()) mine.push_back(list.tasks[pick]);
    }
    list.tasks = std::move(mine);
    if (shard.index != 1) list.root_tries.clear();
}

// Strides of the golden ratio cover the tree more evenly than a random order does. A last, short
// run stays last.
void spread_tasks(TaskList& list, std::size_t run) {
    const std::size_t runs = list.tasks.size() / run;
    std::size_t stride = runs * 610 / 987;
    while (std::gcd(stride, runs) > 1) ++stride;
    const std::vector<PrefixTask> in_turn = list.tasks;
    for (std::size_t i = 0; i < runs * run; ++i) {
        list.tasks[i] = in_turn[i / run * stride % runs * run + i % run];
    }
}

TaskList split_tree(const Tree& tree, const TreeSample& sample, const SplitOptions& options,
                    const Halt& halt) {
    const int depth = options.split_depth.value_or(automatic_depth(sample, options.shard));
    TaskList list = list_tasks(tree, sample, depth, options.first_root, halt);
    list.fingerprint = fingerprint(tree, list, halt);
    keep_shard(list, options.shard);
    // Runs of neighbours share endings while those are in the cache.
    constexpr std::size_t most_runs = 16384;
    if (options.order == TaskOrder::spread) spread_tasks(list, list.tasks.size() / most_runs + 1);
    Digest digest;
    digest.add_number(list.fingerprint);
    digest.add(std::as_bytes(std::span(list.tasks)));
    list.order_fingerprint = digest.value();
    return list;
}

}  // namespace ktour
