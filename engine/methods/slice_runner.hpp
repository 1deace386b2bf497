// Counts the slices of a list, the smallest first. Most are too small to fill a machine, so another
// begins whenever a worker is idle and the memory allows.
#pragma once

#include "methods/slice_list.hpp"
#include "methods/slice_work.hpp"

namespace ktour {

class SliceRunner {
public:
    /// It goes on with the slices that `saved` has begun, unless that is null.
    SliceRunner(const HalvesContext& context, SliceList& list, const SavedUnit* saved);

    /// Told of each slice once all its patterns are counted. No two calls overlap.
    using Listener = std::function<void(const Slice&)>;

    /// Works until the list is done, or until `pause` is requested. Throws Halted.
    void advance(const Halt& pause, const std::array<BaseMaker*, 2>& bases,
                 const Listener& listener);

    void save_into(SavedUnit& unit) const;
    /// Forgets the slices that are begun.
    void drop_begun();

    // Any thread may call these.
    /// By the forecast, with the slices that earlier runs have done.
    [[nodiscard]] Seconds work_in_all() const { return work_in_all_; }
    [[nodiscard]] Seconds work_done() const;
    [[nodiscard]] Bytes bytes_to_save() const;

private:
    struct Begun {
        SliceList::Entry entry;
        std::unique_ptr<SliceWork> work;
        bool is_running = false;
    };
    struct Round;

    [[nodiscard]] const SliceForecast& forecast_of(const Slice& slice) const;
    /// About the most memory that its layers, routes and tables take.
    [[nodiscard]] double bytes_for(const Slice& slice) const;
    /// Which of their parts will be read.
    void tell(const std::array<BaseMaker*, 2>& bases) const;
    void serve(Round& round, Arena::Context& task);

    // These need the lock.
    [[nodiscard]] std::optional<SliceList::Entry> next_entry(const Round& round) const;
    Begun& begin(const SliceList::Entry& entry, const SavedUnit* saved);

    const HalvesContext& context_;
    SliceList& list_;
    bool has_told_bases_ = false;
    Seconds work_in_all_{0};
    mutable Mutex mutex_;
    Seconds work_finished_{0};
    std::map<Pattern, Begun> begun_;
    /// Held while the listener is told, which may wait for a thread that wants the other lock.
    std::mutex telling_;
};

}  // namespace ktour
