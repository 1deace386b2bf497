// The join of two blocks with the same ends: the sum of a[p] * b[q] over all pairings p and q that
// together make one loop.
//
// Where p pairs the top end with end j, that fragment joins those two ends in q, and the same
// question remains for the other ends. So a block of k ends takes k - 1 joins of its partner and
// then as many joins of k - 2 ends: about k * k / 4 additions for each counter.
//
// All pairs of blocks with equally many ends do the same additions. They are therefore gathered,
// eight at a time, into the lanes of vectors, and each look-up in a table serves all eight.
#pragma once

#include <array>
#include <memory>

#include "ktour/ktour.hpp"
#include "runtime/big_count.hpp"
#include "runtime/halt.hpp"

namespace ktour {

/// One worker's own.
class BlockJoiner {
public:
    /// Larger blocks are first brought down to this size, one at a time.
    static constexpr int most_ends_in_lanes = 14;

    explicit BlockJoiner(CpuPath cpu);
    BlockJoiner(BlockJoiner&&) noexcept;
    ~BlockJoiner();

    /// What one takes, at the most, for blocks of up to so many ends.
    [[nodiscard]] static Bytes bytes_for(int ends);

    /// Adds the join, times 2 to the power `shift`. The counters of each block must sum to less
    /// than 2^64. `spare` is as large as a block. Throws Halted, with a part of it added.
    void add(const std::uint64_t* a, const std::uint64_t* b, int ends, unsigned shift,
             std::uint64_t* spare, const Halt& halt);

    /// The sum of all that was added since it was last taken.
    [[nodiscard]] BigCount take_total();

private:
    struct Batch;
    void flush(int ends);

    CpuPath cpu_;
    std::array<std::unique_ptr<Batch>, most_ends_in_lanes / 2 + 1> batches_;
    BigCount total_;
};

}  // namespace ktour
