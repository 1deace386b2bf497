// A count as the program runs it: more to ask, more to watch and more reported than the public API.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ktour/ktour.hpp"
#include "problem/proofs.hpp"
#include "run/big_count.hpp"
#include "run/machine.hpp"
#include "run/shard.hpp"

namespace ktour {

/// What a checkpoint and a shard record are a part of.
struct Subject {
    Problem problem;
    /// Whether the count from each square is wanted.
    bool by_start = false;
    friend bool operator==(const Subject&, const Subject&) = default;
};

struct Job {
    Subject subject;
    Options options{};
    Shard shard{};
    CpuPath cpu = best_cpu_path();
    /// False makes the search walk every ending afresh, for comparison.
    bool remember_endings = true;
    /// True makes the sweep treat small chunks as it does large ones, so that tests reach that
    /// code.
    bool tile_every_chunk = false;
};

/// "auto", "search", "sweep" or "naive".
[[nodiscard]] std::string_view name(Method method);

/// A job is one or more terms: counts that are made one after another and then combined.
struct TermResult {
    BigCount value;
    BigCount tries{};
    std::uint64_t tasks = 0;
    int split_depth = 0;
    /// A digest of how the term was divided, which all of its shards share.
    std::uint64_t fingerprint = 0;
    /// The residue that a sweep carried beside `value` and found to match.
    std::optional<std::uint64_t> check{};
};

struct WorkerLoad {
    std::uint64_t tasks = 0;
    Seconds busy{0};
};

struct Answer {
    BigCount count;
    /// For `by_start`: row by row, with 0 on holes.
    std::vector<BigCount> by_start{};
};

/// Figures for a progress line.
struct Status {
    enum class Phase { planning, searching, sweeping };

    Phase phase = Phase::searching;
    Progress progress{};
    /// How far a sweep's plan is, from 0 to 1.
    double planned = 0;
    /// Tasks for a search and legs for a sweep, in the current term.
    std::uint64_t done = 0;
    double total = 0;
    bool total_is_exact = true;
    /// Found so far in the current term. Never a result.
    BigCount tours{};
    BigCount tries{};
    double tries_per_second = 0;
};

struct Report {
    Outcome outcome = Outcome::stopped;
    Method method = Method::automatic;
    int threads = 0;
    /// Only for a whole count that is complete.
    std::optional<Answer> answer{};
    /// The finished terms.
    std::vector<TermResult> terms{};
    /// Where the run stood at its end.
    Status status{};
    /// Over all terms, finished or not, and over all runs from the same checkpoint.
    BigCount tries{};
    std::uint64_t tasks = 0;
    int split_depth = 0;
    Seconds wall{0};
    Seconds cpu{0};
    /// Of this run alone.
    std::vector<WorkerLoad> loads{};
    Bytes peak_scratch = 0;
};

struct SearchSetup {
    int threads;
    int split_depth;
    double tasks;
    bool tasks_are_exact;
};

struct SweepSetup {
    int threads;
    std::size_t legs;
    double counters;
    double work;
    /// The budget, and forecasts of what will be used, in bytes.
    double budget;
    double memory;
    double scratch;
    std::filesystem::path scratch_folder;
};

/// Told what happens, always on the thread that started the job.
class Observer {
public:
    virtual ~Observer() = default;

    virtual void proved(const Proof& /*proof*/) {}
    virtual void chose(Method /*method*/, const std::string& /*reason*/) {}
    /// The user asked for a search that a sweep would beat by far. Both times are rough.
    virtual void sweep_is_faster(Seconds /*search*/, Seconds /*sweep*/) {}
    virtual void resumed(Seconds /*earlier*/, bool /*finished*/) {}
    /// Only when there are several; `index` is from 0.
    virtual void term_begins(std::size_t /*index*/, std::size_t /*terms*/,
                             const std::string& /*label*/) {}
    virtual void search_begins(const SearchSetup& /*setup*/) {}
    virtual void sweep_begins(const SweepSetup& /*setup*/) {}
    virtual void progress(const Status& /*status*/) {}
    /// The naive method has finished a start square, and all before it.
    virtual void start_done(Square /*start*/, const BigCount& /*tours*/,
                            const BigCount& /*tries*/) {}
    virtual void saved(Bytes /*size*/, Seconds /*took*/) {}
    virtual void save_failed(const std::string& /*cause*/) {}
    /// A listing has no tour ready: a good moment to flush output.
    virtual void idle() {}
};

[[nodiscard]] Report run_count(const Job& job, Observer& observer);

/// `visit` returns false to stop. A complete report's count is the number of tours visited.
[[nodiscard]] Report run_listing(const Job& job, const std::function<bool(Tour)>& visit,
                                 Observer& observer);

}  // namespace ktour
