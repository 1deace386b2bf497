// A sweep that then shows the layers before its legs again, from the last to the first.
//
// It keeps a few layers on the way, and sweeps again from those to get the ones between.
#pragma once

#include <deque>

#include "sweep/forecast/pass_forecast.hpp"
#include "sweep/pass/fitting.hpp"
#include "sweep/pass/pass.hpp"

namespace ktour {

/// Only `gauge` may be called while `run` is at work.
class Rewind {
public:
    /// The whole graph's order, with one mirror at most, which is a symmetry of all of the graph.
    /// The graph must have no obvious cycles. Throws Halted.
    Rewind(const Instance& instance, Runtime& runtime);

    /// Nothing where it is not needed, or is beyond any machine. `care` is as for a Survey. Throws
    /// Halted.
    [[nodiscard]] static std::optional<SweepForecast> forecast(const Instance& instance,
                                                               const Machine& machine, double care,
                                                               Runtime& runtime);

    /// If there is one, nothing else may be called.
    [[nodiscard]] const Refusal& refusal() const { return refusal_; }

    [[nodiscard]] const CycleGraph& graph() const { return graph_; }
    [[nodiscard]] const Route& route() const { return *route_; }
    [[nodiscard]] Storage& storage() { return *storage_; }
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

    /// For `cross`, from any thread: a bin of the layer before a leg is done.
    void book_bin(std::size_t leg, const Layer& before, std::size_t bin);
    [[nodiscard]] const Gauge& gauge() const { return gauge_; }

private:
    struct Kept {
        std::size_t leg;
        std::shared_ptr<Layer> layer;
    };
    using KeptLayers = std::deque<Kept>;

    /// Takes a sweep from `first` to `last`, and keeps the first layer and some later ones.
    [[nodiscard]] KeptLayers sweep_keeping(Pass& pass, std::size_t first, std::size_t last);
    void go_back(KeptLayers& kept, std::size_t last,
                 const std::function<void(std::size_t, Layer&)>& cross);

    Grant grant_;
    CycleGraph graph_;
    SweepOrder order_;
    std::vector<EdgeId> edge_images_;
    Refusal refusal_;
    std::shared_ptr<const Route> route_;
    /// How many layers one sweep keeps.
    std::size_t most_kept_ = 0;
    std::optional<Storage> storage_;
    /// The part of all the time that a whole sweep takes.
    double share_of_sweep_ = 1;
    Gauge gauge_;
};

}  // namespace ktour
