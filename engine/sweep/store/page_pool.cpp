#include "sweep/store/page_pool.hpp"

#include <concurrentqueue.h>

namespace ktour {
namespace {

/// From this size on, a mapping lies wholly in huge pages.
constexpr Bytes large_mapping = 32 * Mapping::huge_page;

}  // namespace

struct PagePool::FreeList : moodycamel::ConcurrentQueue<std::byte*> {};

PagePool::PagePool(Memory& memory, Bytes page_size, std::size_t least)
    : memory_(memory),
      page_size_(page_size),
      grant_(&memory),
      free_(std::make_unique<FreeList>()),
      given_back_(std::make_unique<FreeList>()),
      granted_(least) {
    grant_.grow(least * page_size, "the sweep");
}

PagePool::~PagePool() { memory_.repay(borrowed_ * page_size_); }

std::size_t PagePool::pay_for(std::size_t pages) {
    for (std::size_t left = granted_; left > 0;) {
        const std::size_t taken = std::min(pages, left);
        if (granted_.compare_exchange_weak(left, left - taken)) return taken;
    }
    while (pages > 0 && !memory_.try_to_borrow(pages * page_size_)) pages /= 2;
    borrowed_ += pages;
    return pages;
}

std::byte* PagePool::try_to_take() {
    std::byte* page = nullptr;
    if (free_->try_dequeue(page)) return page;
    // While the budget is roomy it grows by a huge page at a time, if its pages are the largest.
    constexpr std::size_t most_at_once = 64;
    constexpr std::size_t parts_of_pool = 16;
    const std::size_t count = pay_for(std::min(most_at_once, held_ / parts_of_pool + 1));
    return count > 0 ? add_pages(count) : nullptr;
}

std::byte* PagePool::take_anyway() {
    if (pay_for(1) == 0) {
        memory_.borrow(page_size_);
        ++borrowed_;
    }
    return add_pages(1);
}

std::byte* PagePool::add_pages(std::size_t count) {
    held_ += count;
    std::vector<std::byte*> pages(count);
    pages.resize(given_back_->try_dequeue_bulk(pages.begin(), count));
    while (pages.size() < count) {
        Region* region = current_;
        const std::span<std::byte> all = region->mapping.bytes();
        const Bytes wanted = (count - pages.size()) * page_size_;
        const Bytes from = region->used.fetch_add(wanted);
        if (from >= all.size()) {
            current_.compare_exchange_strong(region, &region_after(*region));
            continue;
        }
        const Bytes end = std::min<Bytes>(from + wanted, all.size());
        for (Bytes at = from; at < end; at += page_size_) pages.push_back(&all[at]);
        if (all.size() < large_mapping) continue;
        // Workers who all touched a fresh huge page would each clear one, and all but one in vain.
        all[from] = std::byte{0};
        // Making a mapping waits for the page faults in hand, so it is done before anyone needs it.
        if (from <= all.size() / 2 && all.size() / 2 < end) region_after(*region);
    }
    put_back(std::span(pages).subspan(1));
    return pages.front();
}

// Each doubles the pool until it is a large one, and from then on adds a quarter.
PagePool::Region& PagePool::region_after(Region& region) {
    constexpr Bytes first_pages = 16;
    const std::lock_guard lock(mutex_);
    if (region.next != nullptr) return *region.next;
    const Bytes twice = std::max(mapped_, first_pages * page_size_);
    Region& next = regions_.emplace_back();
    next.mapping.grow(std::max(twice / 4, std::min(twice, large_mapping)));
    mapped_ += next.mapping.bytes().size();
    region.next = &next;
    return next;
}

void PagePool::put_back(std::span<std::byte* const> pages) {
    if (!pages.empty() && !free_->enqueue_bulk(pages.data(), pages.size())) throw std::bad_alloc();
}

void PagePool::discard_all(Arena& arena) {
    for (Region& region : regions_) region.mapping.discard_all(arena);
}

bool PagePool::shrink() {
    const std::lock_guard lock(mutex_);
    std::byte* page = nullptr;
    if (!can_shrink() || !free_->try_dequeue(page)) return false;
    // The kernel would fill the holes again, to make huge pages.
    for (; with_holes_ < regions_.size(); ++with_holes_) {
        const std::span<std::byte> all = regions_[with_holes_].mapping.bytes();
        ::madvise(all.data(), all.size(), MADV_NOHUGEPAGE);
    }
    ::madvise(page, page_size_, MADV_DONTNEED);
    if (!given_back_->enqueue(page)) throw std::bad_alloc();
    --held_;
    --borrowed_;
    memory_.repay(page_size_);
    return true;
}

}  // namespace ktour
