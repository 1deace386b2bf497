// The counts that a table has made, and its checkpoint. docs/formats.md gives the format.
#pragma once

#include <map>

#include "count/checkpoint.hpp"
#include "ktour/tables.hpp"
#include "sweep/pass/pass.hpp"

namespace ktour {

class TableStore {
public:
    /// Throws Error if the options name a checkpoint that is damaged, unwritable or of another
    /// family.
    TableStore(const Family& family, const Options& options, Observer& observer);

    /// By rows and columns.
    std::map<std::pair<int, int>, BigCount> counts;
    /// Why a board cannot be counted here. Another run may have more memory, so it is not saved.
    std::map<std::pair<int, int>, std::string> refusals;
    /// The terms of counts that are not finished, by the name of their series and by length.
    std::map<std::string, std::map<int, BigCount>> terms;

    /// A sweep in progress, and a digest of all that its state relies on.
    struct Trunk {
        std::uint64_t fingerprint;
        const Sweep& sweep;
    };

    /// Whether the board is counted or refused.
    [[nodiscard]] bool knows(BoardSize size) const {
        return counts.contains({size.rows, size.cols}) || refusals.contains({size.rows, size.cols});
    }

    [[nodiscard]] bool is_kept() const { return file_.has_value(); }
    /// Loads the sweep if it is the one that was saved, and says whether it was.
    bool resume(std::uint64_t fingerprint, Sweep& sweep, const Halt& halt);
    /// Says that this sweep has given all its lengths, and need not be kept.
    void finish(std::uint64_t fingerprint);

    [[nodiscard]] bool save_is_due(Bytes bytes) const { return file_ && timer_.is_due(bytes); }
    /// Whether the file now has every count; a failure is told to the observer. It has room for one
    /// sweep, and keeps the one that it has unless `trunk` is that one's later state, or is larger.
    bool save(std::optional<Trunk> trunk = {});

private:
    struct SavedTrunk {
        std::uint64_t fingerprint;
        SweepState state;

        [[nodiscard]] Bytes bytes() const { return state.waiting + state.arrived; }
    };

    void read(const Json& json, const Family& family);
    [[nodiscard]] Json to_save(const std::optional<SavedTrunk>& trunk) const;
    void copy_saved_trunk(const CheckpointFile::Sink& sink);

    Observer& observer_;
    Json family_;
    std::optional<CheckpointFile> file_;
    /// What the file has.
    std::optional<SavedTrunk> saved_trunk_;
    std::size_t counts_saved_ = 0;
    SaveTimer timer_;
};

}  // namespace ktour
