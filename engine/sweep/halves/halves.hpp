// A count by halves in progress: first the bases, and then one slice after another.
#pragma once

#include <map>
#include <mutex>

#include "sweep/halves/base_maker.hpp"
#include "sweep/halves/join.hpp"

namespace ktour {

struct CountedSlice {
    /// For one pattern of it.
    BigCount cycles;
    bool rechecked = false;
};

using SliceCounts = std::map<Pattern, CountedSlice>;

/// `advance` runs on one thread. Only the progress may be read meanwhile.
class Halves {
public:
    /// A slice, and whether its image under the flip is to be counted too, as a check.
    struct Assignment {
        Slice slice;
        bool recheck = false;
    };

    /// `done` may hold the slices of an earlier run.
    Halves(const HalvesContext& context, std::vector<Assignment> assignments, SliceCounts done,
           CpuPath cpu);

    /// Plans the first base; see BaseMaker::prepare. This comes first.
    void prepare(const std::optional<BaseState>& saved, const Sweep::Source& source);

    /// Makes a base or counts one slice. A base's sweep gives way to `pause`, but a slice only to a
    /// halt, which drops it. Throws Error if a recheck disagrees.
    void advance(const Halt& pause);

    [[nodiscard]] bool finished() const { return next_ == assignments_.size(); }
    [[nodiscard]] const SliceCounts& done() const { return done_; }
    /// The base in the making, if there is one.
    [[nodiscard]] const BaseMaker* maker() const { return maker_.get(); }
    /// The files of the bases so far, and why any could not be written.
    [[nodiscard]] const std::vector<std::filesystem::path>& base_files() const {
        return base_files_;
    }
    [[nodiscard]] std::string take_save_failure() { return std::exchange(save_failure_, {}); }

    [[nodiscard]] double fraction() const;
    [[nodiscard]] std::size_t slices_done() const { return slices_done_; }
    /// The size of the base's last whole layer, while that is being swept.
    [[nodiscard]] Bytes layer_bytes() const;

private:
    /// The patterns that are still to be swept for an assignment.
    [[nodiscard]] std::vector<Pattern> patterns_of(const Assignment& assignment) const;
    void skip_what_is_done();
    void begin_base();
    void make_base(const Halt& pause);
    [[nodiscard]] BigCount count(const Pattern& pattern, const Slice& slice);
    void sweep_half(Side side, const Pattern& pattern, double share);
    /// From now on progress is read from `sweep`, which stands for this share of all the work.
    void watch(const Sweep* sweep, double share);
    void book(double share);

    const HalvesContext& context_;
    std::vector<Assignment> assignments_;
    std::size_t next_ = 0;
    SliceCounts done_;
    std::vector<Side> sides_;
    std::vector<std::unique_ptr<Base>> bases_;
    std::unique_ptr<BaseMaker> maker_;
    std::vector<std::filesystem::path> base_files_;
    std::string save_failure_;
    Join join_;
    /// Slices come in ascending size, so each starts with the legs that fitted the last.
    std::array<int, 2> touched_{max_slots, max_slots};

    /// The share of all the work in each base, and in one unit of Slice::size.
    double base_share_ = 0;
    double slice_share_ = 0;
    std::atomic<std::size_t> slices_done_{0};
    mutable std::mutex progress_mutex_;
    /// Only a base's sweep is ever saved.
    bool making_base_ = true;
    double booked_ = 0;
    const Sweep* watched_ = nullptr;
    double watched_share_ = 0;
};

}  // namespace ktour
