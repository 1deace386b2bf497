// Every length of a strip from one pass.
//
// Boards of one width begin alike, so one long board, the trunk, serves them all. Where a board's
// order parts from the trunk's, a few rows before its end, the layer is copied to a short pass over
// those rows, its tail. Long boards have the same tails as shorter ones, their models.
#pragma once

#include <functional>
#include <map>

#include "runtime/runtime.hpp"
#include "sweep/route/legs.hpp"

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
    /// Nothing if that board has no such count.
    std::function<std::optional<Instance>(int length)> instance_at;
    int trunk_length = 0;

    /// Four lines keep the colours of a folded board too.
    static constexpr int period = 4;

    [[nodiscard]] int model_of(int length) const {
        return length < settled ? length : settled + (length - settled) % period;
    }
    /// A trunk so long that its far end shows in none of the boards.
    [[nodiscard]] int trunk_for(int longest) const {
        return longest + (settled / period + 1) * period;
    }
};

class StripLayout {
public:
    struct Model {
        /// Set if the count shows at a glance, and then nothing else is.
        std::optional<unsigned> obvious{};
        SweepOrder order{};
        /// Its turns before its tail, and how many more a board has that is a period longer.
        int shared = 0;
        int growth = 0;
    };

    /// Throws Halted.
    StripLayout(Strip strip, Runtime& runtime);

    /// Whether the boards do begin alike. If not, nothing else may be called.
    [[nodiscard]] bool is_regular() const { return is_regular_; }

    [[nodiscard]] const Strip& strip() const { return strip_; }
    [[nodiscard]] const SweepOrder& trunk() const { return trunk_; }
    [[nodiscard]] const Model& model_of(int length) const {
        return models_.at(strip_.model_of(length));
    }
    /// The trunk's turn at which a length's tail parts from it; 0 if it has none.
    [[nodiscard]] int parting_of(int length) const;
    /// Those of some lengths, in ascending order.
    [[nodiscard]] std::vector<int> partings_of(const std::vector<int>& lengths) const;

private:
    [[nodiscard]] SweepOrder order_of(const Instance& instance, const CycleGraph& graph,
                                      int kind) const;
    [[nodiscard]] bool lay_trunk();
    [[nodiscard]] std::optional<Model> model_at(int length) const;
    [[nodiscard]] bool find_models();

    Strip strip_;
    const Halt& halt_;
    Grant grant_;
    int kind_ = 0;
    SweepOrder trunk_;
    std::map<int, Model> models_;
    bool is_regular_;
};

}  // namespace ktour
