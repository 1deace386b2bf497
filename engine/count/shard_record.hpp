// The JSON record that a shard prints. docs/long-runs.md gives the format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "count/job.hpp"

namespace ktour {

struct ShardRecord {
    Subject subject;
    Method method;
    Shard shard;
    bool complete;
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

/// One line, without its end.
[[nodiscard]] std::string shard_record_text(const Job& job, const Report& report);

/// The records in UTF-8 text. Each starts a line, and may span several; other lines, such as a log
/// in the same file, are passed over. Throws Error for a damaged record or one of a newer format.
[[nodiscard]] std::vector<ShardRecord> read_shard_records(std::string_view text,
                                                          std::string_view name);

}  // namespace ktour
