#include "sweep/backward/unranking.hpp"

#include <algorithm>
#include <map>

#include "sweep/backward/chunk_stages.hpp"
#include "sweep/pass/bin_index.hpp"

namespace ktour {
namespace {

/// A state between two legs, and one of the beginnings that lead to it.
struct Standing {
    Profile profile;
    Pairing pairing{};
    BigCount number;
    BigCount counter;
};

/// The end of one cycle, as far back as it is known.
struct Walker {
    Standing at;
    std::optional<Standing> next{};
    /// Whether it has come back through an odd number of mirrors, and its edges as if it had not.
    bool flipped = false;
    std::vector<EdgeId> edges{};
};

/// The pairing with each end under a new number.
template <class Number>
Pairing renumbered(const Pairing& pairing, int ends, const Number& number) {
    Pairing result{};
    for (int end = 0; end < ends; ++end) {
        if (number(end) >= 0) result[number(end)] = static_cast<std::int8_t>(number(pairing[end]));
    }
    return result;
}

/// The pairings that an edit turns into this one of so many ends.
std::vector<Pairing> predecessors(Edit edit, int i, int j, const Pairing& pairing, int ends) {
    if (edit == Edit::keep) return {pairing};
    if (edit == Edit::move)
        return {renumbered(pairing, ends, [&](int end) { return after_move(end, j, i); })};
    if (edit == Edit::insert) {
        if (pairing[i] != j) return {};
        return {renumbered(pairing, ends, [&](int end) {
            return end == i || end == j ? -1 : end - (end > i ? 1 : 0) - (end > j ? 1 : 0);
        })};
    }
    if (ends == 0) return {Pairing{1, 0}};
    const auto spread = [&](int end) { return end + (end >= i ? 1 : 0) + (end >= j - 1 ? 1 : 0); };
    std::vector<Pairing> all(ends, renumbered(pairing, ends, spread));
    for (int end = 0; end < ends; ++end) {
        for (const auto& [a, b] : {std::pair(i, spread(end)), std::pair(j, spread(pairing[end]))}) {
            all[end][a] = static_cast<std::int8_t>(b);
            all[end][b] = static_cast<std::int8_t>(a);
        }
    }
    return all;
}

class Unranker {
public:
    explicit Unranker(Rewind& rewind) : rewind_(rewind), workers_(rewind.storage().runtime) {}

    void begin(std::vector<BigCount> numbers, const BigCount& cycles) {
        // Every cycle ends with the same profile.
        Profile last;
        const ProfileSource profiles = rewind_.route().last_profiles();
        for (std::size_t part = 0; part < profiles.parts; ++part)
            profiles.visit(part, [&](Profile profile, std::uint32_t) { last = profile; });
        for (BigCount& number : numbers)
            walkers_.push_back({{last, {}, std::move(number), cycles}});
    }

    void cross(std::size_t leg, Layer& before) {
        const LiveLeg& live = *rewind_.route().legs()[leg];
        const Origins origins(*live.reached);
        std::vector<std::vector<Visit>> visits(before.bins());
        for (Walker& walker : walkers_) {
            for (const std::optional<Origin>& origin : origins.of(walker.at.profile)) {
                if (origin)
                    visits[before.sorting().bin_of(origin->profile)].push_back({&walker, *origin});
            }
        }
        std::vector<Bytes> needs(before.bins());
        for (std::size_t bin = 0; bin < needs.size(); ++bin) {
            if (!visits[bin].empty())
                needs[bin] =
                    BinIndex::room_for(before[bin]) + ChunkStages::room_for(before, bin, live);
        }
        workers_.insist_on(ChunkStages::table_bytes(live));
        rewind_.storage().workspace.work_through(
            needs, workers_.size(),
            [&](std::size_t bin, std::size_t seat, std::span<std::byte> buffer) {
                visit_bin(leg, before, bin, visits[bin], workers_[seat], buffer);
                return true;
            });
        for (std::size_t bin = 0; bin < needs.size(); ++bin) rewind_.book_bin(leg, before, bin);
        for (Walker& walker : walkers_) {
            if (!walker.next) throw_failed_check();
            walker.at = *std::exchange(walker.next, {});
        }
    }

    [[nodiscard]] std::vector<std::vector<EdgeId>> take_cycles() {
        std::vector<std::vector<EdgeId>> cycles;
        for (Walker& walker : walkers_) {
            for (EdgeId& edge : walker.edges) edge = walker.flipped ? rewind_.mirrored(edge) : edge;
            cycles.push_back(std::move(walker.edges));
        }
        return cycles;
    }

private:
    struct Visit {
        Walker* walker;
        Origin origin;
    };

    struct Worker {
        BinIndex index;
        ChunkStages stages;
    };

    void visit_bin(std::size_t leg, const Layer& layer, std::size_t bin, std::vector<Visit>& visits,
                   Worker& worker, std::span<std::byte> buffer) {
        const LiveLeg& live = *rewind_.route().legs()[leg];
        Runtime& runtime = rewind_.storage().runtime;
        buffer = worker.index.make(layer, bin, *live.reached->from, buffer, runtime);
        std::ranges::sort(visits, {}, [](const Visit& visit) { return visit.origin.chunk; });
        std::optional<std::uint32_t> made;
        for (const Visit& visit : visits) {
            runtime.halt.check();
            const ChunkBlocks packed = worker.index[visit.origin.chunk];
            if (packed.blocks.empty()) continue;
            if (std::exchange(made, packed.chunk) != packed.chunk)
                worker.stages.make(live, layer, packed, buffer.data(), runtime);
            try_origin(leg, visit, worker.stages);
        }
    }

    // The lower numbers are those of the plain origin, and the higher those of the mirrored one. So
    // each of the two can tell alone whether the walker is its own.
    void try_origin(std::size_t leg, const Visit& visit, ChunkStages& chunk) const {
        const std::vector<Stage>& stages = rewind_.route().legs()[leg]->reached->table.stages;
        const Origin& origin = visit.origin;
        Walker& walker = *visit.walker;
        Standing at = walker.at;
        const int ends = at.profile.ends();
        if (origin.mirrored)
            at.pairing =
                renumbered(at.pairing, ends, [&](int end) { return int{(*origin.mirrored)[end]}; });
        const BigCount counter =
            chunk.counter(stages.size() - 1, origin.state, rank_of(at.pairing, ends));
        if (origin.mirrored) at.number -= at.counter - counter;
        if (at.number < 0 || at.number >= counter) return;

        walker.flipped = walker.flipped != origin.mirrored.has_value();
        std::uint32_t state = origin.state;
        for (std::size_t s = stages.size() - 1; s > 0; --s) {
            const Transition& taken = step_back(stages, s, state, at, chunk);
            for (const std::uint8_t exit : taken.exits) {
                if (exit == no_exit) continue;
                const EdgeId edge = rewind_.edge_of(leg, s - 1, exit);
                walker.edges.push_back(walker.flipped ? rewind_.mirrored(edge) : edge);
            }
            state = taken.from;
        }
        at.profile = chunk.ends().chunk() | stages[0].states[state];
        walker.next = std::move(at);
    }

    static const Transition& step_back(const std::vector<Stage>& stages, std::size_t s,
                                       std::uint32_t state, Standing& at, ChunkStages& chunk) {
        const ChunkEnds& ends = chunk.ends();
        for (const Transition& edge : stages[s].into(state)) {
            if (chunk.block(s - 1, edge.from).words == nullptr ||
                (edge.edit == Edit::join && ends.closes_early(s, stages[s], state)))
                continue;
            for (const Pairing& pairing :
                 predecessors(edge.edit, ends.number(edge.first), ends.number(edge.second),
                              at.pairing, ends.of(stages[s], state))) {
                at.counter = chunk.counter(s - 1, edge.from,
                                           rank_of(pairing, ends.of(stages[s - 1], edge.from)));
                if (at.number < at.counter) {
                    at.pairing = pairing;
                    return edge;
                }
                at.number -= at.counter;
            }
        }
        throw_failed_check();
    }

    Rewind& rewind_;
    Seats<Worker> workers_;
    std::vector<Walker> walkers_;
};

}  // namespace

std::vector<std::vector<EdgeId>> cycles_by_number(
    Rewind& rewind, const std::function<std::vector<BigCount>(const BigCount& cycles)>& pick) {
    Unranker unranker(rewind);
    const auto begin = [&](const SweepResult& result, Layer&) {
        std::vector<BigCount> numbers = pick(result.cycles);
        if (numbers.empty()) return false;
        unranker.begin(std::move(numbers), result.cycles);
        return true;
    };
    rewind.run(0, begin, [&](std::size_t leg, Layer& before) { unranker.cross(leg, before); });
    return unranker.take_cycles();
}

}  // namespace ktour
