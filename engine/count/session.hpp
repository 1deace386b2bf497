// One run of a job: its threads, its clocks, its checkpoint and its report. Terms run inside it.
#pragma once

#include <memory>
#include <optional>

#include "count/checkpoint.hpp"
#include "count/recipe.hpp"
#include "run/arena.hpp"
#include "run/checkpoint_file.hpp"
#include "run/supervisor.hpp"

namespace ktour {

class Session {
public:
    /// Checks the options, and opens the checkpoint if one is named. Throws Error if that belongs
    /// to another job.
    Session(const Job& of, Observer& watcher);

    const Job& job;
    Observer& observer;
    Supervisor supervisor;
    Arena arena;
    Report report;

    /// The method of the checkpoint that was found, if it holds any work.
    [[nodiscard]] std::optional<Method> stored_method() const;
    /// Takes over the finished terms of the checkpoint, or writes the first one.
    void begin(Method method, const Recipe& recipe);

    /// The split depth that the user gave, in this run or in the first.
    [[nodiscard]] std::optional<int> split_depth() const { return stored_.split_depth; }
    /// Where an earlier run left the current term.
    [[nodiscard]] const std::optional<TermState>& stored_term() const { return stored_.current; }
    /// Throws Error if that was under another plan.
    void check_plan(std::uint64_t fingerprint) const;
    void read_stored_blocks(std::span<std::byte> out) { file_->read(out); }

    /// `status.progress.fraction` is that of the current term.
    void show(Status status);

    /// Whether it is time to save so many bytes of state.
    [[nodiscard]] bool save_is_due(Bytes bytes = 0) const;
    /// A failure is reported, and the run goes on. Does nothing without a checkpoint file.
    void save(TermState state, const CheckpointFile::Payload& blocks = {});
    [[nodiscard]] bool has_checkpoint() const { return file_.has_value(); }

    void finish_term(TermResult result);
    /// Saves what is unsaved, and completes the report.
    Report end(const Recipe& recipe);

private:
    void open_checkpoint();
    void write(const CheckpointFile::Payload& blocks);
    void try_to_write(const CheckpointFile::Payload& blocks);

    double cpu_at_start_;
    std::optional<CheckpointFile> file_;
    Checkpoint stored_;
    Seconds earlier_wall_{0};
    Seconds earlier_cpu_{0};
    bool unsaved_terms_ = false;
    Seconds last_save_{0};
    /// The speed of the last large save, or a guess until there is one.
    double bytes_per_second_ = 300e6;

    /// The share of the job's work that lies before each term, and 1 at the end.
    std::vector<double> shares_;
    /// Two earlier statuses of this run. Speed is measured against the older.
    std::optional<Status> baseline_;
    Status next_baseline_;
};

}  // namespace ktour
