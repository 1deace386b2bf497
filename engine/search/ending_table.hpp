// What is left to do at a node of the search, its ending, depends only on which squares are live
// and how the ends are paired. Many beginnings leave the same ending, and all workers remember
// endings here.
//
// Keys are stored whole, so a hit is never a guess. Nobody waits: an entry has a version, which is
// odd while it is written. A reader who sees it odd or changed has a miss, and a writer who finds
// another at work gives up.
//
// The table starts small, so that small counts stay in the cache, and grows with the work.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>

#include "runtime/arena.hpp"
#include "runtime/big_count.hpp"
#include "runtime/machine.hpp"
#include "runtime/mapping.hpp"
#include "search/fragments.hpp"

namespace ktour {

struct EndingKey {
    /// So many ends pair up in 21 * 19 * ... * 1 ways, which takes `pairing_bits`.
    static constexpr int most_ends = 22;
    static constexpr int pairing_bits = 34;

    EndingKey() = default;

    /// The pairing's digits say, for each lowest end left, which of the others is its mate.
    explicit EndingKey(const Fragments<1>& node)
        : live(node.planes.live.word(0)), ends(node.planes.ends.word(0)) {
        for (std::uint64_t left = ends; left != 0;) {
            const std::uint64_t mate = std::uint64_t{1} << node.mates[std::countr_zero(left)];
            left &= left - 1;
            pairing = pairing * std::popcount(left) + std::popcount(left & (mate - 1));
            left ^= mate;
        }
    }

    std::uint64_t live = 0;
    std::uint64_t ends = 0;
    std::uint64_t pairing = 0;
};

/// What lies below a node.
struct Ending {
    std::uint64_t tours = 0;
    std::uint64_t tries = 0;
};

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the one shared counter keeps to itself
class EndingTable {
public:
    /// All zeros at first, which is the key of no ending.
    struct Entry {
        /// The version in the lower half, and the tries in the upper.
        std::uint64_t head;
        std::uint64_t live;
        std::uint64_t ends;
        /// The pairing, and the tours above it.
        std::uint64_t tail;
    };
    /// One cache line.
    struct alignas(64) Bucket {
        std::array<Entry, 2> entries;
    };

    /// Larger endings are few, and are left out. A tour takes a try, so tours fit when tries do.
    static constexpr std::uint64_t most_tries = UINT64_MAX >> EndingKey::pairing_bits;

    /// It will grow up to `budget`, or to what the system grants.
    explicit EndingTable(Bytes budget);

    [[nodiscard]] Bytes bytes() const { return (segment_ * sizeof(Bucket)) << doublings_; }
    [[nodiscard]] Bytes most_bytes() const {
        return (segment_ * sizeof(Bucket)) << most_doublings_;
    }

    /// Workers say how many nodes they have expanded, each of which takes an entry.
    void note_expanded(std::uint64_t nodes) {
        expanded_.fetch_add(nodes, std::memory_order_relaxed);
    }
    [[nodiscard]] std::uint64_t expanded() const {
        return expanded_.load(std::memory_order_relaxed);
    }
    [[nodiscard]] bool wants_to_grow() const {
        return doublings_ < most_doublings_ && expanded() > bytes() / sizeof(Bucket);
    }
    /// Nobody else may use the table meanwhile. A halt leaves some endings forgotten.
    void grow(Arena& arena, const Halt& halt);

    [[nodiscard]] Bucket& bucket_for(const EndingKey& key) const {
        const auto mix = [](std::uint64_t a, std::uint64_t b) {
            const Wide product = Wide{a ^ 0x9e3779b97f4a7c15} * (b ^ 0xd6e8feb86659fd93);
            return static_cast<std::uint64_t>(product >> 64) ^ static_cast<std::uint64_t>(product);
        };
        // The low bits pick a segment, and the high bits a place in it. Doubling the table then
        // adds one low bit, and an entry either stays or moves to the same place in a new segment.
        const std::uint64_t hash = mix(mix(key.live, key.ends), key.pairing);
        const std::uint64_t segment = hash & ((std::uint64_t{1} << doublings_) - 1);
        return buckets_[segment * segment_ + ((hash >> 32) * segment_ >> 32)];
    }

    [[nodiscard]] static std::optional<Ending> read(Bucket& bucket, const EndingKey& key) {
        // Either entry can match, so the likelier one is picked without a branch.
        Entry& second = bucket.entries[1];
        Entry& entry = bucket.entries[difference(second, load(second.tail), key) == 0 ? 1 : 0];
        const std::uint64_t head = load(entry.head);
        const std::uint64_t tail = load(entry.tail);
        const std::uint64_t mismatch = difference(entry, tail, key);
        if ((mismatch | (head & 1) | (load(entry.head) ^ head)) != 0) return {};
        return Ending{tail >> EndingKey::pairing_bits, head >> 32};
    }

    /// Replaces the ending that took fewer tries. Leaves out an ending that is too large, and an
    /// entry whose versions are used up.
    static void write(Bucket& bucket, const EndingKey& key, Ending ending) {
        if (ending.tries > most_tries) return;
        auto& [first, second] = bucket.entries;
        Entry& entry = bucket.entries[load(second.head) < load(first.head) ? 1 : 0];
        std::uint64_t head = load(entry.head);
        const auto version = static_cast<std::uint32_t>(head);
        if (version % 2 == 1 || version == UINT32_MAX - 1) return;
        if (!std::atomic_ref(entry.head).compare_exchange_strong(head, head + 1)) return;
        store(entry.live, key.live);
        store(entry.ends, key.ends);
        store(entry.tail, ending.tours << EndingKey::pairing_bits | key.pairing);
        store(entry.head, ending.tries << 32 | (version + 2));
    }

private:
    static_assert(std::atomic_ref<std::uint64_t>::is_always_lock_free);
    static constexpr std::uint64_t pairing_mask = (std::uint64_t{1} << EndingKey::pairing_bits) - 1;

    // Whoever loads a word that a writer has stored also sees the odd version that went before it.
    static std::uint64_t load(std::uint64_t& word) {
        return std::atomic_ref(word).load(std::memory_order_acquire);
    }
    static void store(std::uint64_t& word, std::uint64_t value) {
        std::atomic_ref(word).store(value, std::memory_order_release);
    }

    static std::uint64_t difference(Entry& entry, std::uint64_t tail, const EndingKey& key) {
        return (load(entry.live) ^ key.live) | (load(entry.ends) ^ key.ends) |
               ((tail & pairing_mask) ^ key.pairing);
    }

    void spread(std::size_t first, std::size_t last, std::size_t old_buckets);

    Mapping memory_;
    Bucket* buckets_ = nullptr;
    /// The buckets of the first table. A later one is 2^doublings such segments.
    std::uint64_t segment_ = 0;
    int doublings_ = 0;
    int most_doublings_ = 0;
    alignas(128) std::atomic<std::uint64_t> expanded_{0};
};

}  // namespace ktour
