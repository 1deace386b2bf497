// A sweep that then shows the layers before its legs again, from the last to the first.
//
// It keeps a few layers on the way, and sweeps again from those to get the ones between.
#pragma once

#include <atomic>
#include <deque>

#include "sweep/pass/pass.hpp"

namespace ktour {

/// Only `fraction` may be called while `run` is at work.
class Rewind {
public:
    /// The whole graph's order, with one mirror at most, which is a symmetry of all of the graph.
    /// The graph must have no obvious cycles. Throws OutOfReach and Halted.
    Rewind(const Instance& instance, const SweepLimits& limits, Arena& arena, const Halt& halt,
           std::atomic<double>* fraction_planned);

    [[nodiscard]] const CycleGraph& graph() const { return graph_; }
    [[nodiscard]] const SweepPlan& plan() const { return *plan_; }
    [[nodiscard]] SweepMemory& memory() { return *memory_; }
    [[nodiscard]] const Halt& halt() const { return halt_; }
    /// The edge that an exit of a leg's step, counted from 0, stands for.
    [[nodiscard]] EdgeId edge_of(std::size_t leg, std::size_t step, std::size_t exit) const;
    /// Its image under the mirror by which layers are folded; itself if there is none.
    [[nodiscard]] EdgeId mirrored(EdgeId edge) const {
        return edge_images_.empty() ? edge : edge_images_[edge];
    }

    /// Calls `begin` with the sweep's result and its last layer, and then, if that returns true,
    /// `cross` for each leg from the last down to `first_leg`. Throws Halted.
    void run(std::size_t first_leg,
             const std::function<bool(const SweepResult&, Layer& last)>& begin,
             const std::function<void(std::size_t leg, Layer& before)>& cross);

    [[nodiscard]] double fraction() const { return fraction_; }

private:
    struct Kept;
    using KeptLayers = std::deque<std::unique_ptr<Kept>>;

    void keep_one_mirror(const MoveGraph& moves);
    /// Takes a sweep from `first` to `last`, and keeps the first layer and some later ones.
    [[nodiscard]] KeptLayers sweep_keeping(Sweep& sweep, std::size_t first, std::size_t last);
    void go_back(KeptLayers& kept, std::size_t last,
                 const std::function<void(std::size_t, Layer&)>& cross);
    void book(double work);

    const Halt& halt_;
    CycleGraph graph_;
    SweepOrder order_;
    std::vector<EdgeId> edge_images_;
    std::optional<SweepPlan> plan_;
    /// How many layers one sweep keeps.
    std::size_t most_kept_ = 0;
    std::optional<SweepMemory> memory_;
    double work_in_all_ = 1;
    bool is_first_sweep_ = true;
    std::atomic<double> fraction_{0};
};

}  // namespace ktour
