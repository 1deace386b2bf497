// The join of two halves' last layers: the number of tours that they make together.
//
// A profile above meets the one below that gives every vertex of the cut its second move. Both are
// sorted into bins of the same number, so each bin is joined alone, and neither layer need fit in
// memory. What is joined leaves both layers, so the rest can be saved and joined later.
#pragma once

#include "sweep/halves/cut.hpp"
#include "sweep/pass/pass.hpp"

namespace ktour {

class Join {
public:
    /// For layers of about so many bytes.
    Join(const Cut& cut, Storage& storage, double layer_bytes);
    Join(const Join&) = delete;
    Join& operator=(const Join&) = delete;

    /// For a half's last layer.
    [[nodiscard]] Sorting sorting(Side side) const;

    /// Empties the layers into `sum`, and says whether all is done. A pause lets the bins in hand
    /// finish first. Any thread may call `on_bin`, with the bytes that have left. Throws Halted,
    /// which leaves the bins in hand as they were, and Error for a block whose counters disagree
    /// with its residue.
    bool advance(Layer& upper, Layer& lower, BigCount& sum, const Halt& pause,
                 const std::function<void(Bytes)>& on_bin);

    /// From the sum once all is done.
    [[nodiscard]] BigCount cycles_in(const BigCount& sum) const;

private:
    struct Entry;
    class BinJoin;

    /// The profile that a block has, or needs above it, in the cut's own slots.
    [[nodiscard]] Profile above(Side side, Profile profile, const SlotMap& map) const;
    /// The same for the block and its mirror image.
    [[nodiscard]] Profile key_of(Side side, Profile profile) const;

    Storage& storage_;
    std::size_t bins_;
    /// The slots of the cut, and where each half's slots go among them: as they are, and mirrored.
    Slots slots_ = 0;
    std::array<SlotMap, 2> plain_{};
    std::optional<std::array<SlotMap, 2>> mirrored_;
};

}  // namespace ktour
