// The memory budget. Whatever is large asks here first.
//
// A grant is memory that its holder cannot do without. What no grant holds is lent to caches, which
// use it to go faster and give it back when it is wanted. So whether a grant is made never depends
// on what the caches hold at that moment.
#pragma once

#include <algorithm>
#include <atomic>
#include <shared_mutex>
#include <string_view>
#include <vector>

#include "ktour/report.hpp"

namespace ktour {

class Cache {
public:
    virtual ~Cache() = default;
    /// Repays about so many bytes, or what it can. Any thread may call this.
    virtual void give_back(Bytes bytes) = 0;
};

/// Any thread may use it.
class Memory {
public:
    explicit Memory(Bytes budget) : budget_(budget), most_granted_(budget) {}

    [[nodiscard]] Bytes budget() const { return budget_; }
    /// What is not granted.
    [[nodiscard]] Bytes room() const { return budget_ - std::min<Bytes>(budget_, granted_); }
    /// For work that a forecast has let begin, and that should not be lost if the forecast was a
    /// little low: from now on grants may pass the budget by a tenth and 32 MiB.
    void open_reserve();
    /// What a grant could still get.
    [[nodiscard]] Bytes room_with_reserve() const { return most_granted_ - granted_; }
    /// Neither granted nor lent.
    [[nodiscard]] Bytes unused() const { return budget_ - std::min<Bytes>(budget_, used_); }

    /// Caches are asked to give back in the order in which they joined.
    void join(Cache& cache);
    void leave(Cache& cache);

    /// For a cache: false, and nothing is lent, if that much is not free.
    [[nodiscard]] bool try_to_borrow(Bytes bytes);
    /// Lends it even if it is not free. `settle` then makes room.
    void borrow(Bytes bytes) { used_ += bytes; }
    void repay(Bytes bytes) { used_ -= bytes; }
    /// Has the caches give back what is over the budget.
    void settle();

    /// The size of the files to which caches have spilled, which those files keep up to date.
    std::atomic<Bytes> on_disk{0};

private:
    friend class Grant;

    const Bytes budget_;
    std::atomic<Bytes> most_granted_;
    std::atomic<Bytes> granted_{0};
    /// Granted or lent.
    std::atomic<Bytes> used_{0};
    std::shared_mutex mutex_;
    std::vector<Cache*> caches_;
};

/// A part of the budget, held until this is destroyed. Any thread may make it grow.
class Grant {
public:
    /// Without a budget it grants all.
    explicit Grant(Memory* memory) : memory_(memory) {}
    Grant(Grant&& other) noexcept : memory_(other.memory_), bytes_(other.bytes_.exchange(0)) {}
    ~Grant() { shrink(bytes_); }

    [[nodiscard]] Bytes bytes() const { return bytes_; }
    /// False, and nothing changes, if the budget has no room.
    [[nodiscard]] bool try_to_grow(Bytes more);
    /// The same, but it throws OutOfReach, whose message starts with `what`.
    void grow(Bytes more, std::string_view what);
    void shrink(Bytes less);

private:
    Memory* memory_;
    std::atomic<Bytes> bytes_{0};
};

/// A small budget gets fewer threads than are asked for.
[[nodiscard]] int most_threads(Bytes budget);

/// What a run has resident whose work takes so many bytes.
[[nodiscard]] double in_use_with(double bytes, int threads);

/// What the program itself takes of a budget, with its threads and its small tables.
[[nodiscard]] double program_bytes(double budget, int threads);

}  // namespace ktour
