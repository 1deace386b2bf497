#include "sweep/waves.hpp"

#include <algorithm>
#include <numeric>

namespace ktour {

Bytes Wave::room() const { return std::reduce(benches.begin(), benches.end()); }

Wave whole_wave(std::span<const BinNeeds> bins, int threads) {
    double total = 0;
    for (const BinNeeds& bin : bins) total += bin.work;
    // The bins too large for a bench are at most half of what the larger benches will get through.
    // That leaves a margin, as work on a large bin misses the cache.
    const double share = total / threads / 2;
    Wave wave{bins.size(), {}};
    double above = 0;
    for (const BinNeeds& bin : bins) {
        const auto benches = static_cast<int>(wave.benches.size());
        above += bin.work;
        if (benches < threads && above >= share * benches) wave.benches.push_back(bin.room);
    }
    return wave;
}

Wave next_wave(std::span<const BinNeeds> bins, int threads, Bytes room) {
    if (Wave whole = whole_wave(bins, threads); whole.room() <= room) return whole;
    const Bytes workers = room / bins.front().room;
    const Bytes more = std::min<Bytes>(threads, 2 * workers);
    const auto end =
        std::ranges::find_if(bins, [&](const BinNeeds& bin) { return room / bin.room >= more; });
    return {static_cast<std::size_t>(end - bins.begin()),
            std::vector<Bytes>(workers, bins.front().room)};
}

}  // namespace ktour
