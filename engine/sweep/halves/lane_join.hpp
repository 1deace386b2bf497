// The join of small blocks; see block_join.hpp. All pairs of blocks with equally many ends do the
// same additions. They are therefore gathered, eight at a time, into the lanes of vectors, and each
// look-up in a table serves all eight.
#pragma once

#include <array>
#include <map>
#include <memory>

#include "ktour/ktour.hpp"
#include "runtime/big_count.hpp"

namespace ktour {

/// Sums by their numbers. Work that is cut short is dropped with its account.
using Accounts = std::map<std::size_t, BigCount>;

/// Where a join is added, times 2 to the power `shift`.
struct Posting {
    std::size_t account = 0;
    unsigned shift = 0;
};

/// One worker's own.
class alignas(128) LaneJoiner {
public:
    /// The lanes for two more ends would take 20 MiB, and outgrow the cache.
    static constexpr int most_ends = 12;

    /// `room` starts on a cache line, and has `bytes_for` the largest blocks that it will get.
    LaneJoiner(CpuPath cpu, std::byte* room);
    LaneJoiner(LaneJoiner&&) noexcept;
    ~LaneJoiner();

    /// What one takes, at the most, for blocks of up to so many ends.
    [[nodiscard]] static Bytes bytes_for(int ends);

    /// The counters of each block must sum to less than 2^64.
    void add(const std::uint64_t* a, const std::uint64_t* b, int ends, Posting posting);
    /// Joins the blocks that wait for their lanes to fill.
    void settle();

    Accounts accounts;

private:
    struct Batch;
    void flush(int ends);

    CpuPath cpu_;
    std::byte* room_;
    std::array<std::unique_ptr<Batch>, most_ends / 2 + 1> batches_;
};

}  // namespace ktour
