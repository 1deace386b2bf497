// One call of the library, from its options to its report: its threads, clocks and checkpoint.
#pragma once

#include <atomic>
#include <memory>

#include "count/checkpoint.hpp"
#include "count/method.hpp"
#include "count/progress.hpp"
#include "runtime/arena.hpp"
#include "runtime/supervisor.hpp"

namespace ktour {

class EndingTable;

class Run {
public:
    /// Checks the problem and the options, and opens the checkpoint if one is named.
    Run(const Problem& asked, const Options& given, const Tuning& switches);

    const Problem& problem;
    const Options& options;
    const Tuning tuning;
    Observer& observer;
    Supervisor supervisor;
    const Instance instance;
    Arena arena;
    CheckpointKeeper checkpoint;
    Report report;
    /// Set for an estimate, whose threads and memory may be another machine's.
    std::optional<int> forecast_threads;
    /// Planning may say here how far it is, from 0 to 1.
    std::atomic<double> planned{0};
    /// Made by the first search that needs it. All terms have one graph, and so share endings.
    std::shared_ptr<EndingTable> endings;

    [[nodiscard]] const Halt& halt() { return supervisor.halt(); }
    /// The memory budget, as of now.
    [[nodiscard]] Bytes budget() const;

    /// Does `work` on a thread of its own, and meanwhile shows that the run is planning. The work
    /// must not call the observer. Throws Halted if the run is halted before the work is done.
    void plan(const std::function<void()>& work);

    /// The same for work that cannot be saved, whose progress through all terms `status` gives.
    void work(const std::function<void()>& work, const std::function<Status()>& status);

    /// Hands a whole status to the observer and to Options::on_progress.
    void tell(Status status);

    /// For planning on the calling thread: shows that it goes on, and throws Halted if it must not.
    void keep_planning();

    /// Takes over the finished terms of the checkpoint, or writes the first one.
    void begin(Method method, const Terms& terms);
    /// Runs the current term's tasks, pausing them for each save. Throws Halted, having saved, if
    /// the run is halted first.
    void execute(Tasks& tasks);
    void finish_term(TermResult result);
    /// Runs tasks that check a finished term again, and puts their result in its place. Throws
    /// Halted, and then nothing has changed.
    void recheck(std::size_t term, Tasks& tasks);
    /// Saves what is unsaved, and completes the report. `terms` is null if the run was halted
    /// before it had a plan.
    [[nodiscard]] Report end(const Terms* terms);

private:
    void show(Status status, Pace pace = Pace::steady);
    void save(const Tasks* tasks);
    void update_times();

    double cpu_at_start_;
    Seconds earlier_wall_{0};
    Seconds earlier_cpu_{0};
    ProgressMeter meter_;
    bool unsaved_terms_ = false;
    std::vector<std::filesystem::path> spent_files_;
};

/// Whether any option is given that only a count by halves has.
[[nodiscard]] bool selects_halves(const Options& options);

/// Throws Error for options or a problem that no listing can have.
void check_listing(const Problem& problem, const Options& options);

/// `run_count` and `run_listing` with switches for tests and benchmarks.
[[nodiscard]] Report run_count(const Problem& problem, const Options& options,
                               const Tuning& tuning);
Report run_listing(const Problem& problem, const std::function<bool(Tour)>& visit,
                   const Options& options, const Tuning& tuning);

}  // namespace ktour
