#include "sweep/store/layer.hpp"

namespace ktour {

Sorting by_chunks(const LiveLeg& leg, std::size_t most_bins) {
    // A tenth of a millisecond. Less is not worth handing to another thread.
    constexpr double least_work = 50'000;
    // Small blocks take up to three times as long as their work says.
    const auto time_of = [](const ChunkLoad& load) {
        return double{load.work} * std::clamp((14 - load.most_ends) / 2, 1, 3);
    };
    double all = 0;
    for (const ChunkLoad& load : leg.loads) all += time_of(load);
    // Any two neighbouring bins hold more than the target, which bounds their number.
    const double target = std::max(least_work, 2 * all / static_cast<double>(most_bins - 1));
    std::vector<ChunkLoad> bins(1);
    std::vector<std::uint32_t> bin_of_chunk;
    bin_of_chunk.reserve(leg.loads.size());
    double in_bin = 0;
    for (const ChunkLoad& load : leg.loads) {
        const double time = time_of(load);
        if (in_bin > 0 && time > 0 && in_bin + time > target && bins.size() < most_bins) {
            bins.emplace_back();
            in_bin = 0;
        }
        in_bin += time;
        bins.back().add(load);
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

void Layer::retract(std::span<const Stretch> blocks) {
    const std::lock_guard lock(mutex_);
    for (const Stretch& block : blocks) retracted_[block.bin].emplace(block.at, block.bytes);
}

Bytes Layer::bytes_in(std::size_t bin) const {
    Bytes bytes = bins_.all[bin].bytes();
    if (const auto gaps = retracted_.find(&bins_.all[bin]); gaps != retracted_.end()) {
        for (const auto& [at, length] : gaps->second) bytes -= length;
    }
    return bytes;
}

// A large block says where it starts.
std::vector<BinPart> Layer::parts_of(std::size_t bin) const {
    // Copying so much takes about half a millisecond.
    constexpr Bytes enough = 1 << 20;
    if (!retracted_.empty()) return {{bin}};
    std::vector<BinPart> parts{{bin, 0, bins_.all[bin].bytes()}};
    for (const LargeBlock* const block : bins_.all[bin].large_blocks()) {
        if (block->at - parts.back().from >= enough)
            parts.push_back({bin, block->at, std::exchange(parts.back().end, block->at)});
    }
    return parts;
}

void Layer::stream_part(const BinPart& part, const ByteSink& sink) const {
    if (!part.end) return stream(part.bin, sink);
    store_.stream(bins_.all[part.bin], part.from, *part.end - part.from, sink);
}

void Layer::stream(std::size_t bin, const ByteSink& sink) const {
    const Bin& own = bins_.all[bin];
    Bytes from = 0;
    if (const auto gaps = retracted_.find(&own); gaps != retracted_.end()) {
        for (const auto& [at, length] : gaps->second) {
            store_.stream(own, from, at - from, sink);
            from = at + length;
        }
    }
    store_.stream(own, from, own.bytes() - from, sink);
}

}  // namespace ktour
