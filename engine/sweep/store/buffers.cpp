#include "sweep/store/buffers.hpp"

#include <algorithm>
#include <numeric>

namespace ktour {

Bytes Round::room() const { return std::reduce(buffers.begin(), buffers.end()); }

Round single_round(std::span<const BinNeeds> bins, int threads) {
    double total = 0;
    for (const BinNeeds& bin : bins) total += bin.work;
    // The bins too large for a buffer are at most half of what the larger buffers will get through.
    // That leaves a margin, as work on a large bin misses the cache.
    const double share = total / threads / 2;
    Round round{bins.size(), {}};
    double above = 0;
    for (const BinNeeds& bin : bins) {
        const auto buffers = static_cast<int>(round.buffers.size());
        above += bin.work;
        if (buffers < threads && above >= share * buffers) round.buffers.push_back(bin.room);
    }
    return round;
}

Round next_round(std::span<const BinNeeds> bins, int threads, Bytes room) {
    if (Round whole = single_round(bins, threads); whole.room() <= room) return whole;
    const Bytes workers = room / bins.front().room;
    const Bytes more = std::min<Bytes>(threads, 2 * workers);
    const auto end =
        std::ranges::find_if(bins, [&](const BinNeeds& bin) { return room / bin.room >= more; });
    return {static_cast<std::size_t>(end - bins.begin()),
            std::vector<Bytes>(workers, bins.front().room)};
}

}  // namespace ktour
