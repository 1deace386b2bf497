// Every length of a strip from one sweep.
//
// Boards of one width begin alike, so one long sweep, the trunk, serves them all. Where a board's
// order parts from the trunk's, a few rows before its end, the layer is copied to a short sweep of
// those rows, the tail. Long boards have the same tails as shorter ones, their models.
#pragma once

#include <atomic>
#include <map>

#include "sweep/pass/pass.hpp"

namespace ktour {

/// Boards that differ only in one side.
struct Strip {
    /// Whether that side is the rows.
    bool by_rows = true;
    /// In ascending order.
    std::vector<int> lengths;
    /// From this length on, boards that differ by `period` lines differ only in their middles.
    int settled = 0;
    /// What is counted at a length, which need not be one of `lengths` but has the parity of one.
    std::function<Instance(int length)> instance_at;

    /// Four lines keep the colours of a folded board too.
    static constexpr int period = 4;

    [[nodiscard]] int model_of(int length) const {
        return length < settled ? length : settled + (length - settled) % period;
    }
    /// Long enough that its far end shows in none of the boards.
    [[nodiscard]] int trunk_length() const {
        return lengths.back() + (settled / period + 1) * period;
    }
};

/// Only `fraction` may be read while it advances.
class StripSweep {
public:
    /// Throws OutOfReach if it does not fit, or if the boards do not begin alike. Throws Halted.
    StripSweep(const Strip& strip, const SweepLimits& limits, Arena& arena, const Halt& halt,
               Stopping stopping);

    /// It must be started or loaded before `count`.
    [[nodiscard]] Sweep& trunk() { return *sweep_; }
    [[nodiscard]] const SweepPlan& plan() const { return *plan_; }
    [[nodiscard]] const SweepMemory& memory() const { return *memory_; }

    /// Whether the trunk can give one of the lengths: it begins as that board does, and has not
    /// passed the place where they part.
    [[nodiscard]] bool serves(int length) const;

    /// The cycles at a length that it serves. Nothing if `pause` is requested first.
    [[nodiscard]] std::optional<BigCount> count(int length, const Halt& pause);

private:
    /// The end of one model's order.
    struct Ending {
        /// Set if the count shows at a glance, and then nothing else is.
        std::optional<unsigned> obvious;
        Legs legs;
        /// Its turns before those legs, and how many more a board has that is a period longer.
        int shared = 0;
        int growth = 0;
    };

    /// An ending planned for one layer of the trunk.
    struct Tail {
        SlotMap entry;
        std::unique_ptr<SweepPlan> plan;
        Rows wanted;
    };

    void lay_trunk(const Strip& strip);
    [[nodiscard]] SweepOrder order_of(const Instance& instance, const CycleGraph& graph) const;
    [[nodiscard]] Ending ending_of(const Instance& instance) const;
    void find_endings(const Strip& strip);
    [[nodiscard]] const Tail& tail_for(int length, const ProfileSet& layer,
                                       const SlotMap& trunk_entry);

    const Halt& halt_;
    Arena& arena_;
    Bytes budget_;
    bool by_rows_;
    int kind_ = 0;
    SweepOrder order_;
    std::map<int, Ending> endings_;
    /// For each length its model, and the trunk's leg and the tail if it needs one.
    struct Branch {
        int model = 0;
        int turn = 0;
        std::size_t leg = 0;
        const Tail* tail = nullptr;
    };
    std::map<int, Branch> branches_;
    std::map<std::tuple<int, const ProfileSet*, SlotMap>, Tail> tails_;
    std::deque<Rows> wanted_rows_;
    std::optional<SweepPlan> plan_;
    std::optional<SweepMemory> memory_;
    std::optional<Sweep> sweep_;
};

}  // namespace ktour
