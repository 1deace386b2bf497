// The counts that a table has made, and its checkpoint. docs/formats.md gives the format.
#pragma once

#include <map>

#include "count/checkpoint.hpp"
#include "ktour/tables.hpp"
#include "sweep/sweep.hpp"

namespace ktour {

class TableStore {
public:
    /// Throws Error if the options name a checkpoint that is damaged, unwritable or of another
    /// family.
    TableStore(const Family& family, const Options& options, Observer& observer);

    /// By rows and columns.
    std::map<std::pair<int, int>, BigCount> counts;
    /// The terms of counts that are not finished, by the name of their series and by length.
    std::map<std::string, std::map<int, BigCount>> terms;

    /// A sweep in progress, and a digest of all that its state relies on.
    struct Trunk {
        std::uint64_t fingerprint;
        const Sweep& sweep;
    };

    [[nodiscard]] bool is_kept() const { return file_.has_value(); }
    /// Loads the sweep if it is the one that was saved, and says whether it was.
    bool resume(std::uint64_t fingerprint, Sweep& sweep, const Halt& halt);

    [[nodiscard]] bool save_is_due(Bytes bytes) const { return file_ && timer_.is_due(bytes); }
    /// Whether it worked; a failure is told to the observer. Does nothing without a file, or while
    /// the file has a sweep that this run may yet go on with.
    bool save(const std::optional<Trunk>& trunk = {});
    /// Keeps the file as it is, with its sweep, unless there are further counts.
    void hold() {
        holds_trunk_ = true;
        counts_saved_ = counts.size();
    }

private:
    void read(const Json& json);

    Observer& observer_;
    Json family_;
    std::optional<CheckpointFile> file_;
    std::optional<std::pair<std::uint64_t, SweepState>> saved_trunk_;
    bool holds_trunk_ = false;
    std::size_t counts_saved_ = 0;
    SaveTimer timer_;
};

}  // namespace ktour
