// The count of one pattern: a pass over each half, from its base to the cut, and then their join.
#pragma once

#include "methods/base_maker.hpp"

namespace ktour {

/// How the two halves are swept.
enum class Sweeping { in_turn, side_by_side };

class SliceWork {
public:
    /// It goes on from what `saved` has of this pattern, unless that is null.
    SliceWork(const HalvesContext& context, Pattern pattern, const SliceForecast& forecast,
              const SavedUnit* saved);

    /// The patterns that a unit has begun.
    [[nodiscard]] static std::vector<Pattern> begun_in(const Json& state);

    /// The cycles of the pattern and of its mirror image, unless `pause` is requested first.
    /// `bases` has each side's. Throws Halted.
    [[nodiscard]] std::optional<BigCount> advance(const Halt& pause,
                                                  const std::array<BaseMaker*, 2>& bases,
                                                  Sweeping sweeping);

    void save_into(SavedUnit& unit) const;

    // Any thread may call these.
    [[nodiscard]] double fraction_done() const;
    [[nodiscard]] Bytes bytes_to_save() const;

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
        Gauge gauge;
    };

    void sweep_half(Side side, const Halt& pause, BaseMaker& base);
    [[nodiscard]] std::string role_of(Side side) const;

    const HalvesContext& context_;
    Pattern pattern_;
    double share_of_join_;
    Join join_;
    std::array<HalfWork, 2> halves_;
    /// Of the blocks that have left both layers.
    BigCount joined_;
    Gauge joining_;
};

}  // namespace ktour
