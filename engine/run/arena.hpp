// The TBB task arena in which both methods work. All use of TBB in the library is behind this file.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace ktour {

class Arena {
public:
    static constexpr int max_threads = 1024;

    /// Has `threads` threads, or as many as the caller's tbb::global_control allows if fewer.
    explicit Arena(int threads);
    ~Arena();
    Arena(const Arena&) = delete;
    Arena& operator=(const Arena&) = delete;

    [[nodiscard]] int threads() const { return threads_; }

    using Body = std::function<void(std::size_t item, int worker)>;

    /// Calls `body` for every item below `items`, on at most `workers` threads. Workers take items
    /// in ascending order from an atomic cursor, and no two calls with one `worker` overlap. After
    /// an exception no more items start, and it is rethrown here.
    void for_each(std::size_t items, int workers, const Body& body);
    void for_each(std::size_t items, const Body& body) { for_each(items, threads_, body); }

private:
    struct State;
    int threads_;
    std::unique_ptr<State> state_;
};

/// The CPUs that this process may use, within its quota and within the caller's own TBB arena.
[[nodiscard]] int default_threads();

}  // namespace ktour
