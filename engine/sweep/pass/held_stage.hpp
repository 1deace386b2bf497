// All the blocks that one chunk has at one stage. They are listed before any is counted, so that
// workers can then fill them side by side.
#pragma once

#include "sweep/store/bin_copy.hpp"

namespace ktour {

class HeldStage {
public:
    static constexpr std::uint32_t none = UINT32_MAX;
    static constexpr std::uint64_t unbounded = UINT64_MAX;

    struct Block {
        std::uint32_t state = 0;
        int ends = 0;
        /// No counter of it is larger, unless this is `unbounded`.
        std::uint64_t most = 0;
        /// Null if it is not held at work. It is then packed, or all zero.
        std::byte* words = nullptr;
        Residue check{};
        /// At the first stage, one of the chunk's packed blocks, whose link leads to the others.
        std::uint32_t packed = none;
        /// At a later stage, where it has been put for want of room.
        const LargeBlock* parked = nullptr;
    };

    static constexpr Bytes bytes_per_state = sizeof(std::uint32_t);

    void reset(std::size_t states) {
        for (const Block& block : blocks_) places_[block.state] = none;
        blocks_.clear();
        if (places_.size() < states) places_.resize(states, none);
    }

    Block& add(std::uint32_t state, int ends) {
        places_[state] = static_cast<std::uint32_t>(blocks_.size());
        return blocks_.emplace_back(Block{state, ends});
    }

    template <class Test>
    void keep_if(const Test& test) {
        for (const Block& block : blocks_) places_[block.state] = none;
        std::erase_if(blocks_, std::not_fn(test));
        for (std::uint32_t place = 0; place < blocks_.size(); ++place)
            places_[blocks_[place].state] = place;
    }

    /// Null if the state has no block.
    [[nodiscard]] const Block* find(std::uint32_t state) const {
        return places_[state] == none ? nullptr : &blocks_[places_[state]];
    }
    [[nodiscard]] std::span<Block> blocks() { return blocks_; }
    [[nodiscard]] std::span<const Block> blocks() const { return blocks_; }

private:
    std::vector<Block> blocks_;
    std::vector<std::uint32_t> places_;
};

using HeldStages = std::array<HeldStage, most_steps + 1>;

/// Does something for each block of a stage. Small blocks go together as one piece, and idle
/// workers take pieces.
struct BlockLoop {
    using Block = HeldStage::Block;

    Runtime& runtime;
    CounterFormat format;
    /// The workers share this out. It must hold what any one block needs.
    std::span<std::byte> room{};
    std::function<Bytes(const Block&)> need{};

    /// `body` gets a run of blocks, and room for the neediest of them. Throws Halted.
    void run(std::span<Block> blocks,
             const std::function<void(std::span<Block>, std::byte* room)>& body) const;
    /// The same, a block at a time.
    template <class Body>
    void for_each(std::span<Block> blocks, const Body& body) const {
        run(blocks, [&](std::span<Block> some, std::byte* own) {
            for (Block& block : some) body(block, own);
        });
    }
};

}  // namespace ktour
