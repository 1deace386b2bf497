// Which patterns a count by halves has to sweep, and the counts of those that it has swept.
#pragma once

#include <map>

#include "stored/json_values.hpp"
#include "sweep/halves/slices.hpp"

namespace ktour {

class SliceList {
public:
    /// One pattern to sweep: a slice's own, or as a recheck its image under the flip.
    struct Entry {
        const Slice* slice;
        Pattern pattern;
    };

    /// `saved` is the state of a unit that may have some done, or null, and has begun those
    /// patterns. Slices that it has rechecked count towards `rechecks`, and the rest are drawn at
    /// random. Throws Unfit.
    SliceList(std::vector<Slice> slices, unsigned rechecks, const Json* saved,
              const std::vector<Pattern>& begun);

    [[nodiscard]] const std::vector<Slice>& slices() const { return slices_; }
    /// In order. Those that were begun are the first.
    [[nodiscard]] const std::vector<Entry>& to_sweep() const { return entries_; }
    /// A recheck cannot until its slice is done.
    [[nodiscard]] bool can_begin(const Entry& entry) const {
        return entry.pattern == entry.slice->pattern || done_.contains(entry.slice->pattern);
    }
    [[nodiscard]] bool is_done(const Slice& slice) const { return done_.contains(slice.pattern); }
    [[nodiscard]] std::size_t slices_done() const { return done_.size(); }

    /// The cycles of a pattern and of its mirror image. Returns whether nothing is left to sweep of
    /// that slice. Throws Error if a recheck disagrees.
    bool note(const Entry& entry, const BigCount& cycles);
    /// For a slice that is done, whose cycles each stand for so many tours.
    [[nodiscard]] SliceCount count_of(const Slice& slice, unsigned directions) const;

    void save_into(Json& state) const;

private:
    struct Counted {
        BigCount cycles;
        bool rechecked = false;
    };

    void read(const Json& saved);

    std::vector<Slice> slices_;
    std::map<Pattern, Counted> done_;
    std::vector<Entry> entries_;
};

}  // namespace ktour
