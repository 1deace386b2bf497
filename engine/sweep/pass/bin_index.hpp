// A copy of a bin, with its blocks sorted by their chunks.
#pragma once

#include <algorithm>
#include <numeric>

#include "sweep/store/bin_copy.hpp"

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
        return BinCopy::room_for(bin) +
               aligned(bin.blocks() * (sizeof(PackedBlock) + sizeof(std::uint32_t)));
    }

    /// Copies the bin to `buffer`, and returns the rest of that. Both must outlast the index.
    /// Throws Halted.
    std::span<std::byte> make(const Layer& layer, std::size_t bin, const ProfileSet& set,
                              std::span<std::byte> buffer, Runtime& runtime) {
        const BinCopy copy(layer, bin, buffer.data(), runtime);
        const std::size_t count = layer[bin].blocks();
        sorted_ = reinterpret_cast<PackedBlock*>(buffer.data() + BinCopy::room_for(layer[bin]));
        links_ = reinterpret_cast<std::uint32_t*>(sorted_ + count);
        const std::span<std::uint32_t> chunks(links_, count);
        lowest_ = UINT32_MAX;
        std::uint32_t highest = 0;
        auto next = chunks.begin();
        copy.for_each([&](PackedBlock block) {
            const std::uint32_t chunk =
                set.chunks.find(block.header().profile.within(~set.touched));
            if (chunk == ProfileIndex::absent || next == chunks.end()) throw_damaged_layer();
            *next++ = chunk;
            lowest_ = std::min(lowest_, chunk);
            highest = std::max(highest, chunk);
        });
        if (next != chunks.end()) throw_damaged_layer();
        lowest_ = std::min(lowest_, highest);
        // A bin's chunks are consecutive, so counting them sorts the blocks.
        starts_.assign(highest - lowest_ + 2, 0);
        for (const std::uint32_t chunk : chunks) ++starts_[chunk - lowest_];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        next = chunks.begin();
        copy.for_each([&](PackedBlock block) { sorted_[--starts_[*next++ - lowest_]] = block; });
        return buffer.subspan(room_for(layer[bin]));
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
