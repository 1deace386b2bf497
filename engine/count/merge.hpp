// Adds up the shards of one count, and only when they are exactly that.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "count/shard_record.hpp"

namespace ktour {

struct Merged {
    /// Only when there are no faults and nothing is missing.
    std::optional<Answer> answer;
    /// Foreign, conflicting and unfinished records, one message each.
    std::vector<std::string> faults;
    std::vector<int> missing;
    /// Records that confirm another, and were counted once.
    std::size_t repeats = 0;
    BigCount tries;
    /// Summed over the shards.
    Seconds wall{0};
    Seconds cpu{0};
};

/// The first record says which count it is. There must be one.
[[nodiscard]] Merged merge(const std::vector<ShardRecord>& records);

/// "2,5-7,12", as `sbatch --array` takes it.
[[nodiscard]] std::string ranges_text(const std::vector<int>& ascending);

}  // namespace ktour
