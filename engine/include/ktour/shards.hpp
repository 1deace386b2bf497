// A count in parts. Give `run_count` an Options::shard, keep the record of each, and merge them.
#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ktour/report.hpp"

namespace ktour {

struct ShardRecord {
    Problem problem;
    Method method = Method::automatic;
    Shard shard{};
    Numbering numbering = Numbering::latest;
    bool complete = false;
    /// A digest of how the count was divided.
    std::string split{};
    /// This shard's part of each term.
    std::vector<BigCount> terms{};
    BigCount tries{};
    Seconds wall{0};
    Seconds cpu{0};
    /// Where it was read, for messages: "part-3.json, line 1".
    std::string origin{};
};

/// A shard's record: one line of JSON, without its end.
[[nodiscard]] std::string shard_record_text(const Problem& problem, const Report& report);

/// The records in a file. Each starts a line, and may span several; other lines, such as a log,
/// are passed over. Throws Error for a damaged record or one of a newer format.
[[nodiscard]] std::vector<ShardRecord> read_shard_records(std::istream& file,
                                                          std::string_view name);

struct Merged {
    /// Only when there are no faults and nothing is missing.
    std::optional<Answer> answer{};
    /// Foreign, conflicting and unfinished records, one message each.
    std::vector<std::string> faults{};
    /// The indexes of the shards that are still to be counted, and how they must be.
    std::vector<int> missing{};
    Method method = Method::automatic;
    Numbering numbering = Numbering::latest;
    /// Records that confirm another, and were counted once.
    std::size_t repeats = 0;
    /// Summed over the shards.
    BigCount tries{};
    Seconds wall{0};
    Seconds cpu{0};
};

/// The first record says which count it is. Throws Error if there is none.
[[nodiscard]] Merged merge(const std::vector<ShardRecord>& records);

/// What `ktour merge --json` prints, without the line's end.
[[nodiscard]] std::string merged_json(const ShardRecord& first, const Merged& merged);

/// "2,5-7,12", as `sbatch --array` takes it.
[[nodiscard]] std::string ranges_text(const std::vector<int>& ascending);

}  // namespace ktour
