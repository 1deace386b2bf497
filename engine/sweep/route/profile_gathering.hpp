// The distinct profiles among many that all workers come upon at once. Nearly every one is known
// already, so they share one table, which they seldom write.
#pragma once

#include <atomic>
#include <vector>

#include "sweep/kernel/profile.hpp"

namespace ktour {

class ProfileGathering {
public:
    /// It is full once it has somewhat more than `most`.
    explicit ProfileGathering(std::size_t most)
        : table_(places_for(most)), shift_(std::countl_zero(table_.size()) + 1) {}

    [[nodiscard]] static std::size_t bytes_for(std::size_t most) {
        return places_for(most) * sizeof(std::uint64_t);
    }

    /// Any thread may add. Once it is full, profiles are lost.
    void add(Profile profile) {
        const std::uint64_t key = ~profile.bits();
        for (std::size_t at = profile.hash() >> shift_;; at = (at + 1) & (table_.size() - 1)) {
            std::uint64_t seen = table_[at].load(std::memory_order_relaxed);
            if (seen == 0) {
                if (is_full()) return;
                if (table_[at].compare_exchange_strong(seen, key)) return void(++size_);
            }
            if (seen == key) return;
        }
    }

    [[nodiscard]] bool is_full() const { return 2 * size_ > table_.size(); }

    /// In no order.
    [[nodiscard]] std::vector<Profile> profiles() const {
        std::vector<Profile> all;
        all.reserve(size_);
        for (const std::uint64_t key : table_) {
            if (key != 0)
                all.emplace_back(static_cast<Slots>(~key), static_cast<Slots>(~key >> 32));
        }
        return all;
    }

private:
    /// Half of it stays empty, but for one more profile from each thread.
    [[nodiscard]] static std::size_t places_for(std::size_t most) {
        constexpr std::size_t least_places = 4096;
        return std::max(least_places, std::bit_ceil(2 * most));
    }

    /// The complements of profiles, which are never 0.
    std::vector<std::atomic<std::uint64_t>> table_;
    int shift_;
    std::atomic<std::size_t> size_{0};
};

}  // namespace ktour
