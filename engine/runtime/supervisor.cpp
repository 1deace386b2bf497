#include "runtime/supervisor.hpp"

#include <future>
#include <utility>

namespace ktour {

Supervisor::Supervisor(std::stop_token stop, std::optional<Seconds> time_limit)
    : stop_(std::move(stop)), time_limit_(time_limit) {}

bool Supervisor::poll() {
    if (halt_.requested()) return true;
    out_of_time_ = time_limit_ && elapsed() >= *time_limit_;
    if (out_of_time_ || stop_.stop_requested()) halt_.request();
    return halt_.requested();
}

void Supervisor::run(const std::function<void()>& work, const std::function<void()>& tick,
                     Seconds period) {
    poll();
    // The future's destructor waits for the work, so an exception cannot leave it running.
    std::future<void> done = std::async(std::launch::async, work);
    try {
        while (done.wait_for(period) != std::future_status::ready) {
            poll();
            tick();
        }
    } catch (...) {
        halt_.request();
        throw;
    }
    done.get();
}

}  // namespace ktour
