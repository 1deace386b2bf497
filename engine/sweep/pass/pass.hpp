// A sweep in progress: the layer being emptied, the layer being filled, and the workers between.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <vector>

#include "runtime/big_count.hpp"
#include "sweep/pass/bin_runner.hpp"
#include "sweep/store/stored_blocks.hpp"

namespace ktour {

/// All that a checkpoint keeps of a sweep, but for the blocks themselves.
struct SweepState {
    std::size_t leg = 0;
    /// The blocks that have yet to cross that leg, and then those that have.
    Bytes waiting = 0;
    Bytes arrived = 0;
};

struct SweepResult {
    BigCount cycles;
    /// The same modulo 2^61 - 1, as the check has it.
    Residue check;
};

/// `advance` runs on one thread. Only the progress may be read meanwhile.
class Sweep {
public:
    using Sink = std::function<void(std::span<const std::byte>)>;
    using Source = std::function<void(std::span<std::byte>)>;

    Sweep(const SweepPlan& plan, SweepMemory& memory, const Halt& halt, Stopping stopping);

    /// One of these comes first: from the empty layer, from the blocks that `fill` adds to the
    /// first layer, from a layer that was kept, or from a saved state.
    void start();
    void start(const std::function<void(Layer&)>& fill);
    void start(std::size_t leg, std::unique_ptr<Layer> layer);
    void load(const SweepState& state, const Source& source);

    /// Goes on to a leg or to the end, until the run is halted, or until `pause` is asked for. A
    /// pause lets the bins that have begun finish. Once halted, it must not be called again.
    void advance(const Halt& pause, std::size_t leg = SIZE_MAX);
    /// Crosses one leg, and returns the layer before it, whole. Throws Halted.
    [[nodiscard]] std::unique_ptr<Layer> cross_keeping();
    /// The layer before the current leg, if none of it has crossed yet.
    [[nodiscard]] Layer& layer() { return *waiting_; }
    /// The same, after which the sweep is of no use.
    [[nodiscard]] std::unique_ptr<Layer> take_layer() { return std::move(waiting_); }

    [[nodiscard]] bool finished() const { return leg_ == plan_.legs().size(); }
    /// Throws Error if the count and its check disagree.
    [[nodiscard]] SweepResult result() const;

    /// Empties the last layer into `take`, which all threads call.
    void drain(const BlockVisitor& take, const Halt& halt);

    /// Gives its blocks back to the store. It is of no use afterwards.
    void discard();

    [[nodiscard]] SweepState state() const;
    void save(const Sink& sink) const;

    [[nodiscard]] std::size_t leg() const { return leg_; }
    [[nodiscard]] double fraction() const;
    /// The size of the last whole layer.
    [[nodiscard]] Bytes layer_bytes() const { return layer_bytes_; }

private:
    [[nodiscard]] std::unique_ptr<Layer> make_layer(std::size_t leg);
    void enter_leg(std::size_t leg);
    void read_blocks(Layer& layer, Bytes bytes, const Source& source);
    bool cross_leg(const Halt& pause, Crossing crossing);

    const SweepPlan& plan_;
    SweepMemory& memory_;
    const Halt& halt_;
    Store& store_;
    std::vector<BinRunner> runners_;
    std::unique_ptr<Layer> waiting_;
    std::unique_ptr<Layer> arrived_;
    std::atomic<std::size_t> leg_{0};
    std::atomic<Bytes> layer_bytes_{0};
    std::atomic<double> work_done_{0};
};

}  // namespace ktour
