// The memory of a sweep, or of many in turn: the store in which blocks rest, and the workspace in
// which workers unpack them. The workspace only grows, and the store gives way to it.
#pragma once

#include <algorithm>
#include <functional>
#include <set>
#include <span>

#include "sweep/store/budget.hpp"
#include "sweep/store/buffers.hpp"
#include "sweep/store/layer.hpp"
#include "sweep/store/store.hpp"

namespace ktour {

/// Rounded up to whole cache lines.
constexpr Bytes aligned(Bytes bytes) { return (bytes + 63) / 64 * 64; }

class SweepMemory {
public:
    SweepMemory(const SweepBudget& budget, const SweepLimits& limits, Arena& arena);

    [[nodiscard]] const SweepBudget& budget() const { return budget_; }
    [[nodiscard]] Store& store() { return store_; }
    [[nodiscard]] Arena& arena() { return arena_; }
    [[nodiscard]] Bytes peak_scratch() const { return store_.peak_scratch(); }

    /// Bins that stay in the store while others are worked on. Their owner adds and removes them.
    std::set<Bin*> resting;

    /// For a plan made since, which may be larger than the budget foresaw. No layers but the
    /// resting ones may be in use. Throws OutOfReach if it leaves no room.
    void make_way_for(const SweepPlan& plan);

    /// Does one item in a buffer that has the room it needs. False means stop.
    using Work = std::function<bool(std::size_t item, int worker, std::byte* buffer)>;

    /// Does every item, the largest first, and says whether all were done. `bins` are those in use
    /// beside the resting ones. Throws OutOfReach if an item needs more than the budget.
    bool work_through(std::span<const BinNeeds> items, std::vector<Bin*> bins, const Work& work);

private:
    void make_room(Bytes largest_item, Bytes all_buffers, std::vector<Bin*> bins);
    /// `order` has the number of each of `needs`. Returns how many items it finished.
    std::size_t run_round(const Round& round, std::span<const BinNeeds> needs,
                          std::span<const std::size_t> order, const Work& work);

    SweepBudget budget_;
    Arena& arena_;
    Store store_;
    Mapping workspace_;
};

/// While it lasts, a layer's bins are among the resting ones.
class Resting {
public:
    Resting(SweepMemory& memory, Layer& layer) : memory_(memory), layer_(layer) {
        for (Layer::Part& part : layer.parts()) memory.resting.insert(&part.bin);
    }
    Resting(const Resting&) = delete;
    Resting& operator=(const Resting&) = delete;
    ~Resting() {
        std::ranges::for_each(layer_.parts(),
                              [&](Layer::Part& part) { memory_.resting.erase(&part.bin); });
    }

private:
    SweepMemory& memory_;
    Layer& layer_;
};

}  // namespace ktour
