#include "count/breakdown.hpp"

#include <map>

#include "count/sweep_method.hpp"
#include "sweep/backward/edge_counts.hpp"

namespace ktour {
namespace {

/// For each part, its edge and that edge's images. A start's is its edge to the hub.
std::vector<std::vector<EdgeId>> edges_of_parts(const Instance& instance, const Terms& terms,
                                                const CycleGraph& graph) {
    std::map<Link, EdgeId> ids;
    for (const Edge& edge : graph.edges)
        ids.emplace(edge.move.value_or(Link(edge.a, edge.a)), static_cast<EdgeId>(ids.size()));
    std::vector<std::vector<EdgeId>> edges;
    for (const Part& part : terms.parts()) {
        std::vector<EdgeId>& alike = edges.emplace_back();
        for (const Symmetry& symmetry : instance.graph->symmetries()) {
            if (!part.of || !instance.is_kept_by(symmetry)) continue;
            if (const auto edge = ids.find(image_of(*part.of, symmetry)); edge != ids.end())
                alike.push_back(edge->second);
        }
    }
    return edges;
}

}  // namespace

bool can_go_back(const Run& run) {
    const Instance& instance = run.instance;
    // Closed tours are alike from every start, and between given ends the closing move is no edge.
    const bool by_edges =
        run.problem.breakdown == Breakdown::by_start
            ? instance.closure == Closure::open && !instance.from
            : instance.closure == Closure::open || instance.shape == Shape::cycles;
    return run.problem.breakdown != Breakdown::none && by_edges &&
           instance.shape != Shape::numberings && instance.wanted_symmetry() == nullptr &&
           !run.checkpoint.is_kept() && run.options.shard.count == 1 &&
           run.report.numbering != Numbering::first;
}

std::unique_ptr<Rewind> plan_rewind(Run& run, const Instance& instance) {
    const SweepLimits limits = sweep_limits(run);
    std::unique_ptr<Rewind> rewind;
    run.plan([&] {
        rewind = std::make_unique<Rewind>(instance, limits, run.arena, run.halt(), &run.planned);
    });
    announce_sweep(run, rewind->plan(), rewind->memory().budget(), limits);
    return rewind;
}

void work_on(Run& run, Rewind& rewind, const std::function<void()>& work) {
    const auto legs = static_cast<double>(rewind.plan().legs().size());
    run.work(work, [&] {
        const double fraction = rewind.fraction();
        return Status{.phase = Status::Phase::sweeping,
                      .progress = {.fraction = fraction},
                      .done = static_cast<std::uint64_t>(fraction * legs),
                      .total = rewind.plan().legs().size()};
    });
    run.report.peak_scratch = std::max(run.report.peak_scratch, rewind.memory().peak_scratch());
}

bool count_by_going_back(Run& run, const Terms& terms) {
    if (terms.to_count() == 0 || obvious_cycles(tour_graph(run.instance))) return false;
    EdgeCounts counts;
    try {
        const std::unique_ptr<Rewind> rewind = plan_rewind(run, run.instance);
        work_on(run, *rewind, [&] {
            counts = count_by_edge(*rewind, edges_of_parts(run.instance, terms, rewind->graph()));
        });
    } catch (const OutOfReach& error) {
        run.observer.warned(
            std::string("one pass for all does not fit, so each is counted alone: ") +
            error.what());
        return false;
    }
    for (const Term& term : terms.all()) {
        const BigCount& cycles =
            terms.parts()[term.part].of ? counts.through[term.part] : counts.all.cycles;
        TermResult result{term.proof ? BigCount(term.proof->tours)
                                     : BigCount(cycles * term.instance.directions())};
        // The way back carries no residues: only the total has one.
        if (!term.proof && !terms.parts()[term.part].of)
            result.check =
                Residue(Wide{counts.all.check.value()} * term.instance.directions()).value();
        run.finish_term(std::move(result));
    }
    return true;
}

}  // namespace ktour
