#include "problem/region.hpp"

#include <algorithm>
#include <cmath>

namespace ktour {
namespace {

/// The odds of a move that must be made.
constexpr double certain = 1e9;

}  // namespace

/// Each vertex sends as many moves as it must, and receives no more than it may. If that can be
/// done, the mean of it and of its reverse meets all needs.
class Region::Flow {
public:
    Flow(const Region& region, Needs room)
        : region_(region),
          room_(std::move(room)),
          is_sent_(region.owners_.size()),
          seen_in_(room_.size()) {}

    [[nodiscard]] bool send_from(int vertex) {
        ++attempt_;
        return send(vertex);
    }

private:
    [[nodiscard]] bool send(int vertex) {
        seen_in_[vertex] = attempt_;
        const std::vector<int>& ends = region_.vertices_[vertex].ends;
        for (const int end : ends) {
            int& room = room_[region_.owners_[end ^ 1]];
            if (is_sent_[end] != 0 || room == 0) continue;
            --room;
            is_sent_[end] = 1;
            return true;
        }
        return std::ranges::any_of(ends, [&](int end) {
            if (is_sent_[end] != 0 || !divert_from(region_.owners_[end ^ 1])) return false;
            is_sent_[end] = 1;
            return true;
        });
    }

    /// Has one of a vertex's senders send elsewhere.
    [[nodiscard]] bool divert_from(int vertex) {
        return std::ranges::any_of(region_.vertices_[vertex].ends, [&](int end) {
            const int sender = region_.owners_[end ^ 1];
            if (is_sent_[end ^ 1] == 0 || seen_in_[sender] == attempt_ || !send(sender))
                return false;
            is_sent_[end ^ 1] = 0;
            return true;
        });
    }

    const Region& region_;
    Needs room_;
    std::vector<char> is_sent_;
    std::vector<int> seen_in_;
    int attempt_ = 0;
};

void Region::add_edge(int a, int b) {
    for (const int vertex : {a, b}) {
        vertices_[vertex].ends.push_back(static_cast<int>(owners_.size()));
        owners_.push_back(vertex);
    }
}

void Region::add_outer_edge(int vertex, double odds) {
    ++vertices_[vertex].outer_edges;
    vertices_[vertex].outer.add(odds);
}

bool Region::can_meet(const Needs& needs) const {
    if (std::ranges::any_of(needs, [](int need) { return need < 0; })) return false;
    Flow flow(*this, needs);
    for (int vertex = 0; vertex < std::ssize(needs); ++vertex) {
        for (int moves = vertices_[vertex].outer_edges; moves < needs[vertex]; ++moves) {
            if (!flow.send_from(vertex)) return false;
        }
    }
    return true;
}

void Region::propagate(const Needs& needs, Beliefs& beliefs, int rounds) const {
    std::vector<Products> earlier;
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t vertex = 0; vertex < needs.size(); ++vertex) {
            const std::vector<int>& ends = vertices_[vertex].ends;
            const int need = needs[vertex];
            earlier.assign(1, vertices_[vertex].outer);
            for (const int end : ends)
                earlier.emplace_back(Products(earlier.back())).add(beliefs[end]);
            Products later;
            for (std::size_t i = ends.size(); i-- > 0; later.add(beliefs[ends[i]])) {
                const std::array<double, 3>& a = earlier[i].of;
                const std::array<double, 4> others{0, 1, a[1] + later.of[1],
                                                   a[2] + a[1] * later.of[1] + later.of[2]};
                const double odds = others[need] / (others[need + 1] + 1 / (certain * certain));
                // Whole steps would swing to and fro on a board of two colours.
                double& told = beliefs[ends[i] ^ 1];
                told = std::sqrt(told * std::clamp(odds, 1 / certain, certain));
            }
        }
    }
}

double Region::bits_of_vertex(int vertex, int need, const Beliefs& beliefs) const {
    Products all = vertices_[vertex].outer;
    for (const int end : vertices_[vertex].ends) all.add(beliefs[end]);
    return all.of[need] > 0 ? std::log2(all.of[need]) : 0;
}

double Region::bits_of_edge(std::size_t edge, const Beliefs& beliefs) {
    return -std::log2(1 + beliefs[2 * edge] * beliefs[2 * edge + 1]);
}

double Region::bits(const Needs& needs, const Beliefs& beliefs) const {
    double sum = 0;
    for (int vertex = 0; vertex < std::ssize(needs); ++vertex)
        sum += bits_of_vertex(vertex, needs[vertex], beliefs);
    for (std::size_t edge = 0; edge < owners_.size() / 2; ++edge)
        sum += bits_of_edge(edge, beliefs);
    return sum;
}

}  // namespace ktour
