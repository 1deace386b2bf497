#include "search/rotations.hpp"

#include <algorithm>

namespace ktour {
namespace {

constexpr double first_steps_per_vertex = 50;
constexpr double more_steps = 1.5;
/// In units of turning one vertex round.
constexpr double work_per_neighbour = 12;

}  // namespace

Rotations::Rotations(const FreeGraph& graph)
    : graph_(graph),
      neighbours_(graph.size()),
      steps_allowed_(first_steps_per_vertex * graph.size()) {
    for (Vertex vertex = 0; vertex < graph.size(); ++vertex) {
        if (graph.needs[vertex] > 0) all_.push_back(vertex);
        for (const int place : graph.edges_at[vertex])
            neighbours_[vertex].push_back(graph.edges[place].other(vertex));
    }
}

std::vector<EdgeId> Rotations::go_on(double work, const Halt& halt) {
    for (work_ = 0; work_ < work; --steps_left_) {
        halt.check();
        if (steps_left_ <= 0) start_again();
        work_ += work_per_neighbour * static_cast<double>(neighbours_[path_.back()].size());
        if (extend()) continue;
        std::vector<EdgeId> edges = cycle();
        rotate();
        if (!edges.empty()) return edges;
    }
    return {};
}

// A path from the hub closes almost wherever it ends.
void Rotations::start_again() {
    steps_left_ = std::exchange(steps_allowed_, more_steps * steps_allowed_);
    path_.clear();
    places_.assign(graph_.size(), unvisited);
    fresh_.clear();
    for (const std::vector<Vertex>& own : neighbours_)
        fresh_.push_back(static_cast<int>(own.size()));
    append(all_.back() >= graph_.first_of_hub ? all_.back() : all_[random_.below(all_.size())]);
}

void Rotations::append(Vertex vertex) {
    for (const Vertex next : {vertex, graph_.mates[vertex]}) {
        if (places_[next] != unvisited) continue;
        places_[next] = static_cast<int>(path_.size());
        path_.push_back(next);
        for (const Vertex neighbour : neighbours_[next]) --fresh_[neighbour];
    }
}

// By Warnsdorff's rule, which leaves few vertices cut off.
bool Rotations::extend() {
    if (fresh_[path_.back()] == 0) return false;
    Vertex best = unvisited;
    std::size_t ties = 0;
    for (const Vertex next : neighbours_[path_.back()]) {
        if (places_[next] != unvisited || (ties > 0 && fresh_[next] > fresh_[best])) continue;
        ties = ties > 0 && fresh_[next] == fresh_[best] ? ties + 1 : 1;
        if (random_.below(ties) == 0) best = next;
    }
    append(best);
    return true;
}

// It prefers a new end from which the path can grow. Now and then it works at the other end.
void Rotations::rotate() {
    constexpr std::size_t steps_at_one_end = 32;
    int first = 0;
    std::size_t choices = 0;
    for (const Vertex pivot : neighbours_[path_.back()]) {
        const int after = places_[pivot] + 1;
        if (after + 1 == std::ssize(path_) || graph_.mates[pivot] == path_[after]) continue;
        if (fresh_[path_[after]] > 0) return reverse_from(after);
        if (random_.below(++choices) == 0) first = after;
    }
    reverse_from(random_.below(steps_at_one_end) == 0 ? 0 : first);
}

void Rotations::reverse_from(int first) {
    std::reverse(path_.begin() + first, path_.end());
    const auto size = static_cast<int>(path_.size());
    for (int place = first; place < size; ++place) places_[path_[place]] = place;
    work_ += size - first;
}

std::vector<EdgeId> Rotations::cycle() {
    if (path_.size() < all_.size() ||
        std::ranges::count(neighbours_[path_.back()], path_.front()) == 0)
        return {};
    std::vector<EdgeId> edges;
    bool is_odd = false;
    for (std::size_t place = 0; place < path_.size(); ++place) {
        const Vertex from = path_[place];
        const Vertex to = path_[(place + 1) % path_.size()];
        if (graph_.mates[from] == to && place + 1 < path_.size()) continue;
        const auto at = std::ranges::find(neighbours_[from], to) - neighbours_[from].begin();
        const FreeEdge& edge = graph_.edges[graph_.edges_at[from][at]];
        edges.push_back(edge.id);
        is_odd = is_odd != edge.odd;
    }
    work_ += work_per_neighbour * static_cast<double>(path_.size());
    return is_odd == graph_.needs_odd ? edges : std::vector<EdgeId>();
}

}  // namespace ktour
