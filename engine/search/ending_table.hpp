// What is left to do at a node of the search depends only on which squares are live and how the
// ends are paired, and many beginnings leave the same ending. All workers remember endings here.
//
// Keys are stored whole, so a hit is never a guess. Nobody waits: an entry has a version, which is
// odd while it is written. A reader who sees it odd or changed has a miss, and a writer who finds
// another at work gives up.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <span>

#include "run/machine.hpp"
#include "run/mapping.hpp"
#include "search/fragments.hpp"

namespace ktour {

class EndingKey {
public:
    static constexpr int most_ends = 16;

    EndingKey() = default;

    /// The mates of the ends in ascending order name the ends too. They take six bits each, under a
    /// leading 1 that gives their number.
    explicit EndingKey(const Fragments<1>& node) : live_(node.planes.live.word(0)) {
        std::uint64_t even = 1;
        std::uint64_t odd = 0;
        for (Bitboard<1> ends = node.planes.ends; ends;) {
            even = even << 6 | node.mates[ends.pop()];
            odd = odd << 6 | node.mates[ends.pop()];
        }
        low_ = even << 48 | odd;
        high_ = even >> 16;
    }

private:
    friend class EndingTable;
    static constexpr int high_bits = 6 * most_ends + 1 - 64;

    std::uint64_t live_ = 0;
    std::uint64_t low_ = 0;
    std::uint64_t high_ = 0;
};

/// What lies below a node.
struct Ending {
    std::uint64_t tours = 0;
    std::uint64_t tries = 0;
};

class EndingTable {
public:
    /// All zeros at first, which is the key of no ending.
    struct alignas(32) Entry {
        /// The version in the lower half, and the tries in the upper.
        std::uint64_t head;
        std::uint64_t live;
        std::uint64_t low;
        /// The rest of the key, and the tours above it.
        std::uint64_t high;
    };

    /// With too few bytes for two entries it is off.
    explicit EndingTable(Bytes bytes);

    [[nodiscard]] bool is_on() const { return !entries_.empty(); }

    /// Each worker calls this first, and they share the clearing of the pages. A page that is read
    /// before it is written would not be a huge one on most kernels.
    void touch_pages();

    [[nodiscard]] Entry& entry_for(const EndingKey& key) const {
        const std::uint64_t hash = key.live_ * 0x9e3779b97f4a7c15 + key.low_ * 0xd6e8feb86659fd93 +
                                   key.high_ * 0xc2b2ae3d27d4eb4f;
        return entries_[hash >> shift_];
    }

    [[nodiscard]] static std::optional<Ending> read(Entry& entry, const EndingKey& key) {
        const std::uint64_t head = load(entry.head);
        const std::uint64_t high = load(entry.high);
        const std::uint64_t differences = (load(entry.live) ^ key.live_) |
                                          (load(entry.low) ^ key.low_) |
                                          (high ^ key.high_) << (64 - EndingKey::high_bits);
        if ((differences | (head & 1) | (load(entry.head) ^ head)) != 0) return {};
        return Ending{high >> EndingKey::high_bits, head >> 32};
    }

    /// Leaves out an ending that is too large, and an entry whose versions are used up.
    static void write(Entry& entry, const EndingKey& key, Ending ending) {
        // A tour takes a try, so tours fit when tries do.
        if (ending.tries >> (64 - EndingKey::high_bits) != 0) return;
        std::uint64_t head = load(entry.head);
        const auto version = static_cast<std::uint32_t>(head);
        if (version % 2 == 1 || version == UINT32_MAX - 1) return;
        if (!std::atomic_ref(entry.head).compare_exchange_strong(head, head + 1)) return;
        store(entry.live, key.live_);
        store(entry.low, key.low_);
        store(entry.high, ending.tours << EndingKey::high_bits | key.high_);
        store(entry.head, ending.tries << 32 | (version + 2));
    }

private:
    static_assert(std::atomic_ref<std::uint64_t>::is_always_lock_free);

    // Whoever loads a word that a writer has stored also sees the odd version that went before it.
    static std::uint64_t load(std::uint64_t& word) {
        return std::atomic_ref(word).load(std::memory_order_acquire);
    }
    static void store(std::uint64_t& word, std::uint64_t value) {
        std::atomic_ref(word).store(value, std::memory_order_release);
    }

    Mapping memory_;
    std::span<Entry> entries_;
    int shift_ = 0;
    std::atomic<std::size_t> pages_touched_{0};
};

}  // namespace ktour
