// Keeps the calling thread free while work runs on another: to watch the clock and the stop token,
// to show progress, and to run the caller's callbacks.
#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <optional>
#include <stop_token>

#include "ktour/system.hpp"
#include "runtime/halt.hpp"

namespace ktour {

class Supervisor {
public:
    /// It requests `halt` when the stop is requested or the time is up.
    Supervisor(Halt& halt, std::stop_token stop, std::optional<Seconds> time_limit);

    /// Runs `work` on a thread of its own, and `tick` here until that ends. `tick` returns how soon
    /// it wants to be called again. An exception from either is rethrown once the work has ended;
    /// one from `tick` halts it.
    void run(const std::function<void()>& work, const std::function<Seconds()>& tick);

    /// For the work: runs `errand` on the calling thread, waits for it, and passes on what it
    /// throws.
    void call(const std::function<void()>& errand);

    /// For the calling thread: looks at the clock and the token, and says whether the run is
    /// halted.
    bool poll();

    /// Why the run was halted.
    [[nodiscard]] Outcome cause() const {
        return out_of_time_ ? Outcome::out_of_time : Outcome::stopped;
    }
    [[nodiscard]] Seconds elapsed() const { return clock_.elapsed(); }

private:
    Halt& halt_;
    std::stop_token stop_;
    std::optional<Seconds> time_limit_;
    Stopwatch clock_;
    bool out_of_time_ = false;

    std::mutex mutex_;
    std::condition_variable has_news_;
    std::vector<std::packaged_task<void()>> errands_;
    bool is_over_ = false;
};

}  // namespace ktour
