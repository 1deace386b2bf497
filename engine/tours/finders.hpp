// The two ways to a tour that cannot prove that there is none. Rotations suit a graph in which all
// vertices are near each other, and particles a long or a tight one.
#pragma once

#include <deque>

#include "search/rotations.hpp"
#include "tours/pools.hpp"

namespace ktour {

class Finders {
public:
    /// No pool may be tiny. They and the runtime must outlive it. Throws Halted and OutOfReach.
    Finders(const Pools& pools, Runtime& runtime);

    /// Whether forced moves have shown that there is no tour.
    [[nodiscard]] bool is_hopeless() const { return graphs_.empty(); }

    /// Each turn takes about twice as long as the last, up to a limit. Throws Halted.
    [[nodiscard]] std::optional<std::vector<Square>> take_a_turn();

private:
    struct Graph {
        std::size_t pool;
        CycleGraph whole;
        FreeGraph free;
        std::optional<Rotations> rotations{};
    };

    [[nodiscard]] DrawnTour by_rotations(Graph& graph, double effort);
    [[nodiscard]] DrawnTour by_particles(double effort);

    const Pools& pools_;
    Runtime& runtime_;
    Grant grant_;
    std::deque<Graph> graphs_;
    std::optional<sampling::Particles> particles_;
    bool has_room_for_particles_ = true;
    int turns_ = 0;
};

}  // namespace ktour
