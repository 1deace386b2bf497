// What happens during a run. Derive from Observer, and set Options::observer.
#pragma once

#include <filesystem>
#include <string>

#include "ktour/report.hpp"

namespace ktour {

/// A count that follows from a short argument.
struct Proof {
    unsigned tours = 0;
    /// A clause, such as "a1 (7,0) has no moves".
    std::string reason;
};

struct TableEntry;

struct SearchSetup {
    Method method = Method::search;
    int threads = 0;
    int split_depth = 0;
    /// Where the tasks are cut. It is less than the split depth if that would give too many.
    int task_depth = 0;
    std::uint64_t tasks = 0;
    /// The size to which the table of endings may grow; 0 if this search has none.
    Bytes table = 0;
};

struct SweepSetup {
    int threads = 0;
    std::size_t legs = 0;
    double counters = 0;
    /// In units of one narrow counter's step.
    double work = 0;
    /// The budget, and forecasts of what will be used, in bytes.
    double budget = 0;
    double memory = 0;
    double scratch = 0;
    std::filesystem::path scratch_folder{};
};

struct HalvesSetup {
    int threads = 0;
    /// How many squares lie between the halves. An open tour's hub counts as one.
    int cut = 0;
    std::vector<Square> sliced_on{};
    /// Of this shard, and of the whole count.
    std::size_t slices = 0;
    std::size_t all_slices = 0;
    double budget = 0;
    /// Whether the base is read from a file, and not swept.
    bool base_is_stored = false;
};

/// Always called on the thread that called the library. An exception stops the run and is passed
/// on.
class Observer {
public:
    virtual ~Observer() = default;

    virtual void proved(const Proof& /*proof*/) {}
    virtual void chose(Method /*method*/, const std::string& /*reason*/) {}
    /// Something that the user may want to change, such as a search that a sweep would beat by far.
    virtual void warned(const std::string& /*message*/) {}
    virtual void resumed(Seconds /*earlier*/, bool /*finished*/) {}
    /// Only when there are several; `index` is from 0.
    virtual void term_begins(std::size_t /*index*/, std::size_t /*terms*/,
                             const std::string& /*label*/) {}
    virtual void search_begins(const SearchSetup& /*setup*/) {}
    virtual void sweep_begins(const SweepSetup& /*setup*/) {}
    virtual void halves_begin(const HalvesSetup& /*setup*/) {}
    /// `rechecked` says that its mirror image was counted too, and agreed.
    virtual void slice_done(const SliceCount& /*slice*/, bool /*rechecked*/) {}
    /// A table's board, when its count is made or refused. That may be long before its turn.
    virtual void board_done(const TableEntry& /*entry*/, Seconds /*took*/) {}
    /// Many times a second.
    virtual void progress(const Status& /*status*/) {}
    /// The naive method has finished a start square, and all before it.
    virtual void start_done(Square /*start*/, const BigCount& /*tours*/,
                            const BigCount& /*tries*/) {}
    virtual void saved(Bytes /*size*/, Seconds /*took*/) {}
    /// The run goes on, and the last good checkpoint is kept.
    virtual void save_failed(const std::string& /*cause*/) {}
};

}  // namespace ktour
