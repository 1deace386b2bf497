// The units that a run's checkpoint holds, and when to save them.
//
// A unit stays until it is dropped or replaced, so work that this run does not take up is carried
// from each save to the next.
#pragma once

#include <mutex>

#include "ktour/system.hpp"
#include "stored/checkpoint_file.hpp"
#include "stored/saved.hpp"

namespace ktour {

/// If the options name no file, it holds nothing and is never due. Only `is_due` is for any thread.
class Checkpoint {
public:
    /// Throws Error if another run holds the file, or if there is none and none can be made.
    explicit Checkpoint(const Options& options);

    /// Reads the file, of whatever format. Throws Error, leaving it untouched, and Halted.
    void open(Runtime& runtime);
    /// Reads every block. It throws likewise.
    void verify(Runtime& runtime) const;
    /// Throws Error if no save could be made.
    void check_writable() const {
        if (file_) file_->check_writable();
    }

    [[nodiscard]] bool is_kept() const { return file_.has_value(); }
    [[nodiscard]] bool has_a_file() const { return file_ && file_->file(); }
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// "the checkpoint 'FILE'".
    [[nodiscard]] std::string name() const { return file_ ? file_->name() : "stored work"; }

    [[nodiscard]] const SavedUnits& units() const { return units_; }
    /// Null if there is none. It lasts until the next change or save.
    [[nodiscard]] const SavedUnit* find(const std::string& name) const;
    /// Its layers must be in a file.
    void put(const std::string& name, SavedUnit unit);
    void drop(const std::string& name) { units_.erase(name); }
    void drop_all_named(const std::string& start);
    /// For a file whose work the next save will hold, or make needless.
    void remove_after_save(std::filesystem::path file) { spent_files_.push_back(std::move(file)); }

    /// Whether it is time to save so many bytes of work in hand.
    [[nodiscard]] bool is_due(Bytes bytes) const;
    /// Saves these units, and all others that it holds. Returns the file's size. Throws Error, and
    /// the last good file then stays.
    Bytes save(SavedUnits fresh, Arena& arena);

private:
    std::filesystem::path path_;
    std::optional<CheckpointFile> file_;
    SavedUnits units_;
    std::vector<std::filesystem::path> spent_files_;

    const std::optional<Seconds> interval_;
    mutable std::mutex timer_mutex_;
    Stopwatch since_save_;
    /// What the last save copied from the one before.
    Bytes carried_ = 0;
    /// The speed of the last large save, or that of a slow disk until there is one.
    double bytes_per_second_ = 300e6;
};

}  // namespace ktour
