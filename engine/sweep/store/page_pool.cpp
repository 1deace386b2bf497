#include "sweep/store/page_pool.hpp"

#include <concurrentqueue.h>

#include <bit>

namespace ktour {

struct PagePool::FreeList : moodycamel::ConcurrentQueue<std::byte*> {};

PagePool::PagePool(Memory& memory, Bytes page_size, std::size_t least)
    : memory_(memory),
      page_size_(page_size),
      least_(least),
      grant_(&memory),
      free_(std::make_unique<FreeList>()) {
    grant_.grow(least * page_size, "the sweep");
}

PagePool::~PagePool() {
    memory_.repay((std::max<std::size_t>(held_, least_) - least_) * page_size_);
}

Bytes PagePool::loan_for(std::size_t pages) const {
    return (std::max(held_ + pages, least_) - std::max<std::size_t>(held_, least_)) * page_size_;
}

std::byte* PagePool::try_to_take() {
    std::byte* page = nullptr;
    if (free_->try_dequeue(page)) return page;
    // It grows by many pages at a time while the budget is roomy, so that the lock is seldom taken.
    constexpr std::size_t most_at_once = 64;
    constexpr std::size_t parts_of_pool = 16;
    std::vector<std::byte*> pages;
    {
        const std::lock_guard lock(mutex_);
        std::size_t count = std::min(most_at_once, held_ / parts_of_pool + 1);
        while (count > 0 && loan_for(count) > 0 && !memory_.try_to_borrow(loan_for(count)))
            count /= 2;
        while (pages.size() < count) pages.push_back(fresh_page());
    }
    if (pages.empty()) return nullptr;
    put_back(std::span(pages).subspan(1));
    return pages.front();
}

std::byte* PagePool::take_anyway() {
    const std::lock_guard lock(mutex_);
    memory_.borrow(loan_for(1));
    return fresh_page();
}

// Each mapping doubles the pool, until they are large enough to lie wholly in huge pages. From
// then on it adds a quarter: they must be few, as making one waits for the page faults in hand.
std::byte* PagePool::fresh_page() {
    constexpr Bytes large_mapping = 32 * Mapping::huge_page;
    constexpr std::size_t first_pages = 16;
    const std::size_t held = held_++;
    if (!given_back_.empty()) {
        std::byte* const page = given_back_.back();
        given_back_.pop_back();
        return page;
    }
    if (untouched_.empty()) {
        const Bytes twice = std::bit_ceil(std::max(held, first_pages)) * page_size_;
        mappings_.emplace_back().grow(std::max(twice / 4, std::min(twice, large_mapping)));
        untouched_ = mappings_.back().bytes();
    }
    return std::exchange(untouched_, untouched_.subspan(page_size_)).data();
}

void PagePool::put_back(std::span<std::byte* const> pages) {
    if (!pages.empty() && !free_->enqueue_bulk(pages.data(), pages.size())) throw std::bad_alloc();
}

void PagePool::discard_all(Arena& arena) {
    for (Mapping& mapping : mappings_) mapping.discard_all(arena);
}

bool PagePool::shrink() {
    const std::lock_guard lock(mutex_);
    std::byte* page = nullptr;
    if (!can_shrink() || !free_->try_dequeue(page)) return false;
    // The kernel would fill the holes again, to make huge pages.
    for (; with_holes_ < mappings_.size(); ++with_holes_) {
        const std::span<std::byte> all = mappings_[with_holes_].bytes();
        ::madvise(all.data(), all.size(), MADV_NOHUGEPAGE);
    }
    ::madvise(page, page_size_, MADV_DONTNEED);
    given_back_.push_back(page);
    --held_;
    memory_.repay(page_size_);
    return true;
}

}  // namespace ktour
