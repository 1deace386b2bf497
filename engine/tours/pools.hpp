// The cycle graphs from which a problem's tours are drawn.
//
// Their cycles are tours that a sweep counts as they are, and include the wanted ones. The others
// are thrown back, which leaves the rest as even as they were.
#pragma once

#include "sampling/particles.hpp"

namespace ktour {

struct DrawnTour {
    /// A multiple of every number of images, and of directions beside them.
    static constexpr std::size_t lucks = 1680;

    std::size_t pool = 0;
    /// A random number below `lucks`, for its direction and for whether it is kept.
    std::size_t luck = 0;
    std::vector<SquareId> tour{};
};

class Pools {
public:
    /// There must be no `sweep_obstacle`. The instance must outlive it. Throws Halted.
    Pools(const Problem& problem, const Instance& instance, Runtime& runtime);

    [[nodiscard]] const std::vector<sampling::WeightedInstance>& all() const { return pools_; }
    [[nodiscard]] bool throws_back() const { return throws_back_; }
    /// Whether a graph is too small for a sweep, though it has cycles.
    [[nodiscard]] bool is_tiny() const { return is_tiny_; }

    /// Whether it is one of the problem's tours, or an image of one.
    [[nodiscard]] bool is_wanted(const DrawnTour& drawn) const;
    /// The same, but a shape is drawn as often as it has images, and is kept only that seldom.
    [[nodiscard]] bool is_kept(const DrawnTour& drawn) const;
    [[nodiscard]] std::vector<Square> numbering_of(const DrawnTour& drawn) const;

private:
    const Instance& instance_;
    std::vector<sampling::WeightedInstance> pools_;
    bool throws_back_ = false;
    bool is_tiny_;
};

}  // namespace ktour
