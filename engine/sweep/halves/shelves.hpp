// A layer set aside in the store, sorted into bins by whatever its next use needs.
#pragma once

#include <mutex>
#include <vector>

#include "sweep/store/memory.hpp"
#include "sweep/store/stored_blocks.hpp"

namespace ktour {

class Shelves {
public:
    struct Shelf {
        Bin bin;
        std::mutex mutex;
        /// Over its blocks: all their counters, the most ends and the longest counter.
        double counters = 0;
        int most_ends = 0;
        std::uint32_t most_bits = 0;
    };

    Shelves(SweepMemory& memory, std::size_t count) : memory_(memory), shelves_(count) {
        for (Shelf& shelf : shelves_) memory.resting.insert(&shelf.bin);
    }
    Shelves(const Shelves&) = delete;
    Shelves& operator=(const Shelves&) = delete;
    ~Shelves() {
        for (Shelf& shelf : shelves_) {
            memory_.store().release(shelf.bin);
            memory_.resting.erase(&shelf.bin);
        }
    }

    /// Any thread may call this.
    void add(std::size_t number, const BlockHeader& header, std::span<const std::byte> counters) {
        Shelf& shelf = shelves_[number];
        const std::lock_guard lock(shelf.mutex);
        shelf.counters += static_cast<double>(pairings[header.profile.ends()]);
        shelf.most_ends = std::max(shelf.most_ends, header.profile.ends());
        shelf.most_bits = std::max(shelf.most_bits, header.bits);
        memory_.store().append(shelf.bin, std::as_bytes(std::span(&header, 1)));
        memory_.store().append(shelf.bin, counters);
    }

    void clear(std::size_t number) {
        Shelf& shelf = shelves_[number];
        memory_.store().release(shelf.bin);
        shelf.counters = 0;
        shelf.most_ends = 0;
        shelf.most_bits = 0;
    }

    [[nodiscard]] std::size_t size() const { return shelves_.size(); }
    [[nodiscard]] Shelf& operator[](std::size_t number) { return shelves_[number]; }

private:
    SweepMemory& memory_;
    std::vector<Shelf> shelves_;
};

/// Spreads profiles evenly over so many shelves.
[[nodiscard]] inline std::size_t spread_profile(Profile profile, std::size_t shelves) {
    constexpr std::uint64_t odd_constant = 0x9e3779b97f4a7c15;
    const std::uint64_t mixed = profile.bits() * odd_constant;
    return ((mixed ^ mixed >> 32) * odd_constant >> 32) * shelves >> 32;
}

}  // namespace ktour
