// One sweep of a strip as a unit of work: a term of many lengths.
#pragma once

#include "loop/unit.hpp"
#include "sweep/strip/strip_sweep.hpp"

namespace ktour {

class SeriesCount final : public Unit {
public:
    /// Called for each length in turn. It may throw Halted.
    using Listener = std::function<void(int length, BigCount cycles)>;

    /// `saved` is null, or a unit of this series and this trunk that has all these lengths still to
    /// give. Throws Halted.
    SeriesCount(std::string series, const StripLayout& layout, const std::vector<int>& lengths,
                const SavedUnit* saved, Runtime& runtime, Stopping stopping, Listener listener);

    [[nodiscard]] const StripSweep& sweep() const { return *sweep_; }

    void advance(const Halt& pause) override;
    [[nodiscard]] bool is_finished() const override { return sweep_->lengths().empty(); }
    [[nodiscard]] SavedUnit saved() const override;
    [[nodiscard]] Status status() const override;
    [[nodiscard]] Bytes bytes_to_save() const override { return gauge_.bytes; }

private:
    std::string series_;
    const StripLayout& layout_;
    Listener listener_;
    Gauge gauge_;
    std::optional<StripSweep> sweep_;
};

}  // namespace ktour
