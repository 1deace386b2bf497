// Takes one worker's blocks into a layer, the small ones a few at a time.
//
// Adding a block waits for memory three times: for its bin, for its page, and for its place in
// that. Done for several blocks in turn, those waits overlap.
#pragma once

#include "sweep/store/packing.hpp"

namespace ktour {

class Courier {
public:
    /// Unless `receipts` is null, it gets the stretch of each block that has gone in.
    Courier(Layer& layer, std::vector<Stretch>* receipts) : layer_(layer), receipts_(receipts) {}

    /// As `add_block`, but the block may wait for `finish`.
    template <class Word>
    void add(BlockHeader header, Word* block, Word* spare, CounterFormat format,
             const Divider& divider) {
        const int ends = header.profile.ends();
        if (divider.divides(ends) || pairings[ends] * format.bytes() > largest_parcel) {
            const std::optional<Added> added =
                add_block(layer_, header, block, spare, format, divider);
            if (added && receipts_ != nullptr) receipts_->push_back(added->stretch);
            return;
        }
        const std::span<const std::byte> counters = pack_block(header, block, spare, format);
        if (header.bits == 0 && header.check == Residue()) return;
        if (!counters.empty()) std::memcpy(&bag_[filled_], counters.data(), counters.size());
        parcels_[count_++] = {header, &bag_[std::exchange(filled_, filled_ + counters.size())]};
        if (count_ == parcels_.size() || filled_ + largest_parcel > bag_.size()) finish();
    }

    /// Blocks that still wait when it is destroyed are dropped.
    void finish();

private:
    struct Parcel {
        BlockHeader header;
        const std::byte* counters;
    };

    /// About as many waits as a core can have at once, and a part of its first cache.
    static constexpr std::size_t most_parcels = 16;
    static constexpr std::size_t largest_parcel = 4 << 10;

    Layer& layer_;
    std::vector<Stretch>* receipts_;
    std::array<Parcel, most_parcels> parcels_;
    std::size_t count_ = 0;
    std::array<std::byte, 3 * largest_parcel> bag_;
    std::size_t filled_ = 0;
};

}  // namespace ktour
