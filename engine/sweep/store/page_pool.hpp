// Pages of memory, all of one size. Fresh memory is slow to come by, so a page that one layer gives
// back is the next that another takes, and goes back to the system only when the budget wants it.
#pragma once

#include <deque>
#include <memory>

#include "runtime/mapping.hpp"
#include "runtime/memory.hpp"
#include "runtime/mutex.hpp"

namespace ktour {

/// Any thread may use it. It takes a lock only to make a mapping or to shrink.
class PagePool {
public:
    /// It is sure of `least` pages, and borrows the rest. Throws OutOfReach.
    PagePool(Memory& memory, Bytes page_size, std::size_t least);
    ~PagePool();

    /// Null if the budget has no room for another.
    [[nodiscard]] std::byte* try_to_take();
    /// For when nothing else can be done: the budget is then overdrawn by a page.
    [[nodiscard]] std::byte* take_anyway();
    void put_back(std::span<std::byte* const> pages);

    /// Whether it has borrowed any.
    [[nodiscard]] bool can_shrink() const { return borrowed_ > 0; }
    /// Gives an unused page back to the system and the budget. False if there is none.
    bool shrink();
    /// For when no page is in use, and none will be.
    void discard_all(Arena& arena);

private:
    struct FreeList;

    /// Its pages are used from the front.
    struct Region {
        Mapping mapping;
        std::atomic<Bytes> used{0};
        std::atomic<Region*> next{nullptr};
    };

    /// Accounts for up to so many more pages, and says for how many.
    [[nodiscard]] std::size_t pay_for(std::size_t pages);
    /// Returns one, and puts the others on the free list.
    [[nodiscard]] std::byte* add_pages(std::size_t count);
    /// Makes it if need be.
    Region& region_after(Region& region);

    Memory& memory_;
    const Bytes page_size_;
    Grant grant_;
    std::unique_ptr<FreeList> free_;
    /// The places of the pages that went back to the system.
    std::unique_ptr<FreeList> given_back_;

    // In pages: all that it has, those of the grant that it has not yet, and those beyond the
    // grant.
    std::atomic<std::size_t> held_{0};
    std::atomic<std::size_t> granted_;
    std::atomic<std::size_t> borrowed_{0};

    Mutex mutex_;
    /// The first is empty.
    std::deque<Region> regions_ = std::deque<Region>(1);
    std::atomic<Region*> current_{&regions_.front()};
    Bytes mapped_ = 0;
    /// How many of the regions have been taken off huge pages.
    std::size_t with_holes_ = 0;
};

}  // namespace ktour
