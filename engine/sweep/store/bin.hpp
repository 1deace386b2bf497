// A bin is a stream of blocks, kept in pages. Workers add to it without a lock: each reserves its
// stretch of the stream with one atomic addition, and then fills it.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <span>
#include <vector>

#include "ktour/report.hpp"
#include "sweep/kernel/counter_format.hpp"

namespace ktour {

struct Page {
    /// Null before the first write, and once the page is on disk.
    std::atomic<std::byte*> memory{nullptr};
    /// The bytes written so far, and above them the number of blocks that start here.
    std::atomic<std::uint64_t> tally{0};
    /// In the scratch file.
    std::uint64_t place = 0;
    std::uint64_t checksum = 0;

    static constexpr std::uint64_t one_block = std::uint64_t{1} << 32;
};

class Bin;
class Store;

/// A block that is read where it lies, and never copied with the rest of its bin.
struct LargeBlock {
    BlockHeader header;
    Store* store = nullptr;
    const Bin* bin = nullptr;
    /// Where its header is in the bin.
    Bytes at = 0;
    const LargeBlock* next = nullptr;
};

/// Its figures hold once nobody is adding to it.
class alignas(64) Bin {
public:
    Bin() = default;
    Bin(const Bin&) = delete;
    Bin& operator=(const Bin&) = delete;
    ~Bin() { forget_pages(); }

    [[nodiscard]] Bytes bytes() const { return bytes_.load(std::memory_order_relaxed); }
    /// The length of its longest counter, and the most ends of any block.
    [[nodiscard]] std::uint32_t bits() const { return bits_.load(std::memory_order_relaxed); }
    [[nodiscard]] int most_ends() const {
        return static_cast<int>(most_ends_.load(std::memory_order_relaxed));
    }
    [[nodiscard]] std::size_t blocks() const;
    /// In the order in which they lie.
    [[nodiscard]] std::vector<const LargeBlock*> large_blocks() const;
    /// Of all other blocks.
    [[nodiscard]] Bytes small_bytes() const {
        return bytes() - large_bytes_.load(std::memory_order_relaxed);
    }

private:
    friend class Store;
    friend class BinWriter;
    struct Spill;

    /// Pages come in runs of 4, 8, 16 and so on, so that none ever moves.
    static constexpr std::size_t first_run = 4;
    static constexpr std::size_t run_of(std::size_t page) {
        return std::bit_width(page / first_run + 1) - 1;
    }
    static constexpr std::size_t pages_before(std::size_t run) {
        return (first_run << run) - first_run;
    }

    /// Null if nothing has been written near it yet.
    [[nodiscard]] Page* find_page(std::size_t page) const {
        Page* const run = runs_[run_of(page)].load(std::memory_order_acquire);
        return run == nullptr ? nullptr : run + (page - pages_before(run_of(page)));
    }
    [[nodiscard]] Page& make_page(std::size_t page);
    void forget_pages();
    const LargeBlock& note_large(const LargeBlock& block);

    std::atomic<Bytes> bytes_{0};
    std::atomic<std::uint32_t> bits_{0};
    std::atomic<std::uint32_t> most_ends_{0};
    std::array<std::atomic<Page*>, 26> runs_{};
    std::atomic<const LargeBlock*> large_{nullptr};
    std::atomic<Bytes> large_bytes_{0};

    mutable std::atomic<int> readers_{0};
    /// While a spill hands some of its pages to the disk.
    std::atomic<bool> is_moving_{false};

    // These belong to the store's lock.
    /// The first so many pages are on disk.
    std::size_t on_disk_ = 0;
    Spill* spill_ = nullptr;
};

}  // namespace ktour
