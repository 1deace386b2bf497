// The blocks in the copy of a bin, sorted by their chunks.
#pragma once

#include <algorithm>
#include <numeric>

#include "sweep/route/profile_set.hpp"
#include "sweep/store/stored_blocks.hpp"

namespace ktour {

class BinIndex {
public:
    /// The bytes must outlast the index.
    void make(std::span<const std::byte> bytes, const ProfileSet& set) {
        arrived_.clear();
        lowest_ = UINT32_MAX;
        std::uint32_t highest = 0;
        while (!bytes.empty()) {
            PackedBlock& block = arrived_.emplace_back(take_block(bytes));
            block.chunk = set.chunks.find(block.header.profile.within(~set.touched));
            if (block.chunk == ProfileIndex::absent) throw_damaged_layer();
            lowest_ = std::min(lowest_, block.chunk);
            highest = std::max(highest, block.chunk);
        }
        lowest_ = std::min(lowest_, highest);
        // A bin's chunks are consecutive, so counting them sorts the blocks.
        starts_.assign(highest - lowest_ + 2, 0);
        for (const PackedBlock& block : arrived_) ++starts_[block.chunk - lowest_];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        sorted_.resize(arrived_.size());
        for (const PackedBlock& block : arrived_) sorted_[--starts_[block.chunk - lowest_]] = block;
    }

    /// No chunk outside these has any blocks.
    [[nodiscard]] std::uint32_t first_chunk() const { return lowest_; }
    [[nodiscard]] std::uint32_t end_chunk() const {
        return lowest_ + static_cast<std::uint32_t>(starts_.size() - 1);
    }

    [[nodiscard]] std::span<PackedBlock> blocks_of(std::uint32_t chunk) {
        if (chunk < lowest_ || chunk >= end_chunk()) return {};
        return {sorted_.data() + starts_[chunk - lowest_],
                sorted_.data() + starts_[chunk - lowest_ + 1]};
    }

private:
    std::vector<PackedBlock> arrived_;
    std::vector<PackedBlock> sorted_;
    std::vector<std::size_t> starts_;
    std::uint32_t lowest_ = 0;
};

/// The length of the longest counter.
[[nodiscard]] inline std::uint64_t bits_of(std::span<const PackedBlock> blocks) {
    std::uint32_t bits = 0;
    for (const PackedBlock& block : blocks) bits = std::max(bits, block.header.bits);
    return bits;
}

}  // namespace ktour
