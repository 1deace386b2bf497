// The blocks of counters at the start of one leg, sorted into bins by their chunks.
//
// A chunk of one leg feeds many chunks of the next, so blocks arrive in any order, each under its
// own header. A bin is a few small chunks or one large one, and is a worker's unit of work.
#pragma once

#include <mutex>
#include <vector>

#include "sweep/kernel/counter_format.hpp"
#include "sweep/route/profile_passes.hpp"
#include "sweep/store/store.hpp"

namespace ktour {

class Layer {
public:
    struct alignas(64) Part {
        Bin bin;
        std::mutex mutex;
        /// The length of its largest counter so far.
        std::uint64_t bits = 0;
        /// From the plan: the work on all its chunks, and the most of any one's room and peak.
        double work = 0;
        std::uint64_t room = 0;
        std::uint64_t peak = 0;
    };

    /// `loads` has an entry for each chunk of `set`. There are at most `most_bins`, and at least 2.
    Layer(Store& store, const ProfileSet& set, std::span<const ChunkLoad> loads,
          std::size_t most_bins);

    /// Whether this is the profile of a chunk and a state that the layer knows.
    [[nodiscard]] bool knows(Profile profile) const;

    /// The place among the parts of a chunk of the set.
    [[nodiscard]] std::size_t part_of_chunk(std::uint32_t chunk) const {
        return part_of_chunk_[chunk];
    }

    /// Any thread may call this.
    void add(const BlockHeader& header, std::span<const std::byte> counters);
    /// Adds a header whose counters follow piece by piece, through Store::append on the bin.
    Bin& add_header(const BlockHeader& header);

    [[nodiscard]] std::vector<Part>& parts() { return parts_; }
    [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }
    [[nodiscard]] Bytes bytes() const;
    /// Gives its blocks back to the store.
    void clear();

private:
    Part& part_of(Profile profile);
    void add_header(Part& part, const BlockHeader& header);

    Store& store_;
    const ProfileSet& set_;
    std::vector<std::uint32_t> part_of_chunk_;
    std::vector<Part> parts_;
};

}  // namespace ktour
