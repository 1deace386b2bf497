#include "sweep/halves/base.hpp"

#include "runtime/digest.hpp"

namespace ktour {

Sorting by_patterns(Slots sliced, std::size_t bins) {
    // More slots would give more patterns than a layer has bins.
    while (std::cmp_greater(std::popcount(sliced), usual_sliced)) sliced ^= std::bit_floor(sliced);
    std::vector<Profile> patterns(1);
    for (Slots rest = sliced; rest != 0; rest &= rest - 1) {
        for (const Profile pattern : std::exchange(patterns, {})) {
            const int slot = std::countr_zero(rest);
            patterns.insert(patterns.end(), {pattern, pattern.plus_move(slot),
                                             pattern.plus_move(slot).plus_move(slot)});
        }
    }
    const std::size_t each = std::max<std::size_t>(1, bins / patterns.size());
    const auto bin_of = [sliced, each](Profile profile) {
        std::size_t pattern = 0;
        for (Slots rest = sliced; rest != 0; rest &= rest - 1)
            pattern = 3 * pattern + profile.degree(std::countr_zero(rest));
        return pattern * each + spread_profile(profile, each);
    };
    Sorting sorting{patterns.size() * each, bin_of, sliced};
    for (const Profile pattern : patterns) sorting.keys.insert(sorting.keys.end(), each, pattern);
    return sorting;
}

std::uint64_t identity_of(const Half& half, Slots sliced, const Filter* only) {
    const SweepOrder& order = half.order;
    Digest digest;
    for (const std::uint64_t number : {digest_of_ranks(), std::uint64_t{sliced}})
        digest.add_number(number);
    for (const int number : {half.base, order.vertices, order.odd_edges, order.needs_odd ? 1 : 0}) {
        digest.add_number(number);
    }
    for (const Turn& turn : order.turns) {
        for (const int number : {turn.edges, turn.mirror, turn.on_behalf_of.value_or(-1)})
            digest.add_number(number);
        digest.add_number(turn.across);
        digest.add_number(turn.onward.size());
        for (const Onward edge : turn.onward)
            digest.add_number(edge_code(edge.to, edge.odd, edge.required));
    }
    for (const std::vector<int>& image : order.mirrors) digest.add(std::as_bytes(std::span(image)));
    if (only != nullptr) {
        digest.add_number(only->allowed.size());
        digest.add(std::as_bytes(std::span(only->allowed)));
    }
    return digest.value();
}

}  // namespace ktour
