// Pages of memory, all of one size. Fresh memory is slow to come by, so a page that one layer gives
// back is the next that another takes, and goes back to the system only when the budget wants it.
#pragma once

#include <deque>
#include <memory>

#include "runtime/mapping.hpp"
#include "runtime/memory.hpp"
#include "runtime/mutex.hpp"

namespace ktour {

/// Any thread may use it. It takes a lock only to grow or to shrink.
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
    [[nodiscard]] bool can_shrink() const { return held_ > least_; }
    /// Gives an unused page back to the system and the budget. False if there is none.
    bool shrink();
    /// For when no page is in use, and none will be.
    void discard_all(Arena& arena);

private:
    struct FreeList;

    /// The bytes to borrow for so many more pages.
    [[nodiscard]] Bytes loan_for(std::size_t pages) const;
    [[nodiscard]] std::byte* fresh_page();

    Memory& memory_;
    const Bytes page_size_;
    const std::size_t least_;
    Grant grant_;
    std::unique_ptr<FreeList> free_;

    Mutex mutex_;
    std::atomic<std::size_t> held_{0};
    std::deque<Mapping> mappings_;
    /// The part of the last mapping that was never used, and the pages that were given back.
    std::span<std::byte> untouched_;
    std::vector<std::byte*> given_back_;
    /// How many of the mappings have been taken off huge pages.
    std::size_t with_holes_ = 0;
};

}  // namespace ktour
