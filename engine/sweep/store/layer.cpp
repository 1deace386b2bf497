#include "sweep/store/layer.hpp"

namespace ktour {

Sorting by_chunks(const LiveLeg& leg, std::size_t most_bins) {
    // A tenth of a millisecond. Less is not worth handing to another thread.
    constexpr double least_work = 50'000;
    // Any two neighbouring bins hold more than the target, which bounds their number.
    const double target = std::max(least_work, 2 * leg.work / static_cast<double>(most_bins - 1));
    std::vector<ChunkLoad> bins(1);
    std::vector<std::uint32_t> bin_of_chunk;
    bin_of_chunk.reserve(leg.loads.size());
    for (const ChunkLoad& load : leg.loads) {
        const float work = bins.back().work;
        if (work > 0 && load.work > 0 && work + load.work > target && bins.size() < most_bins)
            bins.emplace_back();
        ChunkLoad& bin = bins.back();
        bin = {bin.work + load.work, std::max(bin.peak, load.peak), std::max(bin.tile, load.tile)};
        bin_of_chunk.push_back(static_cast<std::uint32_t>(bins.size() - 1));
    }
    const auto bin_of = [&set = *leg.reached->from,
                         table = std::move(bin_of_chunk)](Profile profile) {
        return table[set.chunks.find(profile.within(~set.touched))];
    };
    return {.bins = bins.size(), .bin_of = bin_of, .loads = std::move(bins)};
}

Sorting evenly(std::size_t bins) {
    return {bins, [bins](Profile profile) { return spread_profile(profile, bins); }};
}

Layer::Layer(Store& store, Sorting sorting)
    : store_(store), sorting_(std::move(sorting)), bins_{std::vector<Bin>(sorting_.bins)} {
    copies = 0;
    keyed = sorting_.keyed;
    keys = sorting_.keys;
    store.enrol(bins_);
}

std::span<const std::byte> Layer::read(std::size_t bin, std::byte* buffer) const {
    store_.read(bins_.all[bin], buffer);
    return {buffer, bytes_in(bin)};
}

}  // namespace ktour
