#include "sampling/orders.hpp"

#include <algorithm>
#include <queue>
#include <tuple>

namespace ktour::sampling {
namespace {

template <class Visit>
void for_each_neighbour(const FreeGraph& graph, Vertex vertex, const Visit& visit) {
    for (const int place : graph.edges_at[vertex]) {
        const Vertex other = graph.edges[place].other(vertex);
        if (other < graph.first_of_hub) visit(other);
    }
}

/// From one of the two vertices that are about the farthest apart.
std::vector<int> distances_from_an_end(const FreeGraph& graph) {
    const Vertex size = graph.first_of_hub;
    std::vector<int> distances;
    const auto has_edges = [](const std::vector<int>& places) { return !places.empty(); };
    auto end = static_cast<Vertex>(std::ranges::find_if(graph.edges_at, has_edges) -
                                   graph.edges_at.begin());
    for (int round = 0; round < 2; ++round) {
        distances.assign(size, size);
        distances[end] = 0;
        std::vector<Vertex> reached{end};
        for (std::size_t next = 0; next < reached.size(); ++next) {
            end = reached[next];
            const auto reach = [&](Vertex other) {
                if (other < size && distances[other] == size)
                    distances[reached.emplace_back(other)] = distances[end] + 1;
            };
            for_each_neighbour(graph, end, reach);
            reach(graph.mates[end]);
        }
    }
    return distances;
}

using Rank = std::tuple<int, int, int>;

/// Takes the vertex of the lowest rank again and again. A rank is made from the vertex, its number
/// of neighbours, how many of those are taken, and when the first was. It must fall as more are.
template <class Ranking>
std::vector<Vertex> greedy_order(const FreeGraph& graph, const Halt& halt, const Ranking& rank_of) {
    struct Standing {
        int neighbours = 0;
        int taken = 0;
        int met_at = 0;
        bool is_taken = false;
    };
    using Entry = std::pair<Rank, Vertex>;
    std::vector<Standing> standings(graph.first_of_hub);
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    const auto enter = [&](Vertex vertex) {
        const Standing& own = standings[vertex];
        queue.emplace(rank_of(vertex, own.neighbours, own.taken, own.met_at), vertex);
    };
    for (Vertex vertex = 0; vertex < graph.first_of_hub; ++vertex) {
        for_each_neighbour(graph, vertex, [&](Vertex) { ++standings[vertex].neighbours; });
        enter(vertex);
    }
    std::vector<Vertex> order;
    for (int met = 0; order.size() < standings.size();) {
        halt.check();
        const Vertex vertex = queue.top().second;
        queue.pop();
        if (std::exchange(standings[vertex].is_taken, true)) continue;
        order.push_back(vertex);
        for_each_neighbour(graph, vertex, [&](Vertex other) {
            if (standings[other].is_taken) return;
            if (standings[other].taken++ == 0) standings[other].met_at = ++met;
            enter(other);
        });
    }
    return order;
}

}  // namespace

std::array<std::vector<Vertex>, 2> orders_for(const FreeGraph& graph, const Halt& halt) {
    const std::vector<int> distances = distances_from_an_end(graph);
    // The vertex with the least choice goes first, before it has none.
    std::vector<Vertex> by_choice =
        greedy_order(graph, halt, [&](Vertex vertex, int neighbours, int taken, int) {
            return Rank(neighbours - taken - graph.needs[vertex], distances[vertex], 0);
        });
    // What is left at the end grows backwards from a corner, by the vertex best joined to it.
    std::vector<Vertex> by_growth =
        greedy_order(graph, halt, [&](Vertex vertex, int neighbours, int taken, int met_at) {
            return taken > 0 ? Rank(-taken, met_at, 0) : Rank(0, neighbours, distances[vertex]);
        });
    std::ranges::reverse(by_growth);
    return {std::move(by_choice), std::move(by_growth)};
}

}  // namespace ktour::sampling
