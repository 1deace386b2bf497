// A part of the arena. It keeps a worker that has run out of tasks awake for about a millisecond.
// TBB wakes its workers two at a time, which for many can take as long as a stage of a chunk lasts.
#pragma once

#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <atomic>
#include <thread>

namespace ktour {

/// By this thread.
inline thread_local int loops_awaited = 0;

class Vigil {
public:
    explicit Vigil(tbb::task_arena& arena) : arena_(arena) {}
    Vigil(const Vigil&) = delete;
    Vigil& operator=(const Vigil&) = delete;
    ~Vigil() {
        ++tasks_given;
        if (has_begun_) arena_.execute([this] { watches_.wait(); });
    }

    /// For a task that is ending. The watch is a task of its own, which no loop waits for.
    void begin() {
        if (!is_wanted()) return;
        has_begun_ = true;
        watches_.run([this] {
            constexpr int most_yields = 2000;
            for (int yields = 0; yields < most_yields && is_wanted(); ++yields)
                std::this_thread::yield();
        });
    }

    /// A thread that waits for a loop must go on as soon as that ends, and keeps no watch.
    static void wait_for(tbb::task_group& loop) {
        ++loops_awaited;
        loop.wait();
        --loops_awaited;
    }

    /// And not yet taken.
    std::atomic<std::ptrdiff_t> tasks_given{0};

private:
    [[nodiscard]] bool is_wanted() const { return loops_awaited == 0 && tasks_given == 0; }

    tbb::task_arena& arena_;
    tbb::task_group_context isolation_{tbb::task_group_context::isolated};
    tbb::task_group watches_{isolation_};
    std::atomic<bool> has_begun_{false};
};

}  // namespace ktour
