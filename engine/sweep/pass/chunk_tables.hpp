// Where a worker of the sweep finds the blocks of the chunk in hand.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include "sweep/kernel/residue.hpp"

namespace ktour {

/// The blocks of one stage, or of one tile of it, by state.
class StageBlocks {
public:
    struct Block {
        std::size_t offset = absent;
        Residue check;
    };
    static constexpr std::size_t absent = SIZE_MAX;

    void reset(std::size_t states) {
        for (const std::uint32_t state : present_) blocks_[state] = {};
        present_.clear();
        if (blocks_.size() < states) blocks_.resize(states);
        words_ = 0;
    }

    /// Gives a state the next `words` of the stage's buffer.
    Block& add(std::uint32_t state, std::size_t words) {
        present_.push_back(state);
        blocks_[state].offset = std::exchange(words_, words_ + words);
        return blocks_[state];
    }

    [[nodiscard]] Block& operator[](std::uint32_t state) { return blocks_[state]; }
    [[nodiscard]] const std::vector<std::uint32_t>& present() const { return present_; }
    [[nodiscard]] std::size_t words() const { return words_; }

private:
    std::vector<Block> blocks_;
    std::vector<std::uint32_t> present_;
    std::size_t words_ = 0;
};

/// What a worker reuses from chunk to chunk.
struct ChunkTables {
    StageBlocks middle;
    std::array<StageBlocks, 2> tiles;
    /// For each state, the last of its packed blocks, whose link leads to the others.
    std::vector<std::uint32_t> packed;
    /// The states that have any.
    std::vector<std::uint32_t> listed;
    static constexpr std::uint32_t no_block = UINT32_MAX;
};

}  // namespace ktour
