// The executor of every method: a TBB task arena in which idle workers steal. All use of TBB in the
// library is behind this file.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "ktour/report.hpp"
#include "runtime/halt.hpp"
#include "runtime/tuning.hpp"

namespace ktour {

class Arena {
public:
    class Context;
    using Task = std::function<void(Context&)>;
    using Body = std::function<void(std::size_t item, Context&)>;

    /// Has `threads` threads, or as many as the caller's tbb::global_control allows if fewer.
    explicit Arena(int threads, Sharing sharing = Sharing::when_idle);
    ~Arena();
    Arena(const Arena&) = delete;
    Arena& operator=(const Arena&) = delete;

    [[nodiscard]] int threads() const { return threads_; }

    /// Calls `body` for every item below `items`, and waits for all that those give away as well.
    /// The range splits lazily: whoever takes it sets aside all but its first item as a new task,
    /// so items start in ascending order. None starts once `halt` is requested or one has thrown;
    /// the exception is rethrown here.
    void for_each(std::size_t items, const Body& body, const Halt& halt = Halt());

    // Totals since the arena was made, to be read while it is at rest.
    [[nodiscard]] std::vector<WorkerLoad> loads() const;
    /// The time spent inside `for_each`, and the longest chain of tasks through it.
    [[nodiscard]] Seconds time_in_use() const;
    [[nodiscard]] Seconds longest_chain() const;

private:
    struct State;
    struct Group;
    int threads_;
    std::unique_ptr<State> state_;
};

/// A running task's view of the arena.
class Arena::Context {
public:
    /// From 0. No two tasks with the same worker overlap, so it can index private state.
    [[nodiscard]] int worker() const { return worker_; }
    /// Whether a task given away now would be taken at once.
    [[nodiscard]] bool should_share() const;
    /// Only when `should_share`.
    void give_away(Task task);
    /// Whether another task has thrown, so that this one's work is of no use.
    [[nodiscard]] bool has_failed() const;
    /// Books one of the plan's tasks to this worker's load.
    void count_task();

private:
    friend struct Group;
    Context(Group& group, int worker, Seconds chain);
    /// The longest chain of work up to this moment of this task.
    [[nodiscard]] Seconds chain() const;

    Group& group_;
    int worker_;
    Seconds chain_before_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// The CPUs that this process may use, within its quota and within the caller's own TBB arena.
[[nodiscard]] int default_threads();

}  // namespace ktour
