// A few rows of a graph, in which each vertex needs some moves. Whether it can have them, and in
// about how many ways, is told without regard to cycles.
#pragma once

#include <array>
#include <vector>

namespace ktour {

/// The sums of the products of none, one and two of some numbers.
struct Products {
    std::array<double, 3> of{1, 0, 0};

    void add(double number) {
        of[2] += of[1] * number;
        of[1] += of[0] * number;
    }
};

class Region {
public:
    /// The moves that each vertex needs, from the region's edges and from its outer ones.
    using Needs = std::vector<int>;
    /// For each end of each edge: how keen the other end is on that move, as its odds.
    using Beliefs = std::vector<double>;

    explicit Region(int vertices) : vertices_(vertices) {}

    /// Its ends get the next two numbers.
    void add_edge(int a, int b);
    /// An edge that leaves the region, and that a vertex may take at such odds.
    void add_outer_edge(int vertex, double odds);

    /// It takes half of an edge for a move too, so without two colours it may wrongly say yes.
    [[nodiscard]] bool can_meet(const Needs& needs) const;

    /// Rounds of belief propagation, which bring the beliefs nearer to agreeing with the needs.
    void propagate(const Needs& needs, Beliefs& beliefs, int rounds) const;
    /// The binary logarithm of the number of ways is about the sum of these, over all vertices and
    /// all edges (Bethe's approximation).
    [[nodiscard]] double bits_of_vertex(int vertex, int need, const Beliefs& beliefs) const;
    [[nodiscard]] static double bits_of_edge(std::size_t edge, const Beliefs& beliefs);
    [[nodiscard]] double bits(const Needs& needs, const Beliefs& beliefs) const;

private:
    struct Place {
        std::vector<int> ends;
        int outer_edges = 0;
        Products outer;
    };
    class Flow;

    std::vector<Place> vertices_;
    /// The vertex at each end. The other end of that edge differs in its lowest bit.
    std::vector<int> owners_;
};

}  // namespace ktour
