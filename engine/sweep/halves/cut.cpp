#include "sweep/halves/cut.hpp"

#include <algorithm>
#include <climits>
#include <set>
#include <tuple>

#include "problem/square_orders.hpp"
#include "sweep/halves/half_order.hpp"
#include "sweep/kernel/profile.hpp"

namespace ktour {
namespace {

constexpr std::array both_sides{Side::upper, Side::lower};

using EdgeKey = std::tuple<Vertex, Vertex, bool>;

EdgeKey key_of(const Edge& edge) {
    return {std::min(edge.a, edge.b), std::max(edge.a, edge.b), edge.odd};
}
Edge image_of(const Edge& edge, const VertexMap& map) {
    return {map[edge.a], map[edge.b], edge.odd, {}, edge.required};
}

/// The board's symmetries, the identity apart, that also keep the edges to the hub.
std::vector<VertexMap> symmetries_of(const CycleGraph& graph, const MoveGraph& moves,
                                     const Halt& halt) {
    std::set<EdgeKey> to_hub;
    for (const Edge& edge : graph.edges) {
        halt.check();
        if (edge.b == graph.hub()) to_hub.insert(key_of(edge));
    }
    std::vector<VertexMap> maps;
    for (VertexMap map : moves.flips().subspan(1)) {
        map.push_back(graph.hub());
        const auto is_kept = [&](const EdgeKey& key) {
            halt.check();
            return to_hub.contains({map[std::get<0>(key)], graph.hub(), std::get<2>(key)});
        };
        if (std::ranges::all_of(to_hub, is_kept)) maps.push_back(std::move(map));
    }
    return maps;
}

/// Lays out the cut between one kind of square order and the same from the other end.
class Cutter {
public:
    Cutter(const CycleGraph& graph, const MoveGraph& moves, int kind)
        : graph_(graph), moves_(moves), side_of_(graph.size + 1) {
        of(Side::upper).squares = square_order(moves, kind);
        of(Side::lower).squares = square_order(moves, from_the_other_end(kind));
    }

    std::optional<Cut> run(const std::vector<VertexMap>& symmetries, const Halt& halt) {
        grow_halves();
        if (of(Side::upper).retired == 0 || of(Side::lower).retired == 0) return {};
        for (Vertex vertex = 0; vertex < graph_.size + (graph_.has_hub ? 1 : 0); ++vertex) {
            if (!side_of_[vertex]) cut_.vertices.push_back(vertex);
        }
        if (cut_.vertices.size() >= max_slots - 1) return {};
        for (const VertexMap& map : symmetries) {
            halt.check();
            note_symmetry(map);
        }
        find_phases();
        share_inside_edges();
        find_base();
        for (const Side side : both_sides) {
            halt.check();
            cut_.halves[static_cast<int>(side)] = make_half(graph_, moves_, of(side), cut_.mirror);
        }
        const Half& upper = cut_[Side::upper];
        std::ranges::sort(cut_.vertices, {},
                          [&](Vertex v) { return upper.order.turns[upper.turn_of[v]].across; });
        weigh(halt);
        return std::move(cut_);
    }

private:
    /// The phases in which a half first and last gives a vertex an edge.
    struct Phases {
        int first = INT_MAX;
        int last = -1;
    };

    HalfOutline& of(Side side) { return outlines_[static_cast<int>(side)]; }
    std::vector<Phases>& phases(Side side) { return phases_[static_cast<int>(side)]; }
    static Side other(Side side) { return side == Side::upper ? Side::lower : Side::upper; }

    /// Both halves take a phase at a time, until they would touch.
    void grow_halves() {
        for (;;) {
            int phase = INT_MAX;
            for (const HalfOutline& half : outlines_)
                phase = std::min(phase, half.squares[half.retired].phase);
            const std::array before{of(Side::upper).retired, of(Side::lower).retired};
            if (take_phase(Side::upper, phase) && take_phase(Side::lower, phase)) continue;
            for (const Side side : both_sides) {
                HalfOutline& half = of(side);
                while (half.retired > before[static_cast<int>(side)])
                    side_of_[half.squares[--half.retired].square].reset();
            }
            return;
        }
    }

    bool take_phase(Side side, int phase) {
        HalfOutline& half = of(side);
        const auto is_theirs = [&](SquareId square) { return side_of_[square] == other(side); };
        for (; half.squares[half.retired].phase == phase; ++half.retired) {
            const SquareId square = half.squares[half.retired].square;
            if (half.retired + 1 == graph_.size || is_theirs(square) ||
                std::ranges::any_of(moves_.moves(square), is_theirs)) {
                return false;
            }
            side_of_[square] = side;
        }
        return true;
    }

    void note_symmetry(const VertexMap& map) {
        const auto image = [&](const OrderedSquare& entry) { return map[entry.square]; };
        const bool involution =
            std::ranges::all_of(map, [&](Vertex v) { return map[map[v]] == v; });
        if (!involution) return;
        // The halves share a base only if their legs and their slots correspond too.
        const auto corresponds = [&](const OrderedSquare& upper, const OrderedSquare& lower) {
            return image(upper) == lower.square && upper.phase == lower.phase &&
                   upper.across == lower.across;
        };
        if (std::ranges::equal(of(Side::upper).squares, of(Side::lower).squares, corresponds))
            cut_.flip = map;
        for (const HalfOutline& half : outlines_) {
            std::vector<int> phase_of(graph_.size);
            for (const OrderedSquare& entry : half.squares) phase_of[entry.square] = entry.phase;
            const auto stays = [&](const OrderedSquare& entry) {
                return phase_of[image(entry)] == entry.phase;
            };
            if (!std::ranges::all_of(half.squares, stays)) return;
        }
        cut_.mirror = map;
    }

    void find_phases() {
        for (const Side side : both_sides) {
            phases(side).resize(graph_.size + 1);
            phases(side)[graph_.hub()].first = -1;
            for (const OrderedSquare& entry : std::span(of(side).squares).first(of(side).retired)) {
                last_phase_ = std::max(last_phase_, entry.phase);
                for (const SquareId to : moves_.moves(entry.square)) {
                    phases(side)[to] = {std::min(phases(side)[to].first, entry.phase), entry.phase};
                }
            }
        }
    }

    /// The phase after which deciding an edge adds no vertex to a half's frontier.
    int ready(const Edge& edge, Side side) {
        return std::max(phases(side)[edge.a].first, phases(side)[edge.b].first);
    }

    /// An edge and its mirror image go to the half that is ready for them first, and their images
    /// under the flip to the other.
    void share_inside_edges() {
        std::set<EdgeKey> shared;
        for (const Edge& edge : graph_.edges) {
            if (side_of_[edge.a] || side_of_[edge.b] || !shared.insert(key_of(edge)).second)
                continue;
            std::vector<Edge> pair{edge};
            if (cut_.mirror && shared.insert(key_of(image_of(edge, *cut_.mirror))).second) {
                pair.push_back(image_of(edge, *cut_.mirror));
            }
            const bool lopsided = cut_.flip && shared.contains(key_of(image_of(edge, *cut_.flip)));
            const Side side =
                ready(edge, Side::lower) < ready(edge, Side::upper) ? Side::lower : Side::upper;
            for (const Edge& member : pair) {
                if (lopsided) {
                    lopsided_edges_.push_back(member);
                    cut_.lopsided.insert(cut_.lopsided.end(), {member.a, member.b});
                    continue;
                }
                give(member, side);
                if (!cut_.flip) continue;
                give(image_of(member, *cut_.flip), other(side));
                shared.insert(key_of(image_of(member, *cut_.flip)));
            }
        }
    }

    void give(const Edge& edge, Side side) {
        of(side).after_base.push_back(edge);
        for (const Vertex end : {edge.a, edge.b}) {
            int& last = phases(side)[end].last;
            last = std::max(last, std::min(ready(edge, side), last_phase_));
        }
    }

    /// The base comes as soon as both halves have finished enough vertices to slice on.
    void find_base() {
        const auto finished = [&](Vertex vertex) {
            const bool never =
                vertex == graph_.hub() || std::ranges::count(cut_.lopsided, vertex) > 0;
            return never ? INT_MAX
                         : std::max(phases(Side::upper)[vertex].last,
                                    phases(Side::lower)[vertex].last);
        };
        std::vector<int> finishes(cut_.vertices.size());
        std::ranges::transform(cut_.vertices, finishes.begin(), finished);
        std::ranges::sort(finishes);
        std::erase(finishes, INT_MAX);
        int base =
            finishes.empty() ? last_phase_ : finishes[std::min(finishes.size(), usual_sliced) - 1];
        for (const HalfOutline& half : outlines_) base = std::max(base, half.squares.front().phase);
        for (const Vertex vertex : cut_.vertices) {
            if (finished(vertex) <= base) cut_.early.push_back(vertex);
        }
        for (const Side side : both_sides) {
            HalfOutline& half = of(side);
            half.base_phase = base;
            for (const Edge& edge : std::exchange(half.after_base, {})) {
                (std::min(ready(edge, side), last_phase_) <= base ? half.before_base
                                                                  : half.after_base)
                    .push_back(edge);
            }
        }
        std::ranges::copy(lopsided_edges_, std::back_inserter(of(Side::upper).after_base));
    }

    // With a flip, only one of each two slices is counted.
    void weigh(const Halt& halt) {
        const double share = cut_.flip ? 0.5 : 1;
        for (Half& half : cut_.halves) {
            half.order.cost = rough_cost(half.order, half.order.taken, halt);
            const double base = rough_cost(half.order, half.base, halt).work();
            cut_.base_work += share * base;
            const double join = Cut::steps_per_join * half.order.cost.last_counters;
            cut_.join_work += share * join;
            cut_.slice_work += share * (half.order.cost.work() - base + join);
        }
    }

    const CycleGraph& graph_;
    const MoveGraph& moves_;
    std::array<HalfOutline, 2> outlines_;
    std::array<std::vector<Phases>, 2> phases_;
    /// Nothing for the vertices of the cut.
    std::vector<std::optional<Side>> side_of_;
    std::vector<Edge> lopsided_edges_;
    int last_phase_ = 0;
    Cut cut_;
};

}  // namespace

std::vector<std::optional<int>> Half::slots_of(const std::vector<Vertex>& vertices,
                                               int turns) const {
    const std::vector<int> frontier = frontier_after(order, turns);
    std::vector<std::optional<int>> slots;
    for (const Vertex vertex : vertices) {
        const auto slot = std::ranges::find(frontier, turn_of[vertex]);
        slots.push_back(slot == frontier.end()
                            ? std::nullopt
                            : std::optional(static_cast<int>(slot - frontier.begin())));
    }
    return slots;
}

int Cut::most_ends() const {
    const auto frontier = [](const Half& half) {
        return static_cast<int>(frontier_after(half.order, half.order.taken).size());
    };
    return std::min(frontier(halves[0]), frontier(halves[1])) / 2 * 2;
}

RoughCost Cut::peak() const {
    const RoughCost& a = halves[0].order.cost;
    const RoughCost& b = halves[1].order.cost;
    return {std::max(a.frontier, b.frontier), std::max(a.counters, b.counters),
            std::max(a.profiles, b.profiles), std::max(a.peak_counters, b.peak_counters),
            std::max(a.peak_profiles, b.peak_profiles)};
}

std::optional<Cut> choose_cut(const CycleGraph& graph, const MoveGraph& moves, const Halt& halt) {
    if (!graph.is_board) return {};
    std::optional<std::vector<VertexMap>> symmetries;
    std::optional<Cut> best;
    double least = 0;
    for (int kind = 0; kind < square_order_kinds; ++kind) {
        halt.check();
        if (is_far_too_wide(moves, kind) || kind > from_the_other_end(kind)) continue;
        if (!symmetries) symmetries = symmetries_of(graph, moves, halt);
        std::optional<Cut> cut = Cutter(graph, moves, kind).run(*symmetries, halt);
        if (!cut || cut->peak().frontier >= max_slots - 1) continue;
        const double work = cut->base_work + cut->slice_work;
        if (best && work >= clearly_cheaper * least) continue;
        best = std::move(cut);
        least = work;
    }
    return best;
}

}  // namespace ktour
