// The passes of a strip: along its trunk, and through the tail of each length. See
// strip_layout.hpp.
#pragma once

#include <deque>

#include "sweep/pass/fitting.hpp"
#include "sweep/pass/pass.hpp"
#include "sweep/strip/strip_layout.hpp"

namespace ktour {

class StripSweep {
public:
    /// The lengths ascend, and each has a tail that parts from the trunk at or after all of
    /// `trunk`. The first need not, if `tail` has what an earlier run had left of its own. Throws
    /// Halted.
    StripSweep(const StripLayout& layout, const std::vector<int>& lengths,
               std::vector<Source> trunk, std::vector<Source> tail, Runtime& runtime,
               const PassOptions& options);

    /// If there is one, nothing else may be called.
    [[nodiscard]] const Refusal& refusal() const { return refusal_; }
    [[nodiscard]] const RouteSize& size() const { return size_; }

    /// Those that are still to be counted.
    [[nodiscard]] const std::deque<int>& lengths() const { return lengths_; }
    /// The cycles at the first of them, unless `pause` is requested first. Meanwhile the trunk goes
    /// on to the next. Throws Halted.
    [[nodiscard]] std::optional<BigCount> count_next(const Halt& pause);

    /// What is left of the trunk, and of the first length's tail if that has begun.
    [[nodiscard]] std::vector<Source> trunk_layers() const { return trunk_->layers(); }
    [[nodiscard]] std::vector<Source> tail_layers() const;

private:
    /// A model's tail, for one set of the trunk's profiles.
    struct Tail {
        std::shared_ptr<const Route> route;
        Rows wanted;
    };

    using TailKey = std::tuple<const StripLayout::Model*, const ProfileSet*, Slots>;

    [[nodiscard]] std::unique_ptr<Route> route_of_trunk(const Course& course, int touched);
    [[nodiscard]] std::vector<const Rows*> wanted_by_tails(std::span<const ReachedLayer> layers,
                                                           int touched);
    [[nodiscard]] Tail make_tail(const TailKey& key, int touched) const;
    bool advance_trunk(const Halt& pause, int length);
    void begin_tail(int length);

    const StripLayout& layout_;
    Runtime& runtime_;
    Stopping stopping_;
    std::deque<int> lengths_;
    std::map<TailKey, Tail> tails_;
    /// For layers from which several tails part.
    std::deque<Rows> wanted_by_several_;
    std::map<int, const Tail*> tail_of_length_;
    RouteSize size_;
    Refusal refusal_;
    std::optional<Storage> storage_;
    std::optional<Pass> trunk_;
    std::vector<Source> saved_tail_;
    std::optional<Pass> tail_;
};

}  // namespace ktour
