#include "search/task_plan.hpp"

#include <algorithm>
#include <numeric>

#include "run/digest.hpp"
#include "run/random.hpp"

namespace ktour {
namespace {

constexpr std::size_t most_stems = 1 << 18;
constexpr int deepest_stem = 32;

/// Aims at tasks of some milliseconds, but at no more than can be held unless they would then
/// take more than some seconds.
int automatic_depth(const TreeSample& sample, Shard shard, TaskOrder order) {
    constexpr double small_task = 1 << 14;
    constexpr double large_task = 1 << 28;
    constexpr double tasks_per_shard = 4096;
    const double held = static_cast<double>(most_stems) / 4;
    double wanted = std::clamp(sample.tries / small_task, 64.0, held);
    if (shard.count > 1) wanted = std::max(wanted, std::min(shard.count * tasks_per_shard, held));
    if (order == TaskOrder::spread) wanted = std::max(wanted, sample.tries / large_task);
    const auto enough = std::ranges::find_if(sample.tasks, [&](double n) { return n >= wanted; });
    const auto level =
        enough != sample.tasks.end() ? enough : std::ranges::max_element(sample.tasks);
    return static_cast<int>(level - sample.tasks.begin());
}

/// Lists the nodes at one depth, and the tours above it.
class StemWalk {
public:
    StemWalk(const Tree& tree, int depth) : tree_(tree), cursor_(tree.cursor()), depth_(depth) {}

    /// Nothing if there are too many to hold. The root cases are held however many there are.
    std::optional<TaskPlan> run(std::size_t first_root) {
        const std::size_t roots = tree_.roots().size();
        plan_.root_tries.assign(roots, 1);
        for (std::size_t turn = 0; turn < roots; ++turn) {
            root_ = static_cast<std::uint32_t>((first_root + turn) % roots);
            if (cursor_->enter(root_) && !walk() && depth_ > 0) return {};
        }
        return std::move(plan_);
    }

    [[nodiscard]] bool met_only_tours() const { return only_tours_; }

private:
    bool walk() {
        const int choices = cursor_->choices();
        if (choices == 0 || std::ssize(path_) == depth_) {
            only_tours_ = only_tours_ && choices == 0;
            plan_.stems.push_back({root_, static_cast<std::uint32_t>(plan_.choices.size()),
                                   static_cast<std::uint32_t>(path_.size())});
            plan_.choices.insert(plan_.choices.end(), path_.begin(), path_.end());
            return plan_.stems.size() <= most_stems;
        }
        plan_.root_tries[root_] += choices;
        const int first = cursor_->guided_choice();
        for (int turn = 0; turn < choices; ++turn) {
            path_.push_back(static_cast<std::uint8_t>((first + turn) % choices));
            if (cursor_->descend(path_.back())) {
                if (!walk()) return false;
                cursor_->ascend();
            }
            path_.pop_back();
        }
        return true;
    }

    const Tree& tree_;
    std::unique_ptr<Cursor> cursor_;
    int depth_;
    std::uint32_t root_ = 0;
    ChoicePath path_;
    TaskPlan plan_;
    bool only_tours_ = true;
};

TaskPlan find_stems(const Tree& tree, const TreeSample& sample, int split_depth,
                    std::size_t first_root) {
    int depth = 0;
    while (depth < std::min(split_depth, deepest_stem) &&
           sample.tasks_at(depth + 1) <= most_stems) {
        ++depth;
    }
    for (;; --depth) {
        StemWalk walk(tree, depth);
        if (std::optional<TaskPlan> plan = walk.run(first_root)) {
            plan->split_depth = split_depth;
            plan->stems_are_tasks = depth == split_depth || walk.met_only_tours();
            return std::move(*plan);
        }
    }
}

std::uint64_t fingerprint(const TaskPlan& plan) {
    Digest digest;
    digest.add_number(plan.split_depth);
    for (const Stem& stem : plan.stems)
        digest.add_number(std::uint64_t{stem.root} << 8 | stem.depth);
    digest.add(std::as_bytes(std::span(plan.choices)));
    return digest.value();
}

/// Deals the stems round, each round from a random shard: neighbours are alike, but first children
/// tend to be larger than last ones.
std::vector<Stem> deal(const std::vector<Stem>& stems, Shard shard) {
    Random random(shard.count);
    std::vector<Stem> mine;
    for (std::size_t round = 0; round < stems.size(); round += shard.count) {
        const std::size_t pick = round + (random.below(shard.count) + shard.index) % shard.count;
        if (pick < stems.size()) mine.push_back(stems[pick]);
    }
    return mine;
}

/// Takes whole batches in strides of the golden ratio, which cover the tree more evenly than a
/// random order does. A last, short batch stays last.
void spread_batches(TaskPlan& plan) {
    const std::size_t count = plan.stems.size() / plan.batch;
    std::size_t stride = count * 610 / 987;
    while (std::gcd(stride, count) > 1) ++stride;
    const std::vector<Stem> in_turn = plan.stems;
    for (std::size_t i = 0; i < count * plan.batch; ++i) {
        plan.stems[i] = in_turn[i / plan.batch * stride % count * plan.batch + i % plan.batch];
    }
}

}  // namespace

TaskPlan plan_tasks(const Tree& tree, const TreeSample& sample, const TaskPlanOptions& options) {
    const int split_depth =
        options.split_depth.value_or(automatic_depth(sample, options.shard, options.order));
    TaskPlan plan = find_stems(tree, sample, split_depth, options.first_root);
    plan.fingerprint = fingerprint(plan);
    const double tries_per_stem = sample.tries / static_cast<double>(plan.stems.size() + 1);
    plan.stems = deal(plan.stems, options.shard);
    if (options.shard.index != 1) plan.root_tries.clear();
    plan.tasks = static_cast<double>(plan.stems.size());
    if (!plan.stems_are_tasks) {
        plan.tasks = std::max(plan.tasks, sample.tasks_at(split_depth) / options.shard.count);
    }
    if (options.order == TaskOrder::spread) {
        constexpr double tries_per_batch = 1 << 22;
        constexpr double fewest_batches = 1 << 14;
        const double batch = std::min(tries_per_batch / (tries_per_stem + 1),
                                      static_cast<double>(plan.stems.size()) / fewest_batches);
        plan.batch = static_cast<std::size_t>(std::max(batch, 1.0));
        spread_batches(plan);
    }
    return plan;
}

}  // namespace ktour
