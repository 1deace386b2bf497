// Keeps the calling thread free while work runs, to report progress, save and decide when to stop.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>

#include "ktour/system.hpp"
#include "runtime/halt.hpp"

namespace ktour {

class Supervisor {
public:
    Supervisor(std::stop_token stop, std::optional<Seconds> time_limit);

    /// Runs `work` on a thread of its own and `tick` here, about every `period`, until it ends. An
    /// exception from either is rethrown once the work has ended; one from `tick` halts the run.
    void run(const std::function<void()>& work, const std::function<void()>& tick,
             Seconds period = std::chrono::milliseconds(20));

    /// Turns a stop request or the time limit into a halt, and says whether the run is halted.
    bool poll();

    [[nodiscard]] Halt& halt() { return halt_; }
    /// Why the run was halted.
    [[nodiscard]] Outcome cause() const {
        return out_of_time_ ? Outcome::out_of_time : Outcome::stopped;
    }
    [[nodiscard]] Seconds elapsed() const { return clock_.elapsed(); }

private:
    std::stop_token stop_;
    std::optional<Seconds> time_limit_;
    Stopwatch clock_;
    Halt halt_;
    bool out_of_time_ = false;
};

}  // namespace ktour
