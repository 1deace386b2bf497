#include "sweep/route/share.hpp"

#include "runtime/digest.hpp"

namespace ktour {
namespace {

/// Sorts chunks by their degrees slot by slot, so that a run of them agrees on the first few slots
/// and has ancestors and descendants in common.
std::uint64_t degree_order(Profile chunk) {
    std::uint64_t key = 0;
    for (int slot = 0; slot < max_slots; ++slot) key = key << 2 | chunk.degree(slot);
    return key;
}

}  // namespace

Share share_of(const Route& route, Shard shard) {
    const auto dearest = std::ranges::max_element(route.legs(), {}, &LiveLeg::work);
    const std::size_t number = dearest - route.legs().begin();
    const LiveLeg& leg = **dearest;
    const ProfileSet& layer = *leg.reached->from;
    std::vector<std::pair<std::uint64_t, std::size_t>> chunks;
    for (std::size_t chunk = 0; chunk < layer.chunks.size(); ++chunk) {
        if (leg.loads[chunk].peak > 0)
            chunks.emplace_back(degree_order(layer.chunks[chunk]), chunk);
    }
    std::ranges::sort(chunks);

    const Slots frontier = route.layout().frontiers[number];
    const SlotMap to_frontier = inverse(spread_over(frontier));
    Filter filter{Profile(frontier & ~layer.touched, 0).moved(to_frontier).one(), {}};
    Digest digest;
    digest.add_number(digest_of(route.layout()));
    digest.add_number(number);
    double before = 0;
    for (const auto& [order, chunk] : chunks) {
        const int index =
            std::min(static_cast<int>(before / leg.work * shard.count), shard.count - 1) + 1;
        if (index == shard.index) filter.allowed.push_back(layer.chunks[chunk].moved(to_frontier));
        digest.add_number(order);
        digest.add_number(index);
        before += leg.loads[chunk].work;
    }
    std::ranges::sort(filter.allowed);
    return {route.layout().turns[number], std::move(filter), digest.value()};
}

}  // namespace ktour
