#include "sweep/forecast/survey.hpp"

#include <cmath>
#include <set>

namespace ktour {
namespace {

/// The number of ways for some members to have their moves, whatever their colours.
double combinations(const std::vector<Member>& members) {
    double all = 1;
    for (const Member& member : members) {
        std::set<int> moves;
        for (const Member::Option option : member.options) moves.insert(option.moves);
        all *= static_cast<double>(moves.size());
    }
    return all;
}

}  // namespace

Survey::Survey(const SweepOrder& order, const LegRange& range, double care, Runtime& runtime)
    : touched_(range.touched),
      sampler_(order, range.last, runtime.halt),
      legs_(cut_into_legs(order, range, runtime.halt)),
      sizes_(legs_.turns.size()) {
    // A sample takes about as long as 5,000 counters' steps, and all may take a 300th of the pass.
    constexpr double work_per_sample = 300 * 5000;
    constexpr double least_samples = 8;
    constexpr double most_samples = 400;
    constexpr double most_in_all = 40'000;
    const std::vector<std::size_t> model = models();
    std::vector<std::size_t> fresh;
    for (std::size_t leg = 0; leg < model.size(); ++leg) {
        if (model[leg] == leg) fresh.push_back(leg);
    }
    const double in_all = std::min(most_in_all, order.cost.work() / work_per_sample);
    const double samples =
        care * std::clamp(in_all / static_cast<double>(fresh.size() * (most_steps - 1)),
                          least_samples, most_samples);
    runtime.arena.divide(fresh.size(), [&](std::size_t item, std::size_t) {
        sizes_[fresh[item]] = measure(fresh[item], static_cast<int>(samples), runtime.arena);
    });
    for (std::size_t leg = 0; leg < model.size(); ++leg) {
        if (model[leg] == leg) continue;
        LegSize& size = sizes_[leg] = sizes_[model[leg]];
        const double bits =
            std::max(0.0, sampler_.bits_gained(legs_.turns[model[leg]], legs_.turns[leg]));
        size.first.bits += bits;
        size.first.bytes += size.first.live.counters * bits / 8;
        size.repeats = true;
    }
    fold(order);
}

// Near the start blocks are still sparse, and near the end few profiles are live.
std::vector<std::size_t> Survey::models() const {
    std::vector<std::size_t> model;
    std::map<std::size_t, std::size_t> first_of_shape;
    for (std::size_t leg = 0; leg < sizes_.size(); ++leg) {
        const int turn = legs_.turns[leg];
        const bool is_settled = turn >= legs_.turns.front() + 2 * sampler_.horizon() &&
                                turn + sampler_.horizon() <= legs_.turns.back();
        model.push_back(is_settled ? first_of_shape.emplace(legs_.sequence[leg], leg).first->second
                                   : leg);
    }
    return model;
}

LegSize Survey::measure(std::size_t leg, int samples, Arena& arena) const {
    const int first = legs_.turns[leg];
    const std::size_t steps = legs_[leg].steps.size();
    std::vector<LayerSize> layers(steps + 1);
    arena.divide(layers.size(), [&](std::size_t step, std::size_t) {
        layers[step] = sampler_.size(
            first + static_cast<int>(step), samples,
            step == 0 ? LayerSampler::Detail::weighed : LayerSampler::Detail::counted);
    });
    LegSize size{layers.front(), {}};
    for (std::size_t step = 0; step < steps; ++step) {
        size.stepped += layers[step + 1].live;
        size.exits += layers[step + 1].live.counters *
                      static_cast<double>(legs_[leg].steps[step].exits.size());
    }
    size.exits /= std::max(1.0, size.stepped.counters);

    // The slots of a leg are in the order of the members of its first frontier.
    const Frontier at_first = sampler_.frontier(first);
    const SlotMap slots = spread_over(legs_.frontiers[leg]);
    std::vector<Member> untouched;
    for (std::size_t member = 0; member < at_first.members.size(); ++member) {
        if ((legs_[leg].touched & slot_bit(slots[member])) == 0)
            untouched.push_back(at_first.members[member]);
    }
    size.chunks = std::min(combinations(untouched), size.first.live.profiles);
    for (std::size_t step = 0; step <= steps; ++step) {
        Frontier frontier = sampler_.frontier(first + static_cast<int>(step));
        const Mixes mixes(frontier);
        const double states =
            std::min(combinations(frontier.members) / std::max(1.0, combinations(untouched)),
                     layers[step].live.profiles);
        size.states += states;
        size.most_states = std::max(size.most_states, states);
        size.most_ends = std::max(size.most_ends, mixes.most_ends());
        for (const Member& member : untouched) {
            if (std::ranges::count(member.options, 1, &Member::Option::moves) > 0)
                frontier.limit(member.turn, 1, 1);
        }
        size.largest_chunk =
            std::max(size.largest_chunk, (layers[step].live / mixes.amount()).counters *
                                             Mixes(frontier).amount().counters);
    }
    return size;
}

// A fold keeps one of each two chunks that are images of each other, and further legs bring the
// rest back. About the root of their number are their own images.
void Survey::fold(const SweepOrder& order) {
    constexpr double regrowth = 1.5;
    // A parity that is still open doubles the profiles.
    const double parities = order.needs_odd && order.odd_edges > 1 ? 2 : 1;
    double kept = 1;
    for (std::size_t leg = 0; leg < sizes_.size(); ++leg) {
        const bool is_folded =
            leg > 0 ? legs_[leg - 1].mirrored.has_value()
                    : legs_.turns[0] > 0 && order.turns[legs_.turns[0] - 1].mirror >= 0;
        LegSize& size = sizes_[leg];
        const double folded = 0.5 + 0.5 / std::sqrt(std::max(1.0, size.chunks));
        // A block and its image are stored apart, if both arrive.
        const double stored = !is_folded ? std::min(1.0, kept * regrowth) : leg > 0 ? kept : folded;
        kept = is_folded ? folded : stored;
        size.first.live = parities * kept * size.first.live;
        size.first.bytes *= parities * stored;
        size.stepped = parities * kept * size.stepped;
    }
}

}  // namespace ktour
