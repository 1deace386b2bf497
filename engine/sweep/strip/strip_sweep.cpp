#include "sweep/strip/strip_sweep.hpp"

#include <algorithm>

namespace ktour {
namespace {

[[noreturn]] void throw_unlike() {
    throw OutOfReach("the boards of this strip do not begin alike");
}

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

StripSweep::StripSweep(const Strip& strip, const SweepLimits& limits, Arena& arena,
                       const Halt& halt, Stopping stopping)
    : halt_(halt), arena_(arena), budget_(limits.memory), by_rows_(strip.by_rows) {
    lay_trunk(strip);
    check_rough_cost(order_.cost, limits);
    find_endings(strip);
    LegRange range;
    std::multimap<int, int> lengths_at;
    for (const auto& [length, branch] : branches_) {
        if (!endings_.at(branch.model).obvious) lengths_at.emplace(branch.turn, length);
    }
    for (const auto& [turn, length] : lengths_at) range.stops.push_back(range.last = turn);
    if (range.last == 0) throw_unlike();

    Legs legs = cut_into_legs(order_, range, halt);
    const std::vector<int> turns = legs.turns;
    const std::map<std::size_t, SlotMap> entries = legs.entries;
    const auto wanted_before = [&](std::size_t leg, const ProfileSet& layer) {
        const Rows* wanted = nullptr;
        for (auto [at, end] = lengths_at.equal_range(turns[leg]); at != end; ++at) {
            Branch& branch = branches_.at(at->second);
            branch.leg = leg;
            branch.tail = &tail_for(at->second, layer, entries.at(leg));
            wanted = wanted == nullptr
                         ? &branch.tail->wanted
                         : &wanted_rows_.emplace_back(united(layer, *wanted, branch.tail->wanted));
        }
        return wanted;
    };
    plan_.emplace(std::move(legs),
                  PlanOptions{.memory = limits.memory, .wanted_before = wanted_before}, arena,
                  halt);

    SweepSize size = plan_->size();
    for (const auto& [key, tail] : tails_) size.plan += tail.plan->size().plan;
    SweepBudget budget = divide_budget(size, limits);
    check_needs(budget.needs, limits);
    hold_more_layers(budget, 3);
    memory_.emplace(budget, limits, arena);
    sweep_.emplace(*plan_, *memory_, halt, stopping);
}

SweepOrder StripSweep::order_of(const Instance& instance, const CycleGraph& graph) const {
    const MoveGraph& moves = *instance.graph;
    return make_order(graph, moves, square_order(moves, kind_along(moves, kind_, by_rows_)), halt_);
}

void StripSweep::lay_trunk(const Strip& strip) {
    const Instance model = strip.instance_at(strip.model_of(strip.trunk_length()));
    const CycleGraph graph = tour_graph(model);
    double least = 0;
    int best = 0;
    for (kind_ = 0; kind_ < square_order_kinds / 2; ++kind_) {
        const double work = order_of(model, graph).cost.work();
        if (kind_ > 0 && !(work < clearly_cheaper * least)) continue;
        least = work;
        best = kind_;
    }
    kind_ = best;
    const Instance trunk = strip.instance_at(strip.trunk_length());
    order_ = order_of(trunk, tour_graph(trunk));
}

StripSweep::Ending StripSweep::ending_of(const Instance& instance) const {
    const CycleGraph graph = tour_graph(instance);
    if (const std::optional<unsigned> obvious = obvious_cycles(graph)) return {obvious, {}};
    const SweepOrder order = order_of(instance, graph);
    int shared = shared_turns(order, order_);
    if (!frontiers_agree(order, order_, shared)) shared = 0;
    return {{}, cut_into_legs(order, {shared, order.taken}, halt_), shared};
}

// A model stands for longer boards only if the next of them is seen to end in the same way.
void StripSweep::find_endings(const Strip& strip) {
    for (const int length : strip.lengths) {
        const int model = strip.model_of(length);
        const auto [entry, fresh] = endings_.try_emplace(model);
        Ending& ending = entry->second;
        if (fresh) ending = ending_of(strip.instance_at(model));
        if (length > model && ending.growth == 0) {
            const Ending longer = ending_of(strip.instance_at(model + Strip::period));
            ending.growth = ending.obvious ? 1 : longer.shared - ending.shared;
            if (ending.growth <= 0 || longer.obvious != ending.obvious ||
                longer.legs.shapes != ending.legs.shapes ||
                longer.legs.sequence != ending.legs.sequence) {
                throw_unlike();
            }
        }
        branches_[length] = {model,
                             ending.shared + (length - model) / Strip::period * ending.growth};
    }
}

const StripSweep::Tail& StripSweep::tail_for(int length, const ProfileSet& layer,
                                             const SlotMap& trunk_entry) {
    const int model = branches_.at(length).model;
    const auto [entry, fresh] = tails_.try_emplace({model, &layer, trunk_entry});
    Tail& tail = entry->second;
    if (!fresh) return tail;
    const Legs& legs = endings_.at(model).legs;
    tail.entry = inverse(trunk_entry);
    for (std::uint8_t& slot : tail.entry) slot = slot == retired ? retired : legs.entry[slot];
    PlanOptions options{.memory = budget_, .first_profiles = {}};
    for_each_profile(layer, layer.rows, [&](Profile profile) {
        options.first_profiles.push_back(profile.moved(tail.entry));
    });
    tail.plan = std::make_unique<SweepPlan>(legs, std::move(options), arena_, halt_);
    tail.wanted = rows_where(
        layer, [&](Profile profile) { return tail.plan->starts_from(profile.moved(tail.entry)); });
    return tail;
}

bool StripSweep::serves(int length) const {
    const Branch& branch = branches_.at(length);
    return endings_.at(branch.model).obvious ||
           (branch.tail != nullptr && sweep_->leg() <= branch.leg);
}

std::optional<BigCount> StripSweep::count(int length, const Halt& pause) {
    const Branch& branch = branches_.at(length);
    if (const std::optional<unsigned> obvious = endings_.at(branch.model).obvious) return *obvious;
    sweep_->advance(pause, branch.leg);
    if (sweep_->leg() < branch.leg) return {};

    const Tail& tail = *branch.tail;
    Layer& layer = sweep_->layer();
    const Resting resting(*memory_, layer);
    Sweep end(*tail.plan, *memory_, halt_, Stopping::at_once);
    try {
        end.start([&](Layer& first) {
            const auto enter = [&](BlockHeader header, std::span<const std::byte> counters) {
                header.profile = header.profile.moved(tail.entry);
                if (tail.plan->starts_from(header.profile)) first.add(header, counters);
            };
            arena_.for_each(layer.parts().size(), [&](std::size_t part, Arena::Context&) {
                for_each_block(memory_->store(), layer.parts()[part].bin, enter, halt_);
            });
        });
    } catch (const Halted&) {
        return {};
    }
    end.advance(halt_);
    if (!end.finished()) return {};
    BigCount cycles = end.result().cycles;
    end.discard();
    return cycles;
}

}  // namespace ktour
