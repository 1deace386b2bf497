// The count of one pattern: a pass over each half, from its base to the cut, and then their join.
#pragma once

#include "methods/base_maker.hpp"

namespace ktour {

class SliceWork {
public:
    /// It goes on from `saved`, unless that is null.
    SliceWork(const HalvesContext& context, Pattern pattern, const SavedUnit* saved);

    [[nodiscard]] const Pattern& pattern() const { return pattern_; }

    /// The cycles of the pattern and of its mirror image, unless `pause` is requested first.
    /// `bases` has each side's. The whole slice takes the gauge between these two fractions. Throws
    /// Halted.
    [[nodiscard]] std::optional<BigCount> advance(const Halt& pause,
                                                  const std::array<BaseMaker*, 2>& bases,

                                                  std::pair<double, double> fractions);

    void save_into(SavedUnit& unit) const;

private:
    struct HalfWork {
        /// What an earlier run had left, until the pass takes it over. Without that it starts from
        /// the base, which is saved apart.
        std::vector<Source> saved;
        bool is_from_base = true;
        std::optional<Pass> pass;
        bool has_read_base = false;
        /// At the cut.
        std::shared_ptr<Layer> layer;
    };

    [[nodiscard]] bool sweep_half(Side side, const Halt& pause, BaseMaker& base,
                                  double fraction_at_end);

    const HalvesContext& context_;
    Pattern pattern_;
    std::array<HalfWork, 2> halves_;
    /// Of the blocks that have left both layers.
    BigCount joined_;
};

}  // namespace ktour
