// What a count would cost on this machine, and about what it would give, without making it.
#pragma once

#include <optional>
#include <string>

#include "ktour/events.hpp"

namespace ktour {

/// The mean of independent runs, each of which follows many random partial tours, its particles.
struct SampledCount {
    /// Both are infinite beyond about 1e308.
    double mean = 0;
    double standard_error = 0;
    /// The number of runs.
    std::size_t samples = 0;
    /// False where the runs cannot support an error. Only `trouble` is then told, as a clause.
    bool is_reliable = true;
    std::string trouble{};
    /// The mean at any size, such as "3.99e1071".
    std::string value{};
    /// The standard error divided by the mean.
    double relative_error = 0;
    std::size_t particles = 0;
};

struct SearchEstimate {
    /// A search that takes longer is not worth starting on any machine.
    static constexpr Seconds out_of_reach = std::chrono::years(1000);

    double tries = 0;
    Seconds time{0};
    double memory = 0;
};

/// Forecasts, in bytes.
struct SweepNeeds {
    /// The least budget in which it runs, spilling all that it can.
    double least_memory = 0;
    /// The budget in which it does not spill.
    double full_memory = 0;
    /// What it takes under the given budget.
    double memory = 0;
    double scratch = 0;
};

struct SweepEstimate {
    int frontier = 0;
    /// False for one that is beyond any machine. Only its counters are then told, and roughly.
    bool planned = false;
    double counters = 0;
    Seconds time{0};
    double budget = 0;
    SweepNeeds needs{};
    /// Why it would be refused here, if it would.
    std::optional<std::string> refusal{};
};

struct HalvesEstimate {
    /// The squares between the halves, and the slices.
    int cut = 0;
    std::size_t slices = 0;
    /// False if they are beyond any machine. No times or sizes are then told.
    bool planned = false;
    Seconds time{0};
    /// The part of that before the first slice, and the slices of the slowest shard.
    Seconds base_time{0};
    Seconds slowest_shard{0};
    /// As in SweepNeeds.
    double memory = 0;
    double scratch = 0;
    std::optional<std::string> refusal{};
    double least_memory = 0;
};

struct Estimate {
    /// Unless this is `complete`, only `count` may be of use.
    Outcome outcome = Outcome::complete;
    int threads = 0;
    /// With a proof there is nothing else to say.
    std::optional<Proof> proof{};
    /// Each is missing where its method cannot take the problem.
    std::optional<SampledCount> count{};
    std::optional<SearchEstimate> search{};
    std::optional<SweepEstimate> sweep{};
    std::optional<HalvesEstimate> halves{};
    /// The count itself, where making it was about as quick as estimating it.
    std::optional<BigCount> exact{};
    int shards = 1;
    /// What Method::automatic would take.
    Method method = Method::automatic;
    std::uint64_t seed = 0;
};

enum class Effort {
    quick,     ///< a few seconds
    thorough,  ///< takes samples of the layers that are sixteen times as large
};

/// The forecast is for the options' threads, memory and number of shards, even beyond what this
/// machine has.
[[nodiscard]] Estimate estimate(const Problem& problem, const Options& options = {},
                                Effort effort = Effort::quick, std::uint64_t seed = 1);

struct Precision {
    static constexpr double finest = 1e-5;
    static constexpr double coarsest = 0.5;

    /// The standard error that is wanted, divided by the count.
    double relative_error = 0.01;
    /// It fixes the estimate, with any threads.
    std::uint64_t seed = 1;
};

/// The count alone, or a proof. If it is stopped, the count is as precise as it had become.
[[nodiscard]] Estimate estimate_count(const Problem& problem, Precision precision,
                                      const Options& options = {});

/// What `ktour estimate --json` prints, without the line's end.
[[nodiscard]] std::string estimate_json(const Problem& problem, const Estimate& estimate);

}  // namespace ktour
