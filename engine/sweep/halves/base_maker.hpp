// Getting a base: from its file if there is one, and otherwise by sweeping to it.
#pragma once

#include <filesystem>

#include "sweep/halves/base.hpp"
#include "sweep/halves/fitting.hpp"
#include "sweep/pass/pass.hpp"

namespace ktour {

/// Where bases are kept between runs.
struct BaseFiles {
    /// A file's name is this, its base's identity and ".base". Empty for none.
    std::filesystem::path prefix{};
    /// Whether other counts read them too. They then hold whole bases, and are never removed.
    bool shared = false;
};

/// What all the sweeps of a count by halves are given.
struct HalvesContext {
    const Cut& cut;
    const Slicing& slicing;
    SweepMemory& memory;
    const Halt& halt;
    /// For every plan.
    PlanOptions planning;
    Stopping stopping;
    BaseFiles files;
};

/// All that a checkpoint keeps of a base that is being swept, but for the blocks.
struct BaseState {
    std::uint64_t identity = 0;
    /// The width of the legs, which may depend on the budget, and a digest of them.
    int touched = 0;
    std::uint64_t legs = 0;
    SweepState sweep;
};

class BaseMaker {
public:
    /// `wanted` is the part of the base that this run needs.
    BaseMaker(const HalvesContext& context, Side side, PatternFilter wanted);

    /// Plans the sweep, unless the file is there. It goes on from `saved` if that is of this base;
    /// `source` then gives the blocks. Throws Halted.
    void prepare(const std::optional<BaseState>& saved, const Sweep::Source& source);

    /// Works until the base is whole, and returns it, or until `pause` is requested. Throws Halted.
    [[nodiscard]] std::unique_ptr<Base> advance(const Halt& pause);

    /// Null unless it is sweeping.
    [[nodiscard]] const SweepPlan* plan() const { return plan_ ? &plan_->plan() : nullptr; }
    [[nodiscard]] const Sweep* sweep() const { return sweep_.get(); }
    [[nodiscard]] std::optional<BaseState> state() const;

    /// The file, or an empty path.
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// Why the file could not be written.
    [[nodiscard]] const std::string& save_failure() const { return save_failure_; }

private:
    /// False if `pause` is requested while another run is making the file.
    bool wait_for_turn(const Halt& pause);
    void end_turn();
    void write(Base& base);

    const HalvesContext& context_;
    const Half& half_;
    Slots sliced_;
    PatternFilter wanted_;
    std::uint64_t identity_;
    std::filesystem::path path_;
    /// An empty file whose lock tells other runs to wait. Without locks, each makes the base.
    std::optional<File> turn_;
    std::optional<FittedPlan> plan_;
    std::unique_ptr<Sweep> sweep_;
    /// Whether the file turned up after all, and the sweep was dropped.
    bool abandoned_ = false;
    std::string save_failure_;
};

}  // namespace ktour
