#include "sweep/store/workspace.hpp"

#include <fmt/format.h>

#include <map>
#include <numeric>

namespace ktour {

/// The items of one call of `work_through`.
class Workspace::Queue {
public:
    Queue(Workspace& workspace, std::span<const Bytes> needs, std::size_t seats, const Work& work)
        : workspace_(workspace),
          work_(work),
          most_(static_cast<Bytes>(share * static_cast<double>(workspace.runtime_.memory.room()))),
          free_seats_(seats) {
        for (std::size_t item = 0; item < needs.size(); ++item) {
            if (needs[item] > 0) waiting_.emplace(needs[item], item);
        }
        std::iota(free_seats_.rbegin(), free_seats_.rend(), 0);
    }

    [[nodiscard]] Bytes largest() const { return waiting_.empty() ? 0 : waiting_.rbegin()->first; }
    [[nodiscard]] bool is_done() const { return waiting_.empty() && !stopped_; }

    void serve(Arena::Context& task) {
        std::unique_lock lock(workspace_.mutex_);
        for (auto next = next_item(); next != waiting_.end(); next = next_item()) {
            const auto [needed, item] = *next;
            waiting_.erase(next);
            Buffer& buffer = workspace_.lend(needed, most_);
            std::byte* const start = buffer.mapping.bytes().data();
            const std::size_t seat = free_seats_.back();
            free_seats_.pop_back();
            const bool has_more = next_item() != waiting_.end();
            lock.unlock();
            if (has_more && task.should_share())
                task.give_away([this](Arena::Context& helper) { serve(helper); });
            std::exception_ptr error;
            bool done = false;
            try {
                workspace_.runtime_.memory.settle();
                done = work_(item, seat, start);
            } catch (...) {
                error = std::current_exception();
            }
            lock.lock();
            workspace_.needed_ -= std::exchange(buffer.needed, 0);
            free_seats_.push_back(seat);
            stopped_ = stopped_ || !done;
            if (error) std::rethrow_exception(error);
            task.count_task();
        }
    }

private:
    using Items = std::multimap<Bytes, std::size_t>;

    // Taking the largest first also balances the threads.
    [[nodiscard]] Items::iterator next_item() {
        const Bytes in_hand = workspace_.needed_;
        if (stopped_ || free_seats_.empty() || in_hand > most_) return waiting_.end();
        const auto above = in_hand == 0 ? waiting_.end() : waiting_.upper_bound(most_ - in_hand);
        return above == waiting_.begin() ? waiting_.end() : std::prev(above);
    }

    Workspace& workspace_;
    const Work& work_;
    Bytes most_;
    Items waiting_;
    std::vector<std::size_t> free_seats_;
    bool stopped_ = false;
};

Workspace::~Workspace() {
    runtime_.memory.leave(*this);
    runtime_.memory.repay(mapped_);
}

bool Workspace::work_through(std::span<const Bytes> needs, std::size_t seats, const Work& work) {
    Queue queue(*this, needs, seats, work);
    if (const Bytes room = runtime_.memory.room(); queue.largest() > room) {
        throw OutOfReach(fmt::format(
            "the sweep has met a piece of work that needs {} more memory than the budget leaves",
            size_text(static_cast<double>(queue.largest() - room))));
    }
    if (!queue.is_done())
        runtime_.arena.for_each(1, [&](std::size_t, Arena::Context& task) { queue.serve(task); });
    return queue.is_done();
}

Workspace::Buffer& Workspace::lend(Bytes needed, Bytes most) {
    // The smallest free buffer that fits, or else the largest.
    const auto rank = [&](const Buffer& buffer) {
        const Bytes size = buffer.mapping.bytes().size();
        return std::tuple(buffer.needed > 0, size < needed, size < needed ? needed - size : size);
    };
    const auto best = std::ranges::min_element(buffers_, {}, rank);
    Buffer& buffer = best == buffers_.end() || best->needed > 0 ? buffers_.emplace_back() : *best;
    if (const Bytes size = buffer.mapping.bytes().size(); size < needed) {
        // A strip's counters lengthen a little in every leg, so there is some room for that.
        buffer.mapping.grow(needed + needed / 8);
        mapped_ += buffer.mapping.bytes().size() - size;
        runtime_.memory.borrow(buffer.mapping.bytes().size() - size);
    }
    buffer.needed = needed;
    needed_ += needed;
    trim_to(most);
    return buffer;
}

void Workspace::trim_to(Bytes bytes) {
    for (auto buffer = buffers_.rbegin(); mapped_ > bytes && buffer != buffers_.rend(); ++buffer) {
        const Bytes size = buffer->mapping.bytes().size();
        buffer->mapping.shrink(std::max(buffer->needed, size - std::min(size, mapped_ - bytes)));
        mapped_ -= size - buffer->mapping.bytes().size();
        runtime_.memory.repay(size - buffer->mapping.bytes().size());
    }
}

void Workspace::give_back(Bytes bytes) {
    const std::lock_guard lock(mutex_);
    trim_to(mapped_ - std::min(mapped_, bytes));
}

}  // namespace ktour
