#include "runtime/arena.hpp"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <utility>
#include <vector>

#include "runtime/machine.hpp"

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
    /// Written only by the thread that is this worker at the time.
    struct alignas(128) Worker {
        WorkerLoad load;
        Seconds longest_chain{0};
        std::exception_ptr error;
        bool was_halted = false;
    };

    State(int threads, Sharing when) : arena(threads), sharing(when), workers(threads) {}

    tbb::task_arena arena;
    Sharing sharing;
    std::vector<Worker> workers;
    Seconds time_in_use{0};
    Seconds longest_chain{0};
};

/// The tasks of one call of `for_each`.
struct Arena::Group {
    struct Waiting {
        Task task;
        int giver;
        Seconds chain;
    };

    State& state;
    // Isolated, so that a caller who cancels work of their own cannot drop our tasks.
    tbb::task_group_context isolation{tbb::task_group_context::isolated};
    tbb::task_group tasks{isolation};
    /// Tasks that are running or waiting. With fewer than there are workers, one is idle.
    std::atomic<std::size_t> unfinished{1};
    std::atomic<bool> failed{false};

    void spawn(Waiting task) {
        ++unfinished;
        auto* const waiting = new Waiting(std::move(task));
        publish(waiting);
        tasks.run([this, waiting] {
            receive(waiting);
            execute(std::unique_ptr<Waiting>(waiting),
                    tbb::this_task_arena::current_thread_index());
        });
    }

    // Exceptions are kept here: one that reached TBB would cancel the group and hide later ones.
    void execute(std::unique_ptr<Waiting> waiting, int worker) {
        State::Worker& mine = state.workers[worker];
        receive(&mine);
        Context context(*this, worker, waiting->chain);
        try {
            if (!failed) waiting->task(context);
        } catch (const Halted&) {
            mine.error = std::current_exception();
            mine.was_halted = true;
            failed = true;
        } catch (...) {
            mine.error = std::current_exception();
            mine.was_halted = false;
            failed = true;
        }
        const Seconds chain = context.chain();
        mine.load.busy += chain - waiting->chain;
        mine.load.steals += waiting->giver == worker ? 0 : 1;
        mine.longest_chain = std::max(mine.longest_chain, chain);
        waiting.reset();
        --unfinished;
        publish(&mine);
    }

    /// Runs `first` and all that comes of it. With `alone` no other thread is woken.
    void run(Task first, bool alone) {
        const auto start = [&](int worker) {
            execute(std::make_unique<Waiting>(Waiting{std::move(first), worker, {}}), worker);
        };
        if (alone) return start(0);
        for (State::Worker& worker : state.workers) publish(&worker);
        state.arena.execute([&] {
            receive(&state.workers.front());
            start(tbb::this_task_arena::current_thread_index());
            tasks.wait();
        });
        for (State::Worker& worker : state.workers) receive(&worker);
    }
};

Arena::Arena(int threads, Sharing sharing)
    : threads_(allowed_threads(threads)), state_(std::make_unique<State>(threads_, sharing)) {}

Arena::~Arena() = default;

void Arena::for_each(std::size_t items, const Body& body, const Halt& halt) {
    if (items == 0) return;
    const Stopwatch clock;
    const bool alone = threads_ == 1 && state_->sharing == Sharing::when_idle;
    const Body from = [&](std::size_t first, Context& context) {
        for (std::size_t item = first; item < (alone ? items : first + 1); ++item) {
            if (halt.requested()) return;
            if (!alone && item + 1 < items) {
                context.give_away([&from, item](Context& thief) { from(item + 1, thief); });
            }
            body(item, context);
        }
    };
    Group{*state_}.run([&](Context& context) { from(0, context); }, alone);

    state_->time_in_use += clock.elapsed();
    Seconds longest{0};
    std::exception_ptr error;
    for (State::Worker& worker : state_->workers) {
        longest = std::max(longest, std::exchange(worker.longest_chain, {}));
        // A halt must not hide a failure, after which nothing may be saved.
        if (worker.error && (!error || !worker.was_halted)) error = worker.error;
        worker.error = nullptr;
    }
    state_->longest_chain += longest;
    if (error) std::rethrow_exception(error);
}

std::vector<WorkerLoad> Arena::loads() const {
    std::vector<WorkerLoad> loads(threads_);
    std::ranges::transform(state_->workers, loads.begin(), &State::Worker::load);
    return loads;
}

Seconds Arena::time_in_use() const { return state_->time_in_use; }
Seconds Arena::longest_chain() const { return state_->longest_chain; }

Arena::Context::Context(Group& group, int worker, Seconds chain)
    : group_(group), worker_(worker), chain_before_(chain) {}

bool Arena::Context::should_share() const {
    return group_.unfinished.load(std::memory_order_relaxed) < group_.state.workers.size() ||
           group_.state.sharing == Sharing::always;
}

void Arena::Context::give_away(Task task) { group_.spawn({std::move(task), worker_, chain()}); }

bool Arena::Context::has_failed() const { return group_.failed.load(std::memory_order_relaxed); }

void Arena::Context::count_task() { ++group_.state.workers[worker_].load.tasks; }

Seconds Arena::Context::chain() const {
    return chain_before_ + (std::chrono::steady_clock::now() - start_);
}

int default_threads() {
    const int cpus = tbb::this_task_arena::max_concurrency();
    return std::clamp(std::min(cpus, cpu_quota().value_or(cpus)), 1, Options::max_threads);
}

}  // namespace ktour
