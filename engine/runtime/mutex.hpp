// A mutex whose time counts towards the longest chain, since no two workers can spend it at once.
#pragma once

#include <mutex>
#include <optional>

#include "ktour/system.hpp"
#include "runtime/arena.hpp"

namespace ktour {

class Mutex {
public:
    void lock() {
        mutex_.lock();
        const Arena::Context* const task = Arena::Context::current();
        if (task != nullptr && task->shares_all()) held_.emplace();
    }

    void unlock() {
        if (held_) Arena::Context::current()->note_time_under_lock(held_->elapsed());
        held_.reset();
        mutex_.unlock();
    }

private:
    std::mutex mutex_;
    std::optional<Stopwatch> held_;
};

}  // namespace ktour
