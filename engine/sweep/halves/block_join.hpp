// The join of two blocks with the same ends: the sum of a[p] * b[q] over all pairings p and q that
// together make one loop.
//
// Where p pairs the top end with end j, that fragment joins those two ends in q, and the same
// question remains for the other ends. So a block of k ends takes k - 1 joins of its partner and
// then as many joins of k - 2 ends: about k * k / 4 additions for each counter. Those k - 1 are
// independent, and idle workers take some of them.
#pragma once

#include "runtime/mapping.hpp"
#include "sweep/halves/lane_join.hpp"
#include "sweep/kernel/divider.hpp"

namespace ktour {

/// The workers of one arena may all use it at once.
class BlockJoiner {
public:
    using Word = std::uint64_t;

    /// For blocks of up to so many ends. Throws OutOfReach.
    BlockJoiner(Runtime& runtime, int most_ends);

    /// The least spare words for blocks of so many ends. With more, more workers can help.
    [[nodiscard]] static std::size_t least_spare(int ends);

    /// Adds the join to an account. The counters of each block must sum to less than 2^64. Throws
    /// Halted, with a part of it added.
    void add(const Word* a, const Word* b, int ends, Posting posting, std::span<Word> spare);

    /// What was added since they were last taken. Nobody may be adding.
    [[nodiscard]] Accounts take_accounts();

private:
    Runtime& runtime_;
    Divider divider_;
    Grant grant_;
    /// Larger blocks are first brought down to this size.
    int ends_in_lanes_;
    /// One for all workers, as mappings are made one at a time.
    Mapping lanes_;
    std::vector<LaneJoiner> workers_;
};

}  // namespace ktour
