// One cycle of a large sparse graph, by Posa's rotations.
//
// A path grows while its end has an unvisited neighbour. When it has none, the end is joined to a
// vertex within the path, and the rest of the path is turned round, which gives it a new end.
// Nothing is ever taken back, so an early mistake does no lasting harm, as it would to a search.
// But it can never show that there is no cycle.
#pragma once

#include "problem/free_graph.hpp"
#include "runtime/random.hpp"

namespace ktour {

class Rotations {
public:
    /// The graph must have free edges, and must outlive it.
    explicit Rotations(const FreeGraph& graph);

    /// Goes on for so much work, of about a nanosecond each. It returns the free edges of a cycle,
    /// or none. Throws Halted.
    [[nodiscard]] std::vector<EdgeId> go_on(double work, const Halt& halt);

private:
    static constexpr int unvisited = -1;

    void start_again();
    /// With the other end of its forced path.
    void append(Vertex vertex);
    [[nodiscard]] bool extend();
    void rotate();
    void reverse_from(int first);
    /// None unless the whole path closes, with the right parity.
    [[nodiscard]] std::vector<EdgeId> cycle();

    const FreeGraph& graph_;
    std::vector<std::vector<Vertex>> neighbours_;
    std::vector<Vertex> all_;
    Random random_{1};
    std::vector<Vertex> path_;
    /// For each vertex: its place in the path, and how many of its neighbours have none.
    std::vector<int> places_;
    std::vector<int> fresh_;
    /// Each attempt may take more steps than the last.
    double steps_allowed_;
    double steps_left_ = 0;
    double work_ = 0;
};

}  // namespace ktour
