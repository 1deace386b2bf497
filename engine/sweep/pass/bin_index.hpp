// A copy of a bin, with its blocks sorted by their chunks.
#pragma once

#include <algorithm>
#include <numeric>

#include "sweep/store/layer.hpp"
#include "sweep/store/workspace.hpp"

namespace ktour {

/// All the blocks of one chunk. Several may have one profile.
struct ChunkBlocks {
    std::uint32_t chunk = 0;
    std::span<const PackedBlock> blocks;
    /// One for each block, for its worker's own use.
    std::span<std::uint32_t> links;

    /// The length of the longest counter.
    [[nodiscard]] std::uint64_t bits() const {
        std::uint32_t bits = 0;
        for (const PackedBlock block : blocks) bits = std::max(bits, block.header().bits);
        return bits;
    }
};

class BinIndex {
public:
    [[nodiscard]] static Bytes room_for(const Bin& bin) {
        return aligned(bin.bytes() + word_slack) +
               aligned(bin.blocks() * (sizeof(PackedBlock) + sizeof(std::uint32_t)));
    }

    /// Copies the bin to `buffer`, which must outlast the index, and returns the end of its room.
    std::byte* make(const Layer& layer, std::size_t bin, const ProfileSet& set, std::byte* buffer) {
        const std::span<const std::byte> copy = layer.read(bin, buffer);
        const std::size_t count = layer[bin].blocks();
        sorted_ = reinterpret_cast<PackedBlock*>(buffer + aligned(copy.size() + word_slack));
        links_ = reinterpret_cast<std::uint32_t*>(sorted_ + count);
        const std::span<std::uint32_t> chunks(links_, count);
        lowest_ = UINT32_MAX;
        std::uint32_t highest = 0;
        std::span<const std::byte> rest = copy;
        for (std::uint32_t& chunk : chunks) {
            chunk = set.chunks.find(take_block(rest).header().profile.within(~set.touched));
            if (chunk == ProfileIndex::absent) throw_damaged_layer();
            lowest_ = std::min(lowest_, chunk);
            highest = std::max(highest, chunk);
        }
        if (!rest.empty()) throw_damaged_layer();
        lowest_ = std::min(lowest_, highest);
        // A bin's chunks are consecutive, so counting them sorts the blocks.
        starts_.assign(highest - lowest_ + 2, 0);
        for (const std::uint32_t chunk : chunks) ++starts_[chunk - lowest_];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        rest = copy;
        for (const std::uint32_t chunk : chunks)
            sorted_[--starts_[chunk - lowest_]] = take_block(rest);
        return buffer + room_for(layer[bin]);
    }

    /// No chunk outside these has any blocks.
    [[nodiscard]] std::uint32_t first_chunk() const { return lowest_; }
    [[nodiscard]] std::uint32_t end_chunk() const {
        return lowest_ + static_cast<std::uint32_t>(starts_.size() - 1);
    }

    [[nodiscard]] ChunkBlocks operator[](std::uint32_t chunk) const {
        if (chunk < lowest_ || chunk >= end_chunk()) return {chunk, {}, {}};
        const std::size_t first = starts_[chunk - lowest_];
        const std::size_t count = starts_[chunk - lowest_ + 1] - first;
        return {chunk, {sorted_ + first, count}, {links_ + first, count}};
    }

private:
    PackedBlock* sorted_ = nullptr;
    std::uint32_t* links_ = nullptr;
    std::vector<std::uint32_t> starts_;
    std::uint32_t lowest_ = 0;
};

}  // namespace ktour
