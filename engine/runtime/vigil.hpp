// A part of the arena; see arena.cpp.
#pragma once

#include <tbb/task_arena.h>
#include <tbb/task_scheduler_observer.h>

#include <atomic>
#include <thread>

namespace ktour {

/// Keeps a worker that has run out of tasks awake for about a millisecond. TBB wakes its workers
/// two at a time, which for many takes longer than a stage of a chunk lasts.
class Vigil final : public tbb::task_scheduler_observer {
public:
    explicit Vigil(tbb::task_arena& arena) : task_scheduler_observer(arena) { observe(); }
    Vigil(const Vigil&) = delete;
    Vigil& operator=(const Vigil&) = delete;
    ~Vigil() override {
        ++tasks_given;
        observe(false);
    }

    void on_scheduler_exit(bool is_worker) override {
        constexpr int most_yields = 2000;
        for (int yields = 0; is_worker && yields < most_yields && tasks_given == 0; ++yields)
            std::this_thread::yield();
    }

    /// And not yet taken.
    std::atomic<std::ptrdiff_t> tasks_given{0};
};

}  // namespace ktour
