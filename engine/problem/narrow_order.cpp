// A beam of beginnings grows by one square at a time. Taking always the cheapest next square eats
// into the graph from a corner, and meets a wide frontier later. So each first square has a beam of
// its own, and the whole orders are compared.
#include "problem/narrow_order.hpp"

#include <algorithm>
#include <numeric>
#include <random>
#include <unordered_set>

namespace ktour {
namespace {

/// Being an end of a fragment multiplies the pairings about so much.
constexpr double weight_of_an_end = 3;

struct Beginning {
    std::vector<SquareId> taken{};
    std::vector<SquareId> frontier{};
    /// For each square, how many of its neighbours are taken; `gone` if it is taken itself.
    std::vector<std::int16_t> seen;
    std::uint64_t key = 0;
    /// The states of the last layer, and of all so far.
    double layer = 1;
    double cost = 0;
};

constexpr std::int16_t gone = -1;

class Beam {
public:
    Beam(const MoveGraph& graph, int widest, Surrounded surrounded, const Halt& halt)
        : graph_(graph),
          widest_(widest),
          surrounded_(surrounded),
          halt_(halt),
          keys_(graph.size()) {
        std::ranges::generate(keys_, std::mt19937_64(graph.size()));
    }

    std::optional<Beginning> run(SquareId first, std::size_t width) const {
        std::vector<Beginning> beam{{.seen = std::vector<std::int16_t>(graph_.size())}};
        take(beam.front(), first);
        for (SquareId turn = 1; turn < graph_.size() && !beam.empty(); ++turn) {
            halt_.check();
            beam = grown(beam, width);
        }
        if (beam.empty()) return {};
        return *std::ranges::min_element(beam, {}, &Beginning::cost);
    }

private:
    /// The states that a square of the frontier can be in.
    [[nodiscard]] double states(SquareId square, int seen) const {
        if (seen == 0) return 1;
        const auto left = std::ssize(graph_.moves(square)) - seen;
        return (left >= 2 ? 1 : 0) + (left >= 1 ? weight_of_an_end : 0) +
               (seen >= 2 || left == 0 ? 1 : 0);
    }

    [[nodiscard]] double layer_after(const Beginning& from, SquareId square) const {
        double layer = from.layer / states(square, from.seen[square]);
        for (const SquareId to : graph_.moves(square)) {
            if (from.seen[to] != gone)
                layer *= states(to, from.seen[to] + 1) / states(to, from.seen[to]);
        }
        return layer;
    }

    void take(Beginning& beginning, SquareId square) const {
        beginning.layer = layer_after(beginning, square);
        beginning.cost += beginning.layer;
        beginning.key ^= keys_[square];
        beginning.taken.push_back(square);
        beginning.seen[square] = gone;
        std::erase(beginning.frontier, square);
        for (const SquareId to : graph_.moves(square)) {
            if (beginning.seen[to] == 0) beginning.frontier.push_back(to);
            if (beginning.seen[to] != gone) ++beginning.seen[to];
        }
    }

    /// The frontier and its neighbours.
    void list_candidates(const Beginning& from, std::vector<SquareId>& out) const {
        const auto surrounded = std::ranges::find_if(from.frontier, [&](SquareId square) {
            return surrounded_ == Surrounded::go_first &&
                   from.seen[square] == std::ssize(graph_.moves(square));
        });
        if (surrounded != from.frontier.end()) return out.assign(1, *surrounded);
        out = from.frontier;
        for (const SquareId square : from.frontier) {
            std::ranges::copy_if(graph_.moves(square), std::back_inserter(out),
                                 [&](SquareId to) { return from.seen[to] == 0; });
        }
        if (out.empty())
            out.push_back(
                static_cast<SquareId>(std::ranges::find(from.seen, 0) - from.seen.begin()));
        std::ranges::sort(out);
        out.erase(std::ranges::unique(out).begin(), out.end());
    }

    [[nodiscard]] std::vector<Beginning> grown(const std::vector<Beginning>& beam,
                                               std::size_t width) const {
        // The last layer says more about those to come than the earlier ones do.
        constexpr double layers_ahead = 8;
        std::vector<std::tuple<double, std::size_t, SquareId>> children;
        std::vector<SquareId> candidates;
        for (std::size_t parent = 0; parent < beam.size(); ++parent) {
            list_candidates(beam[parent], candidates);
            for (const SquareId square : candidates) {
                children.emplace_back(
                    beam[parent].cost + layers_ahead * layer_after(beam[parent], square), parent,
                    square);
            }
        }
        std::ranges::make_heap(children, std::greater());
        std::vector<Beginning> next;
        std::unordered_set<std::uint64_t> known;
        for (; !children.empty() && known.size() < width; children.pop_back()) {
            std::ranges::pop_heap(children, std::greater());
            const auto [score, parent, square] = children.back();
            if (!known.insert(beam[parent].key ^ keys_[square]).second) continue;
            take(next.emplace_back(beam[parent]), square);
            if (std::ssize(next.back().frontier) > widest_) next.pop_back();
        }
        return next;
    }

    const MoveGraph& graph_;
    int widest_;
    Surrounded surrounded_;
    const Halt& halt_;
    std::vector<std::uint64_t> keys_;
};

}  // namespace

std::optional<SquareOrder> narrow_order(const MoveGraph& graph, int widest, double stake,
                                        Surrounded surrounded, Runtime& runtime) {
    // One beginning's turn costs about so many counters' steps, and more on a large graph.
    const double cost_of_a_beginning = graph.size() * (2000.0 + graph.size());
    constexpr double part_of_stake = 0.1;
    constexpr double most_effort = 2e9;
    constexpr std::size_t most_firsts = 8;
    std::vector<SquareId> firsts(graph.size());
    std::iota(firsts.begin(), firsts.end(), 0);
    std::ranges::sort(
        firsts, {}, [&](SquareId square) { return std::pair(graph.moves(square).size(), square); });
    firsts.resize(std::min(firsts.size(), most_firsts));

    const Beam beam(graph, widest, surrounded, runtime.halt);
    std::optional<Beginning> best;
    double effort = 0;
    for (std::size_t width = 1; effort < most_effort; width *= 4) {
        std::vector<std::optional<Beginning>> orders(firsts.size());
        runtime.arena.divide(firsts.size(), [&](std::size_t first, std::size_t) {
            orders[first] = beam.run(firsts[first], width);
        });
        for (std::optional<Beginning>& found : orders) {
            if (found && (!best || found->cost < best->cost)) best = std::move(found);
            effort += static_cast<double>(width) * cost_of_a_beginning;
        }
        // These states are many times as many as the counters that a sweep really has.
        constexpr double counters_per_state = 0.01;
        if (best) stake = std::min(stake, counters_per_state * best->cost);
        if (4 * effort > part_of_stake * stake) break;
        // No machine sweeps a ten-thousandth of this, and a wider beam gains far less.
        constexpr double hopeless = 1e18;
        if (best && width > 1 && stake > hopeless) break;
    }
    if (!best) return {};
    SquareOrder order;
    for (const SquareId square : best->taken) {
        const auto turn = static_cast<int>(order.size());
        order.push_back({square, turn, turn + 1});
    }
    return order;
}

}  // namespace ktour
