// What a checkpoint says of a count as a whole. Each term in hand is a unit of its own.
#pragma once

#include "ktour/report.hpp"
#include "stored/checkpoint.hpp"

namespace ktour {

/// The names of a count's units. Among the boards of a table, each has a prefix.
[[nodiscard]] inline std::string name_of_count(const std::string& prefix) {
    return prefix + "count";
}
[[nodiscard]] inline std::string name_of_term(const std::string& prefix, std::size_t term) {
    return prefix + "term " + std::to_string(term + 1);
}

struct CountRecord {
    Problem problem;
    Method method = Method::automatic;
    Shard shard{};
    Numbering numbering = Numbering::latest;
    /// As the user gave it.
    std::optional<int> split_depth{};
    Seconds wall{0};
    Seconds cpu{0};
    /// How far the whole count is, for the log of a run that stops before it has found out.
    double fraction = 0;
    std::vector<TermResult> finished{};

    /// These two are not stored: whether it comes from a checkpoint, and whether that has any work.
    bool was_found = false;
    bool holds_work = false;
};

[[nodiscard]] Json to_json(const CountRecord& record);
/// Throws Unfit or Json::exception for a value of the wrong kind.
[[nodiscard]] CountRecord count_record_from(const Json& json);

/// The checkpoint's, or else a fresh one. Throws Unfit if that is of another count, or was begun in
/// a way that the options contradict.
[[nodiscard]] CountRecord record_for(const Problem& problem, const Options& options,
                                     const Checkpoint& checkpoint, const std::string& prefix);

}  // namespace ktour
