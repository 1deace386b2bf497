#include "runtime/memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "runtime/units.hpp"

namespace ktour {
namespace {

/// Adds to `total` unless that would take it past `most`.
bool add_within(std::atomic<Bytes>& total, Bytes more, Bytes most) {
    for (Bytes seen = total; seen <= most && more <= most - seen;) {
        if (total.compare_exchange_weak(seen, seen + more)) return true;
    }
    return false;
}

}  // namespace

void Memory::join(Cache& cache) {
    const std::unique_lock lock(mutex_);
    caches_.push_back(&cache);
}

void Memory::leave(Cache& cache) {
    const std::unique_lock lock(mutex_);
    std::erase(caches_, &cache);
}

void Memory::open_reserve() {
    most_granted_ = budget_ + std::min(budget_ / 10 + (32 << 20), UINT64_MAX - budget_);
}

bool Memory::try_to_borrow(Bytes bytes) { return add_within(used_, bytes, budget_); }

void Memory::settle() {
    if (used_ <= budget_) return;
    const std::shared_lock lock(mutex_);
    for (Cache* const cache : caches_) {
        if (const Bytes used = used_; used > budget_) cache->give_back(used - budget_);
    }
}

bool Grant::try_to_grow(Bytes more) {
    if (memory_ != nullptr && !add_within(memory_->granted_, more, memory_->most_granted_))
        return false;
    bytes_ += more;
    if (memory_ == nullptr) return true;
    memory_->borrow(more);
    memory_->settle();
    return true;
}

void Grant::grow(Bytes more, std::string_view what) {
    if (try_to_grow(more)) return;
    const Bytes needed = memory_->granted_ + more;
    throw OutOfReach(fmt::format("{} needs more than {} of memory, and the budget is {}", what,
                                 size_text(round_up_size(static_cast<double>(needed))),
                                 size_text(static_cast<double>(memory_->budget_))));
}

void Grant::shrink(Bytes less) {
    bytes_ -= less;
    if (memory_ == nullptr) return;
    memory_->granted_ -= less;
    memory_->repay(less);
}

int most_threads(Bytes budget) {
    // A thread has a stack and a heap of its own, which no grant covers: up to 3 MiB in the search
    // of a large board. Any budget gets as many as a laptop has.
    constexpr Bytes budget_per_thread = 8 << 20;
    constexpr Bytes always_allowed = 8;
    return static_cast<int>(
        std::clamp<Bytes>(budget / budget_per_thread, always_allowed, Options::max_threads));
}

double in_use_with(double bytes, int threads) {
    // `ktour count 5x5` has 12 MiB resident, and 64 threads add about 10 MiB to a sweep.
    constexpr double program = 16 << 20;
    constexpr double per_thread = 256 << 10;
    // Lists of pages and of bins, and what the allocator keeps, grow with the work.
    constexpr double lists = 0.01;
    return (1 + lists) * bytes + program + per_thread * threads;
}

double program_bytes(double budget, int threads) {
    // A budget under 100 MiB could hardly hold the program, and is taken to be for the work.
    constexpr double most_of_budget = 0.2;
    return std::min(most_of_budget * budget, in_use_with(budget, threads) - budget);
}

}  // namespace ktour
