// What a checkpoint says, apart from a sweep's blocks. docs/long-runs.md gives the format.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "count/job.hpp"
#include "search/ledger.hpp"
#include "sweep/sweep.hpp"

namespace ktour {

/// The version of everything that gives tasks, legs, terms and shards their numbers. Stored files
/// name it, and a change to any of that must keep the old numbering for them.
inline constexpr int numbering = 1;

struct TermState {
    /// A digest of the plan that the state refers to.
    std::uint64_t fingerprint = 0;
    int split_depth = 0;
    std::variant<SearchState, SweepState> state;
};

struct Checkpoint {
    Subject subject;
    Method method = Method::automatic;
    Shard shard{};
    /// As the user gave it.
    std::optional<int> split_depth{};
    Seconds wall{0};
    Seconds cpu{0};
    /// How far the whole job is, for the log of a run that stops before it has found out.
    double fraction = 0;
    std::vector<TermResult> finished{};
    /// The term after those, if it has begun.
    std::optional<TermState> current{};

    [[nodiscard]] bool holds_work() const { return current || !finished.empty(); }
};

[[nodiscard]] std::string to_text(const Checkpoint& checkpoint);

/// Throws Error, starting with `name`, if the text is no checkpoint that this program knows.
[[nodiscard]] Checkpoint checkpoint_from_text(const std::string& text, const std::string& name);

}  // namespace ktour
