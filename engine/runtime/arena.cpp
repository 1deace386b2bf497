#include "runtime/arena.hpp"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "runtime/machine.hpp"
#include "runtime/vigil.hpp"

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

/// If all work is shared, it is cut up as for a large workstation.
constexpr int takers_of_all = 64;

/// Of the innermost task that this thread is in.
thread_local Arena::Context* innermost = nullptr;

struct Tasks {
    // Isolated, so that a caller who cancels work of their own cannot drop our tasks.
    tbb::task_group_context isolation{tbb::task_group_context::isolated};
    tbb::task_group group{isolation};
};

/// What the caller of a loop does while others finish it.
enum class Waiting {
    /// It steals any task, however long that takes.
    for_anything,
    /// It steals only pieces of this loop, or of the outermost such loop that this lies in.
    for_pieces,
};

}  // namespace

struct Arena::State {
    /// Written only by the thread that is this worker at the time.
    struct alignas(128) Worker {
        WorkerLoad load;
    };

    State(int threads, Sharing when) : arena(threads), sharing(when), workers(threads) {}

    /// The calling thread's task, if that is one of this arena's.
    [[nodiscard]] Context* own_task() const;
    /// If so, no task is ever given away, and no other thread is woken.
    [[nodiscard]] bool is_alone() const {
        return workers.size() == 1 && sharing == Sharing::when_idle;
    }

    tbb::task_arena arena;
    Vigil vigil{arena};
    Sharing sharing;
    std::vector<Worker> workers;
    Seconds time_in_use{0};
    Seconds longest_chain{0};
    std::atomic<double> seconds_under_lock{0};
    /// Tasks that are running or are still to be taken. With fewer than workers, one is idle.
    std::atomic<std::ptrdiff_t> busy{0};
};

/// The tasks of one loop.
struct Arena::Group {
    struct Given {
        Task task;
        int giver;
        Seconds chain;
    };

    Group(State& of_arena, Waiting waiting)
        : state(of_arena),
          caller(state.own_task()),
          region(caller != nullptr && caller->group_.region != nullptr ? caller->group_.region
                 : waiting == Waiting::for_pieces                      ? this
                                                                       : nullptr) {}

    [[nodiscard]] auto as_tbb_task(Given task) {
        auto* const given = new Given(std::move(task));
        publish(given);
        return [this, given] {
            --state.vigil.tasks_given;
            receive(given);
            execute(std::unique_ptr<Given>(given), tbb::this_task_arena::current_thread_index());
            --state.busy;
            state.vigil.begin();
        };
    }

    // Exceptions are kept here: one that reached TBB would cancel the group and hide later ones.
    void execute(std::unique_ptr<Given> given, int worker) {
        State::Worker& mine = state.workers[worker];
        receive(&mine);
        {
            Context context(*this, worker, given->chain);
            try {
                if (!failed) given->task(context);
            } catch (const Halted&) {
                fail(false);
            } catch (...) {
                fail(true);
            }
            lengthen(context.stop_clock());
        }
        mine.load.steals += given->giver == worker ? 0 : 1;
        given.reset();
        publish(&mine);
        publish(this);
    }

    // A halt must not hide a failure, after which nothing may be saved.
    void fail(bool is_failure) {
        const std::lock_guard lock(mutex);
        if (is_failure || !error) error = std::current_exception();
        failed = true;
    }

    void lengthen(Seconds chain) {
        for (double seen = longest; seen < chain.count();)
            longest.compare_exchange_weak(seen, chain.count());
    }

    /// Runs `first` and all that comes of it.
    void run(const Task& first) {
        if (caller != nullptr) {
            chain_at_start = caller->stop_clock();
            run_inside(first, caller->worker_);
            caller->start_clock(Seconds(longest));
        } else {
            run_from_outside(first);
        }
        receive(this);
        if (error) std::rethrow_exception(error);
    }

    void run_from_outside(const Task& first) {
        const Stopwatch clock;
        ++state.busy;
        if (state.is_alone()) {
            run_inside(first, 0);
        } else {
            publish(this);
            state.arena.execute([&] {
                receive(this);
                run_inside(first, tbb::this_task_arena::current_thread_index());
            });
        }
        --state.busy;
        state.time_in_use += clock.elapsed();
        state.longest_chain += Seconds(longest);
    }

    void run_inside(const Task& first, int worker) {
        const auto work_and_wait = [&] {
            execute(std::make_unique<Given>(Given{first, worker, chain_at_start}), worker);
            if (!tasks) return;
            std::atomic<std::ptrdiff_t>& count = region != nullptr ? region->waiters : state.busy;
            const int change = region != nullptr ? 1 : -1;
            count += change;
            Vigil::wait_for(tasks->group);
            count -= change;
        };
        if (region == this && !state.is_alone())
            return tbb::this_task_arena::isolate(work_and_wait);
        work_and_wait();
    }

    /// Only the first task runs until this has been called.
    tbb::task_group& task_group() { return tasks ? tasks->group : tasks.emplace().group; }

    State& state;
    Context* const caller;
    /// The outermost loop, this or one around it, whose caller waits for pieces; null for none.
    Group* const region;
    /// If this is such a loop: the callers that wait within it.
    std::atomic<std::ptrdiff_t> waiters{0};
    std::optional<Tasks> tasks;
    Seconds chain_at_start{0};
    std::atomic<double> longest{0};
    std::atomic<bool> failed{false};
    std::mutex mutex;
    std::exception_ptr error;
};

Arena::Context* Arena::State::own_task() const {
    return innermost != nullptr && &innermost->group_.state == this ? innermost : nullptr;
}

/// The pieces of one call of `divide`.
struct Arena::Pieces {
    const AnyPiece& body;
    const std::size_t pieces;
    const std::size_t seats;
    std::atomic<std::size_t> next{0};
    std::atomic<std::size_t> seats_taken{1};

    // A thief tries workers at random, so helpers are found sooner if each calls only a few more.
    void serve(std::size_t seat, Context& context) {
        constexpr std::size_t most_helpers = 3;
        std::size_t helpers = 0;
        for (std::size_t piece = next++; piece < pieces && !context.has_failed(); piece = next++) {
            while (helpers < std::min(most_helpers, pieces - piece - 1) && call_helper(context))
                ++helpers;
            context.begin_item();
            body(piece, seat);
        }
    }

    bool call_helper(Context& context) {
        if (seats_taken >= seats || !context.should_share()) return false;
        const std::size_t seat = seats_taken++;
        if (seat < seats) context.give_away([this, seat](Context& helper) { serve(seat, helper); });
        return seat < seats;
    }
};

Arena::Arena(int threads, Sharing sharing)
    : threads_(allowed_threads(threads)), state_(std::make_unique<State>(threads_, sharing)) {}

Arena::~Arena() = default;

int Arena::takers() const {
    return state_->sharing == Sharing::always ? std::max(threads_, takers_of_all) : threads_;
}

int Arena::worker() const {
    const Context* const task = state_->own_task();
    return task != nullptr ? task->worker() : 0;
}

void Arena::for_each(std::size_t items, const Body& body, const Halt& halt) {
    if (items == 0) return;
    const bool alone = state_->is_alone();
    const Body from = [&](std::size_t first, Context& context) {
        for (std::size_t item = first; item < (alone ? items : first + 1); ++item) {
            if (halt.requested()) return;
            if (!alone && item + 1 < items) {
                context.give_away([&from, item](Context& thief) { from(item + 1, thief); });
            }
            body(item, context);
        }
    };
    Group(*state_, Waiting::for_anything).run([&](Context& context) { from(0, context); });
}

void Arena::divide_any(std::size_t pieces, const AnyPiece& body, std::size_t seats) {
    if (pieces == 0) return;
    if (pieces == 1 && state_->own_task() != nullptr) return body(0, 0);
    Pieces all{body, pieces, std::min<std::size_t>(seats, threads_)};
    Group(*state_, Waiting::for_pieces).run([&](Context& context) { all.serve(0, context); });
}

std::vector<WorkerLoad> Arena::loads() const {
    std::vector<WorkerLoad> loads(threads_);
    std::ranges::transform(state_->workers, loads.begin(), &State::Worker::load);
    return loads;
}

Seconds Arena::time_in_use() const { return state_->time_in_use; }
Seconds Arena::longest_chain() const {
    return state_->longest_chain + Seconds(state_->seconds_under_lock);
}

struct Arena::Postponed::Handle {
    Group& group;
    tbb::task_handle task;
};

Arena::Postponed::Postponed(std::unique_ptr<Handle> handle) : handle_(std::move(handle)) {}
Arena::Postponed::Postponed(Postponed&&) noexcept = default;
Arena::Postponed& Arena::Postponed::operator=(Postponed&&) noexcept = default;
Arena::Postponed::~Postponed() = default;

void Arena::Postponed::resume() {
    const std::unique_ptr<Handle> handle = std::move(handle_);
    ++handle->group.state.busy;
    ++handle->group.state.vigil.tasks_given;
    handle->group.task_group().run(std::move(handle->task));
}

Arena::Context::Context(Group& group, int worker, Seconds chain)
    : group_(group),
      outer_(std::exchange(innermost, this)),
      worker_(worker),
      chain_before_(chain) {}

Arena::Context::~Context() { innermost = outer_; }

Arena::Context* Arena::Context::current() { return innermost; }

std::size_t Arena::Context::idle_workers() const {
    const auto read = [](const auto& count) { return count.load(std::memory_order_relaxed); };
    const State& state = group_.state;
    return std::max<std::ptrdiff_t>(0, std::ssize(state.workers) - read(state.busy)) +
           (group_.region != nullptr ? read(group_.region->waiters) : 0);
}

bool Arena::Context::should_share() const { return shares_all() || idle_workers() > 0; }

bool Arena::Context::shares_all() const { return group_.state.sharing == Sharing::always; }

void Arena::Context::give_away(Task task) {
    ++group_.state.busy;
    ++group_.state.vigil.tasks_given;
    group_.task_group().run(group_.as_tbb_task({std::move(task), worker_, chain()}));
}

Arena::Postponed Arena::Context::postpone(Task task) {
    return Postponed(std::make_unique<Postponed::Handle>(Postponed::Handle{
        group_,
        group_.task_group().defer(group_.as_tbb_task({std::move(task), worker_, chain()}))}));
}

bool Arena::Context::has_failed() const { return group_.failed.load(std::memory_order_relaxed); }

void Arena::Context::count_task() { ++group_.state.workers[worker_].load.tasks; }

void Arena::Context::begin_item() {
    if (!shares_all()) return;
    group_.lengthen(stop_clock());
    start_clock(group_.chain_at_start);
}

void Arena::Context::note_time_under_lock(Seconds time) {
    group_.state.seconds_under_lock += time.count();
}

Seconds Arena::Context::chain() const {
    return chain_before_ + (std::chrono::steady_clock::now() - start_);
}

Seconds Arena::Context::stop_clock() {
    const Seconds now = chain();
    group_.state.workers[worker_].load.busy += now - chain_before_;
    return now;
}

void Arena::Context::start_clock(Seconds chain) {
    chain_before_ = chain;
    start_ = std::chrono::steady_clock::now();
}

int default_threads() {
    const int cpus = tbb::this_task_arena::max_concurrency();
    return std::clamp(std::min(cpus, cpu_quota().value_or(cpus)), 1, Options::max_threads);
}

}  // namespace ktour
