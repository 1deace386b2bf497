#include "run/arena.hpp"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <vector>

#include "run/machine.hpp"

// The system's TBB is not built for ThreadSanitizer, which therefore cannot see that a task starts
// after its spawn and ends before the wait. This file is left uninstrumented and says so itself.
#ifdef KTOUR_ANNOTATE_FOR_TSAN
#include <sanitizer/tsan_interface.h>
#endif

namespace ktour {
namespace {

void publish([[maybe_unused]] void* token) {
#ifdef KTOUR_ANNOTATE_FOR_TSAN
    __tsan_release(token);
#endif
}

void receive([[maybe_unused]] void* token) {
#ifdef KTOUR_ANNOTATE_FOR_TSAN
    __tsan_acquire(token);
#endif
}

int allowed_threads(int wanted) {
    using Control = tbb::global_control;
    const std::size_t allowed = Control::active_value(Control::max_allowed_parallelism);
    return static_cast<int>(std::min<std::size_t>(wanted, allowed));
}

}  // namespace

struct Arena::State {
    explicit State(int threads) : arena(threads) {}
    tbb::task_arena arena;
};

Arena::Arena(int threads)
    : threads_(allowed_threads(threads)), state_(std::make_unique<State>(threads_)) {}

Arena::~Arena() = default;

void Arena::for_each(std::size_t items, int workers, const Body& body) {
    workers = static_cast<int>(std::min<std::size_t>(std::min(workers, threads_), items));
    if (workers <= 1) {
        for (std::size_t item = 0; item < items; ++item) body(item, 0);
        return;
    }
    // Exceptions are kept here: one that reached TBB would cancel the group and hide later ones.
    std::vector<std::exception_ptr> errors(workers);
    std::atomic<std::size_t> next{0};
    char started = 0;
    char ended = 0;
    const auto work = [&](int worker) {
        receive(&started);
        try {
            for (std::size_t item = next++; item < items; item = next++) body(item, worker);
        } catch (...) {
            errors[worker] = std::current_exception();
            next = items;
        }
        publish(&ended);
    };
    publish(&started);
    state_->arena.execute([&] {
        // Isolated, so that a caller who cancels work of their own cannot drop our items.
        tbb::task_group_context context(tbb::task_group_context::isolated);
        tbb::task_group group(context);
        for (int worker = 0; worker < workers; ++worker) {
            group.run([&work, worker] { work(worker); });
        }
        group.wait();
    });
    receive(&ended);
    for (const std::exception_ptr& error : errors) {
        if (error) std::rethrow_exception(error);
    }
}

int default_threads() {
    const int cpus = tbb::this_task_arena::max_concurrency();
    return std::clamp(std::min(cpus, cpu_quota().value_or(cpus)), 1, Arena::max_threads);
}

}  // namespace ktour
