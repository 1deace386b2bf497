#include "tours/finders.hpp"

#include <algorithm>
#include <cmath>

namespace ktour {

Finders::Finders(const Pools& pools, Runtime& runtime)
    : pools_(pools), runtime_(runtime), grant_(&runtime.memory) {
    for (std::size_t pool = 0; pool < pools.all().size(); ++pool) {
        runtime.halt.check();
        const Instance& instance = pools.all()[pool].instance;
        grant_.grow(bytes_of_free_graph(*instance.graph), "looking for a tour");
        CycleGraph whole = tour_graph(instance);
        std::optional<FreeGraph> free = free_graph(whole);
        if (!free) continue;
        Graph& graph = graphs_.emplace_back(Graph{pool, std::move(whole), std::move(*free)});
        if (!graph.free.edges.empty()) graph.rotations.emplace(graph.free);
    }
}

// Particles need tables, so they sit out the first turn, which is mostly the only one.
std::optional<std::vector<Square>> Finders::take_a_turn() {
    constexpr int most_doublings = 9;
    const double effort = std::exp2(std::min(turns_++, most_doublings));
    const auto is_found = [&](const DrawnTour& drawn) {
        return !drawn.tour.empty() && pools_.is_wanted(drawn);
    };
    if (turns_ > 1) {
        if (const DrawnTour drawn = by_particles(effort); is_found(drawn))
            return pools_.numbering_of(drawn);
    }
    for (Graph& graph : graphs_) {
        if (const DrawnTour drawn = by_rotations(graph, effort); is_found(drawn))
            return pools_.numbering_of(drawn);
    }
    return {};
}

DrawnTour Finders::by_rotations(Graph& graph, double effort) {
    // A random graph takes a few rotations for each vertex, and each turns a good part of it round.
    constexpr double rotations_per_vertex = 32;
    constexpr double most_at_first = 1e8;
    const double size = graph.free.size();
    std::vector<EdgeId> cycle;
    if (graph.rotations) {
        cycle = graph.rotations->go_on(
            effort * std::min(rotations_per_vertex * size * size, most_at_first + 200 * size),
            runtime_.halt);
        if (cycle.empty()) return {};
    }
    cycle.insert(cycle.end(), graph.free.forced.begin(), graph.free.forced.end());
    return {.pool = graph.pool, .tour = tour_of(graph.whole, cycle)};
}

DrawnTour Finders::by_particles(double effort) try {
    constexpr double particles_at_first = 64;
    if (!has_room_for_particles_) return {};
    if (!particles_)
        particles_.emplace(pools_.all(), 0, sampling::History::kept, runtime_, runtime_.halt);
    auto size = static_cast<std::size_t>(particles_at_first * effort);
    while (size > 1 && particles_->bytes_for(size) > runtime_.memory.room() / 4) size /= 2;
    Grant grant(&runtime_.memory);
    grant.grow(particles_->bytes_for(size), "sampling");
    sampling::Particles::Drawn drawn = particles_->draw(size, turns_, runtime_.halt);
    return {.pool = drawn.instance, .tour = std::move(drawn.tour)};
} catch (const OutOfReach&) {
    has_room_for_particles_ = false;
    particles_.reset();
    return {};
}

}  // namespace ktour
