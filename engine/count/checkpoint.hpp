// What a checkpoint says, and keeping it up to date. docs/formats.md gives the format.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "count/method.hpp"
#include "ktour/system.hpp"
#include "stored/checkpoint_file.hpp"

namespace ktour {

struct Checkpoint {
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
    /// The state of the term after those, as its method saved it, if it has begun.
    std::optional<Json> current{};

    [[nodiscard]] bool holds_work() const { return current || !finished.empty(); }
};

/// Throws Error, starting with `name`, if the text is no checkpoint that this program knows.
[[nodiscard]] Checkpoint checkpoint_from_text(const std::string& text, const std::string& name);

/// Says when to save, and tells the observer how each save went.
class SaveTimer {
public:
    explicit SaveTimer(std::optional<Seconds> interval) : interval_(interval) {}

    /// For so many bytes of state.
    [[nodiscard]] bool is_due(Bytes bytes) const;
    /// `write` returns the size of the file.
    void save(Observer& observer, const std::function<Bytes()>& write);
    /// The same, but an Error is only told to the observer.
    bool try_to_save(Observer& observer, const std::function<Bytes()>& write);
    /// For when there is nothing new to save.
    void restart() { since_save_ = {}; }

private:
    std::optional<Seconds> interval_;
    Stopwatch since_save_;
    /// The speed of the last large save, or a guess until there is one.
    double bytes_per_second_ = 300e6;
};

/// A run's checkpoint. If the options name no file, it is empty and never due.
class CheckpointKeeper {
public:
    /// Throws Error if the file is damaged, cannot be written, or belongs to another count.
    CheckpointKeeper(const Problem& problem, const Options& options);

    [[nodiscard]] bool is_kept() const { return file_.has_value(); }
    [[nodiscard]] bool was_found() const { return file_ && file_->found(); }
    [[nodiscard]] bool is_new() const { return file_ && !file_->found(); }
    /// What was found. Unless that holds work, its numbering is the options'.
    [[nodiscard]] const Checkpoint& stored() const { return stored_; }

    /// If an earlier run began the current term, hands its state to `load` and returns true. Throws
    /// Error if that run's tasks had another fingerprint.
    bool resume(std::uint64_t fingerprint, const std::function<void(const Json&)>& load);
    /// Throws Error unless stored work is divided as this run's is.
    void check_fingerprint(std::uint64_t stored, std::uint64_t own) const;
    /// The next bytes of that state's payload.
    void read_payload(std::span<std::byte> out) { file_->read(out); }
    void forget_current_term() { stored_.current.reset(); }

    /// Whether it is time to save so many bytes of state.
    [[nodiscard]] bool save_is_due(Bytes bytes) const { return file_ && timer_.is_due(bytes); }
    /// Saves the report's finished terms, and the state of `tasks` unless that is null.
    void save(const Report& report, const Tasks* tasks, Observer& observer);
    /// The same, but a failure is only told to the observer.
    bool try_to_save(const Report& report, const Tasks* tasks, Observer& observer);

    /// Removes a file that this run made and put no work in, so that a count that is refused does
    /// not bind the next to its method.
    void withdraw_if_empty();

    void check_writable() const { file_->check_writable(); }
    /// Throws Error: the file's name, and then `clause`.
    [[noreturn]] void refuse(const std::string& clause) const;

private:
    Bytes write(const Report& report, const Tasks* tasks);
    void check_against(const Problem& problem, const Options& options) const;

    std::optional<CheckpointFile> file_;
    Checkpoint stored_;
    bool saved_work_ = false;
    SaveTimer timer_;
};

}  // namespace ktour
