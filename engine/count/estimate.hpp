// What a count would cost on this machine, and about what it would give, without making it.
#pragma once

#include <optional>
#include <string>

#include "count/job.hpp"
#include "sweep/budget.hpp"

namespace ktour {

struct SampledCount {
    double mean = 0;
    double standard_error = 0;
    std::size_t samples = 0;
};

struct SearchEstimate {
    double tries = 0;
    Seconds time{0};
    double memory = 0;
};

struct SweepEstimate {
    int frontier = 0;
    /// Whether the figures come from the sweep's real plan, or only from its frontier.
    bool planned = false;
    double counters = 0;
    Seconds time{0};
    double budget = 0;
    SweepNeeds needs;
    /// Why it would be refused here, if it would.
    std::optional<std::string> refusal;
};

struct Estimate {
    /// Unless this is `complete`, the rest is of no use.
    Outcome outcome = Outcome::complete;
    int threads = 0;
    /// With a proof there is nothing else to say.
    std::optional<Proof> proof;
    std::optional<SampledCount> count;
    std::optional<SearchEstimate> search;
    std::optional<SweepEstimate> sweep;
    /// What `auto` would take.
    Method method = Method::automatic;
};

enum class Effort {
    quick,     ///< a few seconds
    thorough,  ///< plans the sweep however long that takes
};

[[nodiscard]] Estimate estimate(const Job& job, Effort effort, Observer& observer);

}  // namespace ktour
