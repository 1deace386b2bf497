#include "search/ending_table.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace ktour {
namespace {

/// The first table is at most this large, and fits the cache of one core.
constexpr Bytes first_size = 256 << 10;
/// Below this size fresh memory is cheaper than the pauses to get it, so the table grows fourfold.
constexpr Bytes small_table = 64 << 20;

}  // namespace

EndingTable::EndingTable(Bytes budget) {
    // All the address space is taken at once. Pages become resident only when they are used.
    while (!memory_.try_to_grow(std::max<Bytes>(budget, sizeof(Bucket)))) {
        budget /= 2;
        if (budget < first_size) throw std::bad_alloc();
    }
    while (budget >> most_doublings_ > first_size) ++most_doublings_;
    segment_ = std::max<Bytes>((budget >> most_doublings_) / sizeof(Bucket), 1);
    buckets_ = reinterpret_cast<Bucket*>(memory_.bytes().data());
    // A page that is read before it is written would not be a huge one on most kernels.
    std::memset(buckets_, 0, bytes());
}

void EndingTable::grow(Arena& arena, const Halt& halt) {
    const std::size_t old_buckets = segment_ << doublings_;
    // Other programs, such as other shards, may have taken memory since the budget was set.
    if (bytes() >= small_table && available_memory() < bytes() + bytes() / 4) {
        most_doublings_ = doublings_;
        return;
    }
    doublings_ = std::min(doublings_ + (bytes() < small_table ? 2 : 1), most_doublings_);
    constexpr std::size_t piece = Mapping::huge_page / sizeof(Bucket);
    const auto spread_piece = [&](std::size_t item, Arena::Context&) {
        spread(item * piece, std::min((item + 1) * piece, old_buckets), old_buckets);
    };
    arena.for_each((old_buckets + piece - 1) / piece, spread_piece, halt);
}

// A new bucket gets entries from one old bucket only, so pieces need no locks and nothing is lost.
void EndingTable::spread(std::size_t first, std::size_t last, std::size_t old_buckets) {
    for (std::size_t copy = old_buckets; copy < segment_ << doublings_; copy += old_buckets) {
        std::memset(&buckets_[copy + first], 0, (last - first) * sizeof(Bucket));
    }
    for (Bucket& bucket : std::span(buckets_ + first, buckets_ + last)) {
        for (std::size_t place = 0; place < bucket.entries.size(); ++place) {
            const Entry entry = std::exchange(bucket.entries[place], {});
            if (entry.live == 0) continue;
            EndingKey key;
            key.live = entry.live;
            key.ends = entry.ends;
            key.pairing = entry.tail & pairing_mask;
            bucket_for(key).entries[place] = entry;
        }
    }
}

}  // namespace ktour
