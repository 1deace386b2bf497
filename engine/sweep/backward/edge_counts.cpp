#include "sweep/backward/edge_counts.hpp"

#include <algorithm>
#include <map>

#include "sweep/backward/completions.hpp"

namespace ktour {
namespace {

/// The leg that decides each edge.
std::vector<std::size_t> legs_of_edges(const Rewind& rewind) {
    std::vector<std::size_t> legs(rewind.graph().edges.size());
    for (std::size_t leg = 0; leg < rewind.route().legs().size(); ++leg) {
        const std::vector<Step>& steps = rewind.route().legs()[leg]->reached->leg->steps;
        for (std::size_t step = 0; step < steps.size(); ++step) {
            for (std::size_t exit = 0; exit < steps[step].exits.size(); ++exit)
                legs[rewind.edge_of(leg, step, exit)] = leg;
        }
    }
    return legs;
}

class EdgeCounter {
public:
    EdgeCounter(Rewind& rewind, std::map<EdgeId, BigCount>& counts)
        : rewind_(rewind),
          storage_(rewind.storage()),
          counts_(counts),
          workers_(storage_.runtime) {}

    void begin(const BigCount& total, Layer& last) {
        total_ = total;
        const std::size_t leg = rewind_.route().legs().size() - 1;
        after_ = layer_for(leg);
        const Origins origins(*rewind_.route().legs()[leg]->reached);
        ProfileIndex finished;
        for (std::size_t bin = 0; bin < last.bins(); ++bin) {
            walk_bin(last, {bin}, Halt(), [&](const BlockHeader& header) {
                finished.add(header.profile);
                return nullptr;
            });
        }
        for (const Profile profile : finished.profiles()) {
            for (const std::optional<Origin>& origin : origins.of(profile)) {
                if (origin) after_->add({origin->profile, Residue(), 1}, std::array{std::byte{1}});
            }
        }
    }

    void cross(std::size_t leg, Layer& before, bool is_last) {
        const LiveLeg& live = *rewind_.route().legs()[leg];
        std::unique_ptr<Layer> earlier = is_last ? nullptr : layer_for(leg - 1);
        LegBack back(live, wanted_exits(leg), storage_.runtime);
        if (earlier) back.deliver_to(*rewind_.route().legs()[leg - 1]->reached, *earlier);
        workers_.insist_on(ChunkStages::table_bytes(live));
        std::vector<Bytes> needs(before.bins());
        for (std::size_t bin = 0; bin < needs.size(); ++bin)
            needs[bin] = back.room_for(before, *after_, bin);
        storage_.workspace.work_through(
            needs, workers_.size(),
            [&](std::size_t bin, std::size_t seat, std::span<std::byte> buffer) {
                workers_[seat].run(back, before, *after_, bin, buffer);
                rewind_.book_bin(leg, before, bin);
                return true;
            });
        collect(leg, back);
        after_ = std::move(earlier);
    }

private:
    /// The completions after a leg, in the same bins as the layer before it.
    [[nodiscard]] std::unique_ptr<Layer> layer_for(std::size_t leg) const {
        return std::make_unique<Layer>(storage_.store, storage_.sorting_for(rewind_.route(), leg));
    }

    [[nodiscard]] std::vector<std::vector<bool>> wanted_exits(std::size_t leg) const {
        std::vector<std::vector<bool>> wanted;
        for (const Step& step : rewind_.route().legs()[leg]->reached->leg->steps) {
            std::vector<bool>& exits = wanted.emplace_back();
            while (exits.size() < step.exits.size())
                exits.push_back(
                    counts_.contains(rewind_.edge_of(leg, wanted.size() - 1, exits.size())));
        }
        return wanted;
    }

    void collect(std::size_t leg, const LegBack& back) {
        BigCount all;
        for (const LegSums& sums : back.sums) {
            all += sums.all;
            for (const auto& [exit, count] : sums.through)
                counts_[rewind_.edge_of(leg, exit.first, exit.second)] += count;
        }
        if (all != total_) throw_failed_check();
    }

    Rewind& rewind_;
    Storage& storage_;
    std::map<EdgeId, BigCount>& counts_;
    Seats<CompletionsWorker> workers_;
    BigCount total_;
    std::unique_ptr<Layer> after_;
};

}  // namespace

// After a fold, a cycle may be met as its mirror image, so only the sum for an edge and its image
// is known. They have one count, as the mirror is a symmetry of the whole graph.
EdgeCounts count_by_edge(Rewind& rewind, const std::vector<std::vector<EdgeId>>& edges) {
    const std::vector<std::size_t> leg_of = legs_of_edges(rewind);
    std::map<EdgeId, BigCount> counts;
    std::vector<std::optional<EdgeId>> chosen;
    std::size_t first_leg = rewind.route().legs().size() - 1;
    for (const std::vector<EdgeId>& alike : edges) {
        const auto both_decided = [&](EdgeId edge) {
            return std::min(leg_of[edge], leg_of[rewind.mirrored(edge)]);
        };
        chosen.push_back(alike.empty() ? std::nullopt
                                       : std::optional(std::ranges::max(alike, {}, both_decided)));
        if (const std::optional<EdgeId> edge = chosen.back()) {
            counts[*edge] = counts[rewind.mirrored(*edge)] = 0;
            first_leg = std::min(first_leg, both_decided(*edge));
        }
    }
    EdgeCounts result;
    EdgeCounter counter(rewind, counts);
    const auto begin = [&](const SweepResult& all, Layer& last) {
        result.all = all;
        counter.begin(all.cycles, last);
        return all.cycles > 0;
    };
    rewind.run(first_leg, begin, [&](std::size_t leg, Layer& before) {
        counter.cross(leg, before, leg == first_leg);
    });
    for (const std::optional<EdgeId>& edge : chosen) {
        const BigCount twice =
            edge ? BigCount(counts[*edge] + counts[rewind.mirrored(*edge)]) : BigCount(0);
        if (twice % 2 != 0) throw_failed_check();
        result.through.emplace_back(twice / 2);
    }
    return result;
}

}  // namespace ktour
