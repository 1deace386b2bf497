#include "sweep/backward/rewind.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace ktour {
namespace {

/// The kept layers of one sweep may take this much of the budget, unless that leaves too few.
constexpr double kept_of_budget = 0.6;
constexpr double fewest_kept = 4;
constexpr double most_kept = 40;
/// Against the sweep's own crossing of a leg.
constexpr double cost_of_going_back = 2;

/// Each edge's image; none unless the symmetry is of order 2 and keeps all the edges.
std::vector<EdgeId> edge_images(const CycleGraph& graph, Symmetry symmetry) {
    symmetry.push_back(graph.hub());
    std::map<std::pair<Link, bool>, EdgeId> ids;
    for (const Edge& edge : graph.edges)
        ids.emplace(std::pair(ordered(edge.a, edge.b), edge.odd), static_cast<EdgeId>(ids.size()));
    std::vector<EdgeId> images;
    for (const Edge& edge : graph.edges) {
        const auto image = ids.find({image_of(Link(edge.a, edge.b), symmetry), edge.odd});
        if (image == ids.end() || symmetry[symmetry[edge.a]] != edge.a) return {};
        images.push_back(image->second);
    }
    return images;
}

/// Leaves an order its first mirror, and gives the edges' images under that. Which mirror it is
/// decides which tours a seed draws.
std::vector<EdgeId> keep_one_mirror(SweepOrder& order, const CycleGraph& graph,
                                    const MoveGraph& moves) {
    const auto first =
        std::ranges::find_if(order.turns, [](const Turn& turn) { return turn.mirror >= 0; });
    if (first == order.turns.end()) return {};
    const int chosen = first->mirror;
    std::vector<EdgeId> images = edge_images(graph, moves.flips()[chosen + 1]);
    for (Turn& turn : order.turns) {
        if (turn.mirror != chosen || images.empty()) turn.mirror = -1;
    }
    return images;
}

/// A chunk is held whole at every stage, and as much again for the way back.
RouteSize with_way_back(RouteSize size) {
    size.least_chunk = size.largest_chunk *= 3;
    size.tables *= 7;
    return size;
}

}  // namespace

std::optional<SweepForecast> Rewind::forecast(const Instance& instance, const Machine& machine,
                                              double care, Runtime& runtime) {
    const Grant grant = grant_for_orders(*instance.graph, runtime.memory);
    const CycleGraph graph = tour_graph(instance);
    if (obvious_cycles(graph)) return {};
    SweepOrder order = choose_order(graph, *instance.graph, runtime);
    if (is_beyond_any_machine(order.cost)) return {};
    keep_one_mirror(order, graph, *instance.graph);
    const Survey survey(order, {0, order.taken, max_slots}, care, runtime);
    // Symmetry gives the moves of the other legs.
    constexpr double part_gone_back = 0.6;
    PassForecast pass = forecast_pass(survey.sizes(), machine);
    RouteSize size = with_way_back(pass.size);
    const double least = needs_with_margin(size, machine).least_memory;
    const auto legs = static_cast<double>(pass.layers.size());
    const double kept = std::reduce(pass.layers.begin(), pass.layers.end()) *
                        std::min(part_gone_back, most_kept / legs);
    // The completions before and after a leg are held beside the kept layers.
    size.largest_layer = 2 * size.largest_layer +
                         std::min(kept, kept_of_budget * static_cast<double>(machine.memory));
    SweepNeeds needs = needs_of(size, machine);
    needs.least_memory = least;
    return SweepForecast{(1 + part_gone_back * cost_of_going_back) * pass.cost, size, needs,
                         max_slots};
}

// The legs are always the usual ones, since they decide which cycle has which number.
Rewind::Rewind(const Instance& instance, Runtime& runtime)
    : grant_(grant_for_orders(*instance.graph, runtime.memory)),
      graph_(tour_graph(instance)),
      order_(choose_order(graph_, *instance.graph, runtime)) {
    const Machine machine = machine_of(runtime);
    refusal_ = shortfall(order_.cost, machine);
    if (refusal_) return;
    edge_images_ = keep_one_mirror(order_, graph_, *instance.graph);
    route_ = make_route({order_, {first_layer()}, order_.taken}, max_slots, runtime);
    refusal_ = shortfall(*route_, machine);
    if (refusal_) return;
    const RouteSize size = with_way_back(route_->size());
    refusal_ = shortfall(needs_of(size, machine), machine);
    if (refusal_) return;
    // The largest layer's forecast errs on the high side, and most layers are smaller still.
    constexpr double largest_to_usual = 2;
    const double fitting =
        kept_of_budget * static_cast<double>(machine.memory) / (size.largest_layer + 1);
    most_kept_ =
        static_cast<std::size_t>(std::clamp(largest_to_usual * fitting, fewest_kept, most_kept));
    storage_.emplace(runtime, size);
}

EdgeId Rewind::edge_of(std::size_t leg, std::size_t step, std::size_t exit) const {
    return order_.turns[route_->layout().turns[leg] + step].onward[exit].edge;
}

void Rewind::book_bin(std::size_t leg, const Layer& before, std::size_t bin) {
    const double part = before.sorting().loads[bin].work / route_->legs()[leg]->work;
    gauge_.fraction += cost_of_going_back * share_of_sweep_ * route_->share_of(leg) * part;
    gauge_.turn = route_->layout().turns[leg];
}

void Rewind::run(std::size_t first_leg,
                 const std::function<bool(const SweepResult&, Layer&)>& begin,
                 const std::function<void(std::size_t, Layer&)>& cross) {
    const std::vector<const LiveLeg*>& legs = route_->legs();
    gauge_.fraction = 0;
    double going_back = 0;
    for (std::size_t leg = first_leg; leg < legs.size(); ++leg) going_back += route_->share_of(leg);
    share_of_sweep_ = 1 / (1 + cost_of_going_back * going_back);
    KeptLayers kept;
    {
        Pass pass(route_, {first_layer()}, *storage_,
                  {.gauge = &gauge_, .fraction_at_end = share_of_sweep_});
        pass.advance(Halt(), first_leg);
        kept = sweep_keeping(pass, first_leg, legs.size());
        if (!begin(result_of(*pass.layer()), *pass.layer())) kept.clear();
    }
    go_back(kept, legs.size(), cross);
    gauge_.fraction = 1;
}

Rewind::KeptLayers Rewind::sweep_keeping(Pass& pass, std::size_t first, std::size_t last) {
    const std::size_t stride = (last - first + most_kept_ - 1) / most_kept_;
    KeptLayers kept;
    for (std::size_t leg = first; leg < last; ++leg) {
        if ((leg - first) % stride == 0) {
            kept.push_back({leg, pass.cross_keeping()});
            kept.back().layer->set_needed(Needed::late);
        } else {
            pass.advance(Halt(), leg + 1);
        }
    }
    return kept;
}

void Rewind::go_back(KeptLayers& kept, std::size_t last,
                     const std::function<void(std::size_t, Layer&)>& cross) {
    while (!kept.empty()) {
        auto [first, layer] = std::move(kept.back());
        kept.pop_back();
        if (first + 1 == last) {
            cross(first, *layer);
            last = first;
            continue;
        }
        Pass pass(route_, first, std::move(layer), *storage_);
        std::ranges::move(sweep_keeping(pass, first, last - 1), std::back_inserter(kept));
        kept.push_back({last - 1, pass.layer()});
        kept.back().layer->set_needed(Needed::late);
    }
}

}  // namespace ktour
