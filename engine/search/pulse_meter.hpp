// Running 64-bit counts for a hot loop, handed to a Pulse long before they could wrap.
#pragma once

#include <cstdint>

#include "search/tree.hpp"

namespace ktour {

class PulseMeter {
public:
    PulseMeter() = default;
    explicit PulseMeter(const Pulse& pulse) : pulse_(&pulse) {}

    /// Both count modulo 2^64. Only their differences over a pulse or two are ever used, and a
    /// node adds less than 2^37.
    std::uint64_t tours = 0;
    std::uint64_t tries = 0;

    /// Call at every branching node. False once the subtree is abandoned.
    bool tick() { return --countdown_ > 0 || flush(); }

    [[gnu::noinline]] bool flush() {
        abandoned_ = abandoned_ || !(*pulse_)(tours - tours_told_, tries - tries_told_);
        tours_told_ = tours;
        tries_told_ = tries;
        ++pulses_;
        countdown_ = abandoned_ ? 0 : nodes_per_pulse;
        return !abandoned_;
    }

    [[nodiscard]] bool abandoned() const { return abandoned_; }
    [[nodiscard]] std::uint64_t pulses() const { return pulses_; }

private:
    static constexpr int nodes_per_pulse = 1 << 13;

    const Pulse* pulse_ = nullptr;
    int countdown_ = nodes_per_pulse;
    bool abandoned_ = false;
    std::uint64_t pulses_ = 0;
    std::uint64_t tours_told_ = 0;
    std::uint64_t tries_told_ = 0;
};

}  // namespace ktour
