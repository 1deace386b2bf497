#include "methods/way_back.hpp"

#include <map>

#include "methods/sweeping.hpp"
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

class WayBack final : public Unit {
public:
    WayBack(const Rewind& rewind, const std::function<void()>& work)
        : rewind_(rewind), work_(work) {}

    void advance(const Halt& /*pause*/) override {
        work_();
        is_finished_ = true;
    }
    [[nodiscard]] bool is_finished() const override { return is_finished_; }
    [[nodiscard]] Status status() const override {
        return status_of(rewind_.gauge(), rewind_.graph().size);
    }

private:
    const Rewind& rewind_;
    const std::function<void()>& work_;
    bool is_finished_ = false;
};

}  // namespace

bool can_go_back(const Setting& setting, const Instance& instance) {
    const Breakdown breakdown = setting.problem.breakdown;
    // Closed tours are alike from every start, and between given ends the closing move is no edge.
    const bool by_edges =
        breakdown == Breakdown::by_start
            ? instance.closure == Closure::open && !instance.from
            : instance.closure == Closure::open || instance.shape == Shape::cycles;
    return breakdown != Breakdown::none && by_edges && instance.shape != Shape::numberings &&
           instance.wanted_symmetry() == nullptr && setting.files.empty() && setting.shards == 1 &&
           setting.division.has_way_back;
}

void go_back(Run& run, Rewind& rewind, Report& report, const std::function<void()>& work) {
    WayBack unit(rewind, work);
    run.work_on(unit);
    report.scratch.add(rewind.storage().store.scratch_use());
}

std::vector<TermResult> count_by_going_back(Rewind& rewind, const Instance& instance,
                                            const Terms& terms) {
    const EdgeCounts counts =
        count_by_edge(rewind, edges_of_parts(instance, terms, rewind.graph()));
    std::vector<TermResult> results;
    for (const Term& term : terms.all()) {
        const unsigned directions = term.instance.directions();
        if (term.proof) {
            results.push_back({term.proof->tours});
        } else if (terms.parts()[term.part].of) {
            // The way back carries no residues: only the total has one.
            results.push_back({counts.through[term.part] * directions});
        } else {
            results.push_back(result_of(counts.all, directions));
        }
    }
    return results;
}

}  // namespace ktour
