// The executor of every method: a TBB task arena in which idle workers steal. All use of TBB in the
// library is behind this file.
//
// Work is shared only when a worker is idle, so a loop that nobody could help with costs no more
// than a plain one. Loops nest: a slice has bins, a bin has blocks, and a large block has parts.
#pragma once

#include <cstddef>
#include <cstdint>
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
    class Postponed;
    using Task = std::function<void(Context&)>;
    using Body = std::function<void(std::size_t item, Context&)>;

    /// Has `threads` threads, or as many as the caller's tbb::global_control allows if fewer.
    explicit Arena(int threads, Sharing sharing = Sharing::when_idle);
    ~Arena();
    Arena(const Arena&) = delete;
    Arena& operator=(const Arena&) = delete;

    [[nodiscard]] int threads() const { return threads_; }
    /// How many threads work is to be cut up for. It is more if all work is shared.
    [[nodiscard]] int takers() const;
    /// The calling thread's number among the workers, from 0.
    [[nodiscard]] int worker() const;

    /// Calls `body` for every item below `items`, and waits for all that those give away as well.
    /// The range splits lazily: whoever takes it sets aside all but its first item as a new task,
    /// so items start in ascending order. None starts once `halt` is requested or one has thrown;
    /// the exception is rethrown here. While it waits, the caller takes on any other task.
    void for_each(std::size_t items, const Body& body, const Halt& halt = Halt());

    /// Calls `body(piece, seat)` for every piece below `pieces`, in ascending order of their
    /// starts. Idle workers join in, each on its own seat below `seats`. The pieces should be
    /// short, as the caller takes on nothing else until they are done. They may divide again, but
    /// must not call `for_each`. None starts once one has thrown; the exception is rethrown here.
    template <class Work>
    void divide(std::size_t pieces, const Work& body, std::size_t seats = SIZE_MAX) {
        divide_any(pieces, std::cref(body), seats);
    }

    // Totals since the arena was made, to be read while it is at rest.
    [[nodiscard]] std::vector<WorkerLoad> loads() const;
    /// The time spent inside the arena, and the longest chain of work through it. If all work is
    /// shared, that is as if workers never ran out, and has all time under a `Mutex` added.
    [[nodiscard]] Seconds time_in_use() const;
    [[nodiscard]] Seconds longest_chain() const;

private:
    struct State;
    struct Group;
    struct Pieces;
    using AnyPiece = std::function<void(std::size_t piece, std::size_t seat)>;

    void divide_any(std::size_t pieces, const AnyPiece& body, std::size_t seats);

    int threads_;
    std::unique_ptr<State> state_;
};

/// A task that is not to start yet. Its `for_each` cannot end until it is resumed.
class Arena::Postponed {
public:
    Postponed(Postponed&&) noexcept;
    Postponed& operator=(Postponed&&) noexcept;
    ~Postponed();

    /// Any task may call this, once.
    void resume();

private:
    friend class Context;
    struct Handle;
    explicit Postponed(std::unique_ptr<Handle> handle);

    std::unique_ptr<Handle> handle_;
};

/// A running task's view of the arena.
class Arena::Context {
public:
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context();

    /// Of the task that the calling thread is in; null if it is in none.
    [[nodiscard]] static Context* current();

    /// From 0. Tasks with the same worker overlap only while one waits for a loop of its own.
    [[nodiscard]] int worker() const { return worker_; }
    /// How many tasks given away now would be taken at once.
    [[nodiscard]] std::size_t idle_workers() const;
    /// Whether there is any such, or all work is to be shared.
    [[nodiscard]] bool should_share() const;
    void give_away(Task task);
    [[nodiscard]] Postponed postpone(Task task);
    /// Whether another task has thrown, so that this one's work is of no use.
    [[nodiscard]] bool has_failed() const;
    /// Books one of the plan's tasks to this worker's load.
    void count_task();

    // These serve the longest chain.

    [[nodiscard]] bool shares_all() const;
    /// Says that what follows is an item that any worker could have taken at the start of the loop.
    void begin_item();
    void note_time_under_lock(Seconds time);

private:
    friend struct Group;
    friend class Arena;
    Context(Group& group, int worker, Seconds chain);
    /// The longest chain of work up to this moment of this task.
    [[nodiscard]] Seconds chain() const;
    /// Books the time since the clock was last started, and returns the chain.
    Seconds stop_clock();
    void start_clock(Seconds chain);

    Group& group_;
    Context* outer_;
    int worker_;
    Seconds chain_before_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// The CPUs that this process may use, within its quota and within the caller's own TBB arena.
[[nodiscard]] int default_threads();

}  // namespace ktour
