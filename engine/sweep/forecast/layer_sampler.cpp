#include "sweep/forecast/layer_sampler.hpp"

#include <cmath>
#include <map>

#include "sweep/kernel/sparse_block.hpp"
#include "sweep/route/legs.hpp"

namespace ktour {
namespace {

/// Of a square's moves, about one in three is made.
constexpr double usual_odds = 0.5;
/// Ways with a cycle are no partial tours, and take about a twentieth of the bits.
constexpr double without_cycles = 0.95;

struct BlockSize {
    double bits;
    double bytes;
};

/// For a block whose counters add up to a number of so many bits.
BlockSize block_size(int ends, double bits_of_sum) {
    // Pairings of near ends are the most common by far. These fit blocks of 10 to 18 ends: the
    // largest counter is the sum over the root of their number, unless the sum is small, and half
    // of the counters are zero when their mean is 4.
    const auto counters = static_cast<double>(pairings[ends]);
    const double bits = std::max(1 + 0.3 * bits_of_sum, bits_of_sum - std::log2(counters) / 2);
    const double width = std::ceil(bits / 8);
    const double zeros_per_entry = std::pow(4 * counters * std::exp2(-bits_of_sum), 0.8);
    const double entries = counters / (1 + zeros_per_entry);
    const auto count = static_cast<std::size_t>(counters);
    const bool is_listed =
        may_be_sparse(count, CounterFormat::word_for(0)) &&
        is_sparse(count, static_cast<std::size_t>(entries), static_cast<std::size_t>(width));
    return {bits,
            sizeof(BlockHeader) +
                (is_listed ? entries * (1 + width) + 0.7 * counters / long_gap : counters * width)};
}

}  // namespace

/// The edges of some turns as a region, whose first vertices are the members of a frontier.
struct LayerSampler::Window {
    Region region;
    /// If no member has a move.
    Region::Needs needs{};
    /// What each move of a member adds to its need: 1 before the frontier, and -1 after it.
    int direction = 1;
    Region::Beliefs beliefs{};
    /// What the earlier turns add to the region's bits.
    double bits_outside = 0;

    [[nodiscard]] Region::Needs needs_of(const std::vector<int>& mix) const {
        Region::Needs own = needs;
        for (std::size_t member = 0; member < mix.size(); ++member)
            own[member] += direction * mix[member];
        return own;
    }

    [[nodiscard]] double bits_of(const std::vector<int>& mix) const {
        constexpr int rounds = 12;
        const Region::Needs own = needs_of(mix);
        Region::Beliefs fitted = beliefs;
        region.propagate(own, fitted, rounds);
        return without_cycles * std::max(0.0, bits_outside + region.bits(own, fitted)) + 1;
    }
};

LayerSampler::LayerSampler(const SweepOrder& order, int last, const Halt& halt)
    : order_(order),
      last_(last),
      halt_(halt),
      horizon_(2 * std::max(order.cost.frontier, most_steps)),
      vertices_(order.turns.size()) {
    list_edges();
    weigh_all_turns();
}

void LayerSampler::list_edges() {
    const std::vector<Turn>& turns = order_.turns;
    const auto sign = [&](int turn) { return turns[turn].colour == Colour::light ? 1 : -1; };
    bool changes_colour = true;
    for (int turn = 0; turn < order_.taken; ++turn) {
        const int from = turns[turn].on_behalf_of.value_or(turn);
        for (const Onward edge : turns[turn].onward) {
            const bool is_required =
                edge.required || (edge.odd && order_.needs_odd && order_.odd_edges == 1);
            const auto [square, other] = std::minmax(from, edge.to);
            if (other == order_.hub()) {
                hub_edges_.emplace_back(turn, square, is_required);
            } else if (sign(square) == sign(other)) {
                changes_colour = false;
            }
            for (int end = 2 * static_cast<int>(edges_.size()); const int vertex : {from, edge.to})
                is_required ? vertices_[vertex].required.push_back(turn)
                            : vertices_[vertex].ends.push_back(end++);
            if (!is_required) edges_.push_back({from, edge.to, turn});
        }
        first_edge_.push_back(static_cast<int>(edges_.size()));
    }
    for (int turn = 0; turn <= order_.hub(); ++turn) {
        Vertex& vertex = vertices_[turn];
        vertex.undecided =
            turns[turn].edges - static_cast<int>(vertex.ends.size() + vertex.required.size());
        if (changes_colour && turns[turn].edges > 0 && turn < order_.hub())
            vertex.sign = sign(turn);
        surplus_.push_back(surplus_.back() + 2 * vertex.sign);
    }
}

void LayerSampler::weigh_all_turns() {
    constexpr int rounds = 24;
    Region all(static_cast<int>(vertices_.size()));
    for (const FreeEdge& edge : edges_) all.add_edge(edge.a, edge.b);
    Region::Needs needs;
    for (int vertex = 0; vertex < std::ssize(vertices_); ++vertex) {
        for (int edge = 0; edge < vertices_[vertex].undecided; ++edge)
            all.add_outer_edge(vertex, usual_odds);
        needs.push_back(std::max(0, 2 - moves_required(vertex, 0, order_.taken)));
    }
    beliefs_.assign(2 * edges_.size(), usual_odds);
    for (int round = 0; round < rounds; ++round) {
        halt_.check();
        all.propagate(needs, beliefs_, 1);
    }
    for (int turn = 0; turn < order_.taken; ++turn) {
        vertex_bits_.push_back(vertex_bits_.back() +
                               all.bits_of_vertex(turn, needs[turn], beliefs_));
        double& bits = edge_bits_.emplace_back(double{edge_bits_.back()});
        for (int edge = first_edge_[turn]; edge < first_edge_[turn + 1]; ++edge)
            bits += Region::bits_of_edge(edge, beliefs_);
    }
}

double LayerSampler::bits_gained(int from, int to) const {
    return without_cycles *
           (vertex_bits_[to] - vertex_bits_[from] + edge_bits_[to] - edge_bits_[from]);
}

int LayerSampler::moves_required(int vertex, int first, int end) const {
    return static_cast<int>(std::ranges::count_if(
        vertices_[vertex].required, [&](int turn) { return first <= turn && turn < end; }));
}

int LayerSampler::edges_left(int vertex, int turns) const {
    return moves_required(vertex, turns, order_.taken) +
           static_cast<int>(std::ranges::count_if(
               vertices_[vertex].ends, [&](int end) { return edges_[end / 2].turn >= turns; }));
}

Member LayerSampler::member(int vertex, int turns) const {
    const int required = moves_required(vertex, 0, turns);
    const int left = edges_left(vertex, turns) + vertices_[vertex].undecided;
    const int most = std::min(2, order_.turns[vertex].edges - left);
    Member result{vertex};
    for (int moves = std::max(required, 2 - left); moves <= most; ++moves)
        result.options.push_back({moves, moves * vertices_[vertex].sign});
    return result;
}

// A move to the hub counts for the colour that it does not come from.
Member LayerSampler::hub(int turns) const {
    std::array<int, 3> decided{};
    std::array<int, 3> required{};
    for (const auto& [turn, square, is_required] : hub_edges_) {
        if (turn >= turns) break;
        ++decided[vertices_[square].sign + 1];
        required[vertices_[square].sign + 1] += is_required ? 1 : 0;
    }
    Member result{order_.hub()};
    for (const Member::Option option : member(order_.hub(), turns).options) {
        if (decided[1] > 0) result.options.push_back(option);
        for (int light = required[2]; light <= decided[2] && decided[1] == 0; ++light) {
            const int dark = option.moves - light;
            if (dark < required[0]) break;
            const bool can_end = last_ < order_.hub() ||
                                 std::abs(surplus_.back() + dark - light) <= 2 - option.moves;
            if (dark <= decided[0] && can_end)
                result.options.push_back({option.moves, dark - light});
        }
    }
    return result;
}

Frontier LayerSampler::frontier(int turns) const {
    Frontier result{{}, -surplus_[turns]};
    for (const int vertex : frontier_after(order_, turns))
        result.members.push_back(vertex == order_.hub() ? hub(turns) : member(vertex, turns));
    return result;
}

// The turns from `first` up to `end` lie just before those that are taken, or just after them.
LayerSampler::Window LayerSampler::window(const Frontier& frontier, int turns, int first,
                                          int end) const {
    const bool is_before = first < turns || turns == 0;
    std::map<int, int> places;
    const auto place_of = [&](int vertex) {
        return places.emplace(vertex, static_cast<int>(places.size())).first->second;
    };
    for (const Member& member : frontier.members) place_of(member.turn);
    const std::span edges(edges_.data() + first_edge_[first], edges_.data() + first_edge_[end]);
    for (const FreeEdge& edge : edges) {
        place_of(edge.a);
        place_of(edge.b);
    }
    Window result{Region(static_cast<int>(places.size())), Region::Needs(places.size()),
                  is_before ? 1 : -1};
    for (const FreeEdge& edge : edges) result.region.add_edge(places[edge.a], places[edge.b]);
    result.beliefs.assign(beliefs_.begin() + 2 * std::ptrdiff_t{first_edge_[first]},
                          beliefs_.begin() + 2 * std::ptrdiff_t{first_edge_[end]});
    result.bits_outside = vertex_bits_[turns] + edge_bits_[first];
    for (const auto& [vertex, place] : places) {
        for (const int own : vertices_[vertex].ends) {
            const int turn = edges_[own / 2].turn;
            if (is_before ? turn < first : turn >= end)
                result.region.add_outer_edge(place, beliefs_[own]);
        }
        for (int edge = 0; !is_before && edge < vertices_[vertex].undecided; ++edge)
            result.region.add_outer_edge(place, usual_odds);
        if (vertex < turns) result.bits_outside -= vertex_bits_[vertex + 1] - vertex_bits_[vertex];
        result.needs[place] = is_before
                                  ? (vertex < turns ? 2 : 0) - moves_required(vertex, 0, turns)
                                  : 2 - moves_required(vertex, turns, order_.taken);
    }
    return result;
}

LayerSize LayerSampler::size(int turns, int samples, Detail detail) const {
    const Frontier own = frontier(turns);
    const Mixes mixes(own);
    const Amount all = mixes.amount();
    if (all.profiles == 0) return {};
    const Window before = window(own, turns, std::max(0, turns - horizon_), turns);
    const Window after = window(own, turns, turns, std::min(last_, turns + horizon_));
    Random random(turns);
    LayerSize sum;
    Amount drawn;
    // Half of the sample goes where the profiles are, and half where the counters are.
    double owed = random.fraction();
    for (int ends = 0; ends <= mixes.most_ends(); ends += 2) {
        const Amount block{1, static_cast<double>(pairings[ends])};
        const Amount share = mixes.profiles_with(ends) * block / all;
        const double draws = samples * (share.profiles + share.counters) / 2;
        const auto count = static_cast<int>(owed + draws);
        owed += draws - count;
        for (int draw = 0; draw < count; ++draw) {
            halt_.check();
            const double weight = mixes.profiles_with(ends) / draws;
            const std::vector<int> mix = mixes.draw(ends, random);
            drawn += weight * block;
            if (!before.region.can_meet(before.needs_of(mix)) ||
                !after.region.can_meet(after.needs_of(mix)))
                continue;
            sum.live += weight * block;
            if (detail == Detail::counted) continue;
            const BlockSize size = block_size(ends, before.bits_of(mix));
            sum.bytes += weight * size.bytes;
            sum.bits += weight * block.counters * size.bits;
        }
    }
    if (sum.live.profiles == 0) return {};
    return {sum.live / drawn * all, sum.bytes / drawn.counters * all.counters,
            sum.bits / sum.live.counters};
}

}  // namespace ktour
