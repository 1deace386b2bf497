#include "sweep/store/layer.hpp"

#include <algorithm>

namespace ktour {

Layer::Layer(Store& store, const ProfileSet& set, std::span<const ChunkLoad> loads,
             std::size_t most_bins)
    : store_(store), set_(set) {
    // Less than this is not worth handing to another thread.
    constexpr double least_work = 50'000;
    double total = 0;
    for (const ChunkLoad& load : loads) total += load.work;
    // Any two neighbouring bins hold more than the target, which bounds their number.
    const double target = std::max(least_work, 2 * total / static_cast<double>(most_bins - 1));

    std::uint32_t last = 0;
    double work = 0;
    part_of_chunk_.reserve(loads.size());
    for (const ChunkLoad& load : loads) {
        if (work > 0 && load.work > 0 && work + load.work > target && last + 1 < most_bins) {
            ++last;
            work = 0;
        }
        work += load.work;
        part_of_chunk_.push_back(last);
    }
    parts_ = std::vector<Part>(last + 1);
    for (std::size_t chunk = 0; chunk < loads.size(); ++chunk) {
        Part& part = parts_[part_of_chunk_[chunk]];
        part.work += loads[chunk].work;
        part.room = std::max(part.room, loads[chunk].room());
        part.peak = std::max(part.peak, loads[chunk].peak);
    }
}

bool Layer::knows(Profile profile) const {
    return set_.chunks.find(profile.within(~set_.touched)) != ProfileIndex::absent &&
           set_.states.find(profile.within(set_.touched)) != ProfileIndex::absent;
}

Layer::Part& Layer::part_of(Profile profile) {
    return parts_[part_of_chunk_[set_.chunks.find(profile.within(~set_.touched))]];
}

void Layer::add_header(Part& part, const BlockHeader& header) {
    part.bits = std::max<std::uint64_t>(part.bits, header.bits);
    store_.append(part.bin, std::as_bytes(std::span(&header, 1)));
}

Bin& Layer::add_header(const BlockHeader& header) {
    Part& part = part_of(header.profile);
    add_header(part, header);
    return part.bin;
}

void Layer::add(const BlockHeader& header, std::span<const std::byte> counters) {
    Part& part = part_of(header.profile);
    const std::lock_guard lock(part.mutex);
    add_header(part, header);
    store_.append(part.bin, counters);
}

void Layer::clear() {
    for (Part& part : parts_) store_.release(part.bin);
}

Bytes Layer::bytes() const {
    Bytes total = 0;
    for (const Part& part : parts_) total += part.bin.bytes;
    return total;
}

}  // namespace ktour
