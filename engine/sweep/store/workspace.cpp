#include "sweep/store/workspace.hpp"

#include <fmt/format.h>

#include <numeric>
#include <tuple>
#include <utility>

namespace ktour {
namespace {

/// Fresh memory is slow to come by, so no more is used than keeps all workers busy. Half as much
/// for each keeps about a tenth fewer of 64 busy.
constexpr double most_per_worker = 24 << 20;
/// So many of the largest items may be in hand even so, as each has stretches that do not divide.
/// A third keeps no more of 64 workers busy on 9x10, and takes another 2 GiB.
constexpr int largest_in_hand = 2;

}  // namespace

/// The items of one call of `work_through`. All but `serve` needs the workspace's lock.
class Workspace::Queue {
public:
    Queue(Workspace& workspace, std::span<const Bytes> needs, std::size_t seats, const Work& work)
        : workspace_(workspace), work_(work), free_seats_(seats) {
        for (std::size_t item = 0; item < needs.size(); ++item) {
            if (needs[item] > 0) waiting_.emplace(aligned(needs[item]), item);
        }
        std::iota(free_seats_.rbegin(), free_seats_.rend(), 0);
        const double all =
            wanted(static_cast<double>(largest()), workspace.runtime_.arena.threads());
        most_ = std::min(workspace.room(), static_cast<Bytes>(all));
    }

    [[nodiscard]] Bytes largest() const { return waiting_.empty() ? 0 : waiting_.rbegin()->first; }
    [[nodiscard]] Bytes most() const { return std::max(most_, largest()); }
    [[nodiscard]] bool is_done() const { return waiting_.empty() && !stopped_; }

    void serve(Arena::Context& task) {
        std::unique_lock lock(workspace_.mutex_);
        std::exception_ptr error;
        for (auto next = next_item(); next != waiting_.end(); next = next_item()) {
            const auto [needed, item] = *next;
            waiting_.erase(next);
            const std::size_t seat = free_seats_.back();
            free_seats_.pop_back();
            const std::size_t workers = workers_for(needed);
            workspace_.workers_kept_ += workers;
            std::span<std::byte> buffer;
            bool done = false;
            try {
                buffer = workspace_.lend(needed, most_);
                const bool shares = task.should_share();
                unlock_and_call(lock, task, shares ? helpers_wanted(task) : 0, shares);
                task.begin_item();
                workspace_.runtime_.memory.settle();
                done = work_(item, seat, buffer);
            } catch (...) {
                error = std::current_exception();
            }
            if (!lock) lock.lock();
            workspace_.take_back(buffer);
            workspace_.workers_kept_ -= workers;
            free_seats_.push_back(seat);
            stopped_ = stopped_ || !done;
            task.count_task();
        }
        if (!is_over() && !recall_) recall_ = task.postpone(helper());
        unlock_and_call(lock, task, 0, true);
        if (error) std::rethrow_exception(error);
    }

private:
    using Items = std::multimap<Bytes, std::size_t>;

    [[nodiscard]] bool is_over() const { return waiting_.empty() || stopped_; }

    // An item gets help only from idle workers. Without any, a large one that began first would
    // still end last, so each keeps a part of the workers in proportion to its part of the buffers.
    // An equal part would leave them without work in the middle of a leg.
    [[nodiscard]] std::size_t workers_for(Bytes buffer) const {
        const auto threads = static_cast<Bytes>(workspace_.runtime_.arena.threads());
        return std::max<Bytes>(1, 2 * threads * buffer / (3 * std::max(buffer, most_)));
    }

    [[nodiscard]] bool has_a_worker_to_spare() const {
        return std::cmp_less(workspace_.workers_kept_, workspace_.runtime_.arena.threads());
    }

    // Taking the largest first also balances the threads.
    [[nodiscard]] Items::iterator next_item() {
        if (is_over() || free_seats_.empty() || !has_a_worker_to_spare()) return waiting_.end();
        const auto above = waiting_.upper_bound(workspace_.largest_gap(most_));
        return above == waiting_.begin() ? waiting_.end() : std::prev(above);
    }

    [[nodiscard]] Arena::Task helper() {
        return [this](Arena::Context& task) { serve(task); };
    }

    /// Each helper calls more in its turn.
    [[nodiscard]] std::size_t helpers_wanted(const Arena::Context& task) {
        constexpr std::size_t most_at_once = 3;
        if (next_item() == waiting_.end()) return 0;
        return std::min({std::max<std::size_t>(task.idle_workers(), 1), waiting_.size(),
                         free_seats_.size(), most_at_once});
    }

    /// With `recalls`, it also brings back a worker to each queue that one has left, if there is
    /// work for it or none is left. Waking a thread may take a while, so the lock goes first.
    void unlock_and_call(std::unique_lock<Mutex>& lock, Arena::Context& task, std::size_t helpers,
                         bool recalls) {
        std::vector<Arena::Postponed> recalled;
        for (Queue* const queue : workspace_.queues_) {
            if (recalls && queue->recall_ &&
                (queue->is_over() || queue->next_item() != queue->waiting_.end()))
                recalled.push_back(*std::exchange(queue->recall_, {}));
        }
        lock.unlock();
        for (Arena::Postponed& worker : recalled) worker.resume();
        for (; helpers > 0; --helpers) task.give_away(helper());
    }

    Workspace& workspace_;
    const Work& work_;
    Bytes most_ = 0;
    Items waiting_;
    std::vector<std::size_t> free_seats_;
    std::optional<Arena::Postponed> recall_;
    bool stopped_ = false;
};

Workspace::~Workspace() {
    runtime_.memory.leave(*this);
    mapping_.discard_all(runtime_.arena);
    runtime_.memory.repay(borrowed_);
}

double Workspace::wanted(double largest, int threads) {
    return std::clamp(most_per_worker * threads, std::min(largest_in_hand, threads) * largest,
                      threads * largest);
}

Bytes Workspace::room() const {
    return static_cast<Bytes>(share * static_cast<double>(runtime_.memory.room()));
}

Bytes Workspace::buffer_for(std::size_t item, Bytes fixed, Bytes least, Bytes most) const {
    // The items of a small board are given every degree of room, from the least to the most.
    if (runtime_.tuning.sizes == Sizes::tiny) most = least + (most - least) * (item % 4) / 3;
    // The fixed part may itself take most of the share.
    const Bytes all = room();
    return fixed + std::clamp(std::max(all - std::min(all, fixed), all / 4), least, most);
}

bool Workspace::work_through(std::span<const Bytes> needs, std::size_t seats, const Work& work) {
    Queue queue(*this, needs, seats, work);
    if (const Bytes room = runtime_.memory.room_with_reserve(); queue.largest() > room) {
        throw OutOfReach(fmt::format(
            "the sweep has met a piece of work that needs {} more memory than the budget leaves",
            size_text(static_cast<double>(queue.largest() - room))));
    }
    if (queue.is_done()) return true;
    shed_beyond(queue.most());
    std::unique_lock lock(mutex_);
    queues_.push_back(&queue);
    lock.unlock();
    std::exception_ptr error;
    try {
        runtime_.arena.for_each(1, [&](std::size_t, Arena::Context& task) { queue.serve(task); });
    } catch (...) {
        error = std::current_exception();
    }
    lock.lock();
    std::erase(queues_, &queue);
    if (error) std::rethrow_exception(error);
    return queue.is_done();
}

// The store never asks for it, and would spill instead. What is wanted must then be touched afresh.
void Workspace::shed_beyond(Bytes wanted) {
    Mapping old;
    std::unique_lock lock(mutex_);
    if (!queues_.empty() || borrowed_ <= wanted + std::max(wanted, runtime_.memory.unused()))
        return;
    old.swap(mapping_);
    // The new one is as long, since it cannot grow again while small items keep parts of it lent.
    std::ignore = mapping_.try_to_grow(old.bytes().size());
    const Bytes borrowed = std::exchange(borrowed_, 0);
    lock.unlock();
    old.discard_all(runtime_.arena);
    runtime_.memory.repay(borrowed);
}

Bytes Workspace::largest_gap(Bytes most) const {
    if (lent_.empty()) return std::numeric_limits<Bytes>::max();
    most = std::min<Bytes>(most, mapping_.bytes().size());
    Bytes gap = 0;
    Bytes from = 0;
    for (const auto& [start, end] : lent_) gap = std::max(gap, start - std::exchange(from, end));
    return std::max(gap, most - std::min(most, from));
}

// The mapping can move only while none of it is lent, so it leaves room for larger items to come.
std::span<std::byte> Workspace::lend(Bytes needed, Bytes most) {
    constexpr Bytes room_to_grow = 4;
    if (lent_.empty() && mapping_.bytes().size() < std::max(needed, most))
        mapping_.grow(std::max(needed, std::min(room_to_grow * most, room())));
    Bytes from = 0;
    auto next = lent_.begin();
    for (; next != lent_.end() && next->first - from < needed; ++next) from = next->second;
    lent_.insert(next, {from, from + needed});
    if (from + needed > borrowed_)
        runtime_.memory.borrow(from + needed - std::exchange(borrowed_, from + needed));
    return mapping_.bytes().subspan(from, needed);
}

void Workspace::take_back(std::span<std::byte> buffer) {
    if (buffer.empty()) return;
    const auto start = static_cast<Bytes>(buffer.data() - mapping_.bytes().data());
    std::erase(lent_, std::pair(start, start + buffer.size()));
}

void Workspace::give_back(Bytes bytes) {
    const std::lock_guard lock(mutex_);
    const Bytes kept =
        std::max(lent_.empty() ? 0 : lent_.back().second, borrowed_ - std::min(borrowed_, bytes));
    mapping_.discard(kept, borrowed_);
    runtime_.memory.repay(std::exchange(borrowed_, kept) - kept);
}

}  // namespace ktour
