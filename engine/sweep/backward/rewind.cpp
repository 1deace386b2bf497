#include "sweep/backward/rewind.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace ktour {
namespace {

/// The kept layers of one sweep may take this much of the budget, unless that leaves too few.
constexpr double kept_of_budget = 0.6;
constexpr double fewest_kept = 4;
constexpr double most_kept = 40;
/// Against the sweep's own crossing of a leg.
constexpr double cost_of_going_back = 3;

/// Each edge's image; none unless the symmetry is of order 2 and keeps all the edges.
std::vector<EdgeId> edge_images(const CycleGraph& graph, Symmetry symmetry) {
    symmetry.push_back(graph.hub());
    std::map<std::pair<Link, bool>, EdgeId> ids;
    for (const Edge& edge : graph.edges)
        ids.emplace(std::pair(ordered(edge.a, edge.b), edge.odd), static_cast<EdgeId>(ids.size()));
    std::vector<EdgeId> images;
    for (const Edge& edge : graph.edges) {
        const auto image = ids.find({image_of({edge.a, edge.b}, symmetry), edge.odd});
        if (image == ids.end() || symmetry[symmetry[edge.a]] != edge.a) return {};
        images.push_back(image->second);
    }
    return images;
}

}  // namespace

struct Rewind::Kept {
    Kept(SweepMemory& memory, std::size_t before, std::unique_ptr<Layer> kept)
        : leg(before), layer(std::move(kept)), resting(memory, *layer) {}

    std::size_t leg;
    std::unique_ptr<Layer> layer;
    Resting resting;
};

Rewind::Rewind(const Instance& instance, const SweepLimits& limits, Arena& arena, const Halt& halt,
               std::atomic<double>* fraction_planned)
    : halt_(halt),
      graph_(tour_graph(instance)),
      order_(choose_order(graph_, *instance.graph, halt)) {
    check_rough_cost(order_.cost, limits);
    keep_one_mirror(*instance.graph);
    plan_.emplace(cut_into_legs(order_, {0, order_.taken}, halt),
                  PlanOptions{.memory = limits.memory, .fraction_made = fraction_planned}, arena,
                  halt);

    SweepSize size = plan_->size();
    const auto legs = static_cast<double>(plan_->legs().size());
    const double fitting =
        kept_of_budget * static_cast<double>(limits.memory) / (size.largest_layer + 1);
    // The largest layer's forecast errs on the high side, and most layers are smaller still.
    constexpr double largest_to_usual = 2;
    const double kept = std::floor(std::clamp(largest_to_usual * fitting, fewest_kept, most_kept));
    most_kept_ = static_cast<std::size_t>(kept);
    const double levels = std::ceil(std::log(legs + 1) / std::log(kept)) + 1;
    check_needs(divide_budget(size, limits).needs, limits);
    // A chunk is held at every stage, and as much again for the way back.
    size.largest_chunk *= 2;
    SweepBudget budget = divide_budget(size, limits);
    hold_more_layers(budget, static_cast<std::size_t>(std::min(legs, levels * kept)) + 4);
    memory_.emplace(budget, limits, arena);
}

void Rewind::keep_one_mirror(const MoveGraph& moves) {
    int chosen = -1;
    for (Turn& turn : order_.turns) {
        if (turn.mirror >= 0 && chosen < 0) {
            edge_images_ = edge_images(graph_, moves.flips()[turn.mirror + 1]);
            chosen = turn.mirror;
        }
        if (turn.mirror != chosen || edge_images_.empty()) turn.mirror = -1;
    }
}

EdgeId Rewind::edge_of(std::size_t leg, std::size_t step, std::size_t exit) const {
    return order_.turns[plan_->layout().turns[leg] + step].onward[exit].edge;
}

void Rewind::book(double work) { fraction_ = std::min(1.0, fraction_ + work / work_in_all_); }

void Rewind::run(std::size_t first_leg,
                 const std::function<bool(const SweepResult&, Layer&)>& begin,
                 const std::function<void(std::size_t, Layer&)>& cross) {
    const std::vector<const LegPlan*>& legs = plan_->legs();
    fraction_ = 0;
    work_in_all_ = 1;
    for (std::size_t leg = 0; leg < legs.size(); ++leg)
        work_in_all_ += legs[leg]->work * (leg < first_leg ? 1 : 1 + cost_of_going_back);
    is_first_sweep_ = true;
    Sweep sweep(*plan_, *memory_, halt_, Stopping::at_once);
    sweep.start();
    for (std::size_t leg = 0; leg < first_leg; book(legs[leg++]->work)) {
        sweep.advance(halt_, leg + 1);
        halt_.check();
    }
    KeptLayers kept = sweep_keeping(sweep, first_leg, legs.size());
    is_first_sweep_ = false;
    const bool goes_back = begin(sweep.result(), sweep.layer());
    sweep.discard();
    if (goes_back) go_back(kept, legs.size(), cross);
    for (const auto& unused : kept) unused->layer->clear();
    fraction_ = 1;
}

Rewind::KeptLayers Rewind::sweep_keeping(Sweep& sweep, std::size_t first, std::size_t last) {
    const std::vector<const LegPlan*>& legs = plan_->legs();
    const std::size_t stride = (last - first + most_kept_ - 1) / most_kept_;
    KeptLayers kept;
    for (std::size_t leg = first; leg < last; ++leg) {
        if ((leg - first) % stride == 0) {
            kept.push_back(std::make_unique<Kept>(*memory_, leg, sweep.cross_keeping()));
        } else {
            sweep.advance(halt_, leg + 1);
            halt_.check();
        }
        if (is_first_sweep_) book(legs[leg]->work);
    }
    return kept;
}

void Rewind::go_back(KeptLayers& kept, std::size_t last,
                     const std::function<void(std::size_t, Layer&)>& cross) {
    while (!kept.empty()) {
        const std::size_t first = kept.back()->leg;
        if (first + 1 == last) {
            cross(first, *kept.back()->layer);
            kept.back()->layer->clear();
            kept.pop_back();
            book(cost_of_going_back * plan_->legs()[first]->work);
            last = first;
            continue;
        }
        Sweep sweep(*plan_, *memory_, halt_, Stopping::at_once);
        sweep.start(first, std::move(kept.back()->layer));
        kept.pop_back();
        std::ranges::move(sweep_keeping(sweep, first, last - 1), std::back_inserter(kept));
        kept.push_back(std::make_unique<Kept>(*memory_, last - 1, sweep.take_layer()));
    }
}

}  // namespace ktour
