#include "runtime/supervisor.hpp"

#include <thread>
#include <utility>

namespace ktour {

Supervisor::Supervisor(Halt& halt, std::stop_token stop, std::optional<Seconds> time_limit)
    : halt_(halt), stop_(std::move(stop)), time_limit_(time_limit) {}

bool Supervisor::poll() {
    if (halt_.requested()) return true;
    out_of_time_ = time_limit_ && elapsed() >= *time_limit_;
    if (out_of_time_ || stop_.stop_requested()) halt_.request();
    return halt_.requested();
}

void Supervisor::run(const std::function<void()>& work, const std::function<Seconds()>& tick) {
    poll();
    std::exception_ptr failure_of_work;
    std::exception_ptr failure_of_tick;
    std::thread worker([&] {
        try {
            work();
        } catch (...) {
            failure_of_work = std::current_exception();
        }
        const std::lock_guard lock(mutex_);
        is_over_ = true;
        has_news_.notify_one();
    });
    for (Seconds patience = std::chrono::milliseconds(20);;) {
        std::unique_lock lock(mutex_);
        has_news_.wait_for(lock, patience, [&] { return is_over_ || !errands_.empty(); });
        if (is_over_) break;
        std::vector<std::packaged_task<void()>> errands = std::exchange(errands_, {});
        lock.unlock();
        for (std::packaged_task<void()>& errand : errands) errand();
        poll();
        try {
            if (!failure_of_tick) patience = tick();
        } catch (...) {
            failure_of_tick = std::current_exception();
            halt_.request();
        }
    }
    worker.join();
    if (failure_of_tick || failure_of_work)
        std::rethrow_exception(failure_of_tick ? failure_of_tick : failure_of_work);
}

// A stop that the errand requests is seen before the work goes on.
void Supervisor::call(const std::function<void()>& errand) {
    std::future<void> done;
    {
        const std::lock_guard lock(mutex_);
        done = errands_
                   .emplace_back([&] {
                       errand();
                       poll();
                   })
                   .get_future();
    }
    has_news_.notify_one();
    done.get();
}

}  // namespace ktour
