// A layer in the store. Blocks arrive in any order, and are sorted into bins by what their next use
// needs to have together: the chunks of a leg, the patterns of slices or the partners in a join.
#pragma once

#include "sweep/route/pruning.hpp"
#include "sweep/store/blocks.hpp"

namespace ktour {

[[nodiscard]] inline std::size_t only_bin(Profile /*profile*/) { return 0; }

struct Sorting {
    std::size_t bins = 1;
    std::function<std::size_t(Profile)> bin_of = only_bin;
    /// As in Blocks.
    Slots keyed = 0;
    std::vector<Profile> keys{};
    /// For a leg, of each bin: the work on all its chunks, and the most of any one's peak and tile.
    std::vector<ChunkLoad> loads{};
};

/// A bin is a few small chunks or one large one. There are at most `most_bins`, which is 2 or more.
[[nodiscard]] Sorting by_chunks(const LiveLeg& leg, std::size_t most_bins);

/// Spreads profiles evenly over so many bins.
[[nodiscard]] inline std::size_t spread_profile(Profile profile, std::size_t bins) {
    constexpr std::uint64_t odd_constant = 0x9e3779b97f4a7c15;
    const std::uint64_t mixed = profile.bits() * odd_constant;
    return ((mixed ^ mixed >> 32) * odd_constant >> 32) * bins >> 32;
}

[[nodiscard]] Sorting evenly(std::size_t bins);

class Layer final : public Blocks {
public:
    Layer(Store& store, Sorting sorting);
    Layer(const Layer&) = delete;
    Layer& operator=(const Layer&) = delete;
    ~Layer() override { store_.withdraw(bins_); }

    // Any thread may add.
    [[nodiscard]] BinWriter begin_block(const BlockHeader& header) {
        return {store_, bins_.all[sorting_.bin_of(header.profile)], header};
    }
    void add(const BlockHeader& header, std::span<const std::byte> counters) {
        begin_block(header).write(counters);
    }

    [[nodiscard]] const Sorting& sorting() const { return sorting_; }
    [[nodiscard]] const Bin& operator[](std::size_t bin) const { return bins_.all[bin]; }
    [[nodiscard]] std::size_t bins() const override { return bins_.all.size(); }
    [[nodiscard]] Bytes bytes_in(std::size_t bin) const override { return bins_.all[bin].bytes(); }
    void stream(std::size_t bin, const ByteSink& sink) const override {
        store_.stream(bins_.all[bin], sink);
    }
    /// Copies a bin to `buffer`.
    std::span<const std::byte> read(std::size_t bin, std::byte* buffer) const;
    void clear(std::size_t bin) { store_.clear(bins_.all[bin]); }

    /// While it rests nothing may be added, and it is the first to spill.
    void set_resting(bool rests) { bins_.rests = rests; }

private:
    Store& store_;
    Sorting sorting_;
    Store::Bins bins_;
};

}  // namespace ktour
