#include "sweep/strip/strip_layout.hpp"

#include <algorithm>
#include <cmath>

namespace ktour {
namespace {

/// How many of a board's turns the trunk can take in its place.
///
/// Those must decide the same edges, and the trunk must not drop a state for want of edges that the
/// board has. The trunk closes no cycle, so they must also leave some vertex short of two edges.
int shared_turns(const SweepOrder& board, const SweepOrder& trunk) {
    const bool hubs_agree = (board.turns.back().edges > 0) == (trunk.turns.back().edges > 0);
    if (!hubs_agree || board.needs_odd != trunk.needs_odd) return 0;
    std::vector<int> seen(board.turns.size());
    int short_of_edges = board.hub();
    int odd_edges = 0;
    int shared = 0;
    for (int turn = 0; turn < board.taken; ++turn) {
        const auto is_same = [&](const Onward& own, const Onward& other) {
            const bool to_hub = own.to == board.hub();
            return Onward{to_hub ? trunk.hub() : own.to, own.odd, own.required} == other &&
                   (other.to == trunk.hub()) == to_hub &&
                   trunk.turns[other.to].edges >= board.turns[own.to].edges;
        };
        if (!std::ranges::equal(board.turns[turn].onward, trunk.turns[turn].onward, is_same)) break;
        short_of_edges -= seen[turn] < 2 ? 1 : 0;
        for (const Onward& edge : board.turns[turn].onward) {
            short_of_edges -= ++seen[edge.to] == 2 && edge.to != board.hub() ? 1 : 0;
            odd_edges += edge.odd ? 1 : 0;
        }
        if (short_of_edges == 0 || (odd_edges == trunk.odd_edges && odd_edges < board.odd_edges))
            break;
        if (trunk.turns[turn + 1].phase != trunk.turns[turn].phase) shared = turn + 1;
    }
    return shared;
}

/// Whether the vertices of the frontier are in the same order across both, so that pairings have
/// the same ranks.
bool frontiers_agree(const SweepOrder& board, const SweepOrder& trunk, int turns) {
    return std::ranges::equal(
        frontier_after(board, turns), frontier_after(trunk, turns),
        [&](int own, int other) { return (own == board.hub() ? trunk.hub() : own) == other; });
}

}  // namespace

StripLayout::StripLayout(Strip strip, Runtime& runtime)
    : strip_(std::move(strip)),
      halt_(runtime.halt),
      grant_(&runtime.memory),
      is_regular_(lay_trunk() && find_models()) {}

SweepOrder StripLayout::order_of(const Instance& instance, const CycleGraph& graph,
                                 int kind) const {
    const MoveGraph& moves = *instance.graph;
    return make_order(graph, moves, square_order(moves, kind_along(moves, kind, strip_.by_rows)),
                      halt_);
}

bool StripLayout::lay_trunk() {
    const int length = strip_.model_of(strip_.trunk_length);
    const std::optional<Instance> model = strip_.instance_at(length);
    if (!model) return false;
    const CycleGraph graph = tour_graph(*model);
    double least = 0;
    for (int kind = 0; kind < square_order_kinds / 2; ++kind) {
        const double work = order_of(*model, graph, kind).cost.work();
        if (kind > 0 && !(work < clearly_cheaper * least)) continue;
        least = work;
        kind_ = kind;
    }
    // The trunk's own graph comes beside its order for a while, and takes about half as much.
    const double models = static_cast<double>(strip_.trunk_length) / length;
    const Bytes bytes = bytes_for_orders(models * model->graph->size(),
                                         models * static_cast<double>(model->graph->link_count()));
    if (!std::isfinite(least) || !grant_.try_to_grow(2 * bytes)) return false;
    grant_.shrink(bytes);
    const std::optional<Instance> trunk = strip_.instance_at(strip_.trunk_length);
    if (trunk) trunk_ = order_of(*trunk, tour_graph(*trunk), kind_);
    return trunk && trunk_.cost.frontier < max_slots - 1;
}

std::optional<StripLayout::Model> StripLayout::model_at(int length) const {
    const std::optional<Instance> instance = strip_.instance_at(length);
    if (!instance) return {};
    const CycleGraph graph = tour_graph(*instance);
    Model model{obvious_cycles(graph)};
    if (model.obvious) return model;
    model.order = order_of(*instance, graph, kind_);
    if (model.order.cost.frontier >= max_slots - 1) return {};
    model.shared = shared_turns(model.order, trunk_);
    if (!frontiers_agree(model.order, trunk_, model.shared)) model.shared = 0;
    return model;
}

// A model stands for longer boards only if the next of them is seen to end in the same way.
bool StripLayout::find_models() {
    const auto tail_of = [&](const Model& model) {
        if (model.obvious) return Legs();
        return cut_into_legs(model.order, {model.shared, model.order.taken}, halt_);
    };
    for (const int length : strip_.lengths) {
        const int own = strip_.model_of(length);
        if (!models_.contains(own)) {
            std::optional<Model> model = model_at(own);
            if (!model) return false;
            models_.emplace(own, std::move(*model));
        }
        Model& model = models_.at(own);
        if (length == own || model.growth != 0) continue;
        const std::optional<Model> longer = model_at(own + Strip::period);
        if (!longer || longer->obvious != model.obvious) return false;
        model.growth = model.obvious ? 1 : longer->shared - model.shared;
        const Legs tail = tail_of(model);
        const Legs longer_tail = tail_of(*longer);
        if (model.growth <= 0 || longer_tail.shapes != tail.shapes ||
            longer_tail.sequence != tail.sequence)
            return false;
    }
    return true;
}

int StripLayout::parting_of(int length) const {
    const Model& model = model_of(length);
    if (model.obvious) return 0;
    return model.shared + (length - strip_.model_of(length)) / Strip::period * model.growth;
}

std::vector<int> StripLayout::partings_of(const std::vector<int>& lengths) const {
    std::vector<int> turns;
    for (const int length : lengths) {
        if (parting_of(length) > 0) turns.push_back(parting_of(length));
    }
    std::ranges::sort(turns);
    return turns;
}

}  // namespace ktour
