// A layer in the store. Blocks arrive in any order, and are sorted into bins by what their next use
// needs to have together: the chunks of a leg, the patterns of slices or the partners in a join.
#pragma once

#include "sweep/route/pruning.hpp"
#include "sweep/store/bin_writer.hpp"
#include "sweep/store/blocks.hpp"

namespace ktour {

[[nodiscard]] inline std::size_t only_bin(Profile /*profile*/) { return 0; }

struct Sorting {
    std::size_t bins = 1;
    std::function<std::size_t(Profile)> bin_of = only_bin;
    /// As in Blocks.
    Slots keyed = 0;
    std::vector<Profile> keys{};
    /// For a leg, of each bin: the work on all its chunks, and the most of any one's other figures.
    std::vector<ChunkLoad> loads{};
};

/// A bin is a few small chunks or one large one. There are at most `most_bins`, which is 2 or more.
[[nodiscard]] Sorting by_chunks(const LiveLeg& leg, std::size_t most_bins);

/// Spreads profiles evenly over so many bins.
[[nodiscard]] inline std::size_t spread_profile(Profile profile, std::size_t bins) {
    return (profile.hash() >> 32) * bins >> 32;
}

[[nodiscard]] Sorting evenly(std::size_t bins);

class Layer final : public Blocks {
public:
    Layer(Store& store, Sorting sorting);
    Layer(const Layer&) = delete;
    Layer& operator=(const Layer&) = delete;
    ~Layer() override { store_.withdraw(bins_); }

    // Any thread may add.
    [[nodiscard]] Bin& bin_for(Profile profile) { return bins_.all[sorting_.bin_of(profile)]; }
    /// Writes the header.
    [[nodiscard]] BinWriter begin_block(const BlockHeader& header, bool is_large = false) {
        BinWriter writer(store_, bin_for(header.profile), header, is_large);
        writer.write(std::as_bytes(std::span(&header, 1)));
        return writer;
    }
    Stretch add(const BlockHeader& header, std::span<const std::byte> counters) {
        BinWriter writer = begin_block(header);
        writer.write(counters);
        writer.close();
        return writer.stretch();
    }
    /// Takes back blocks that were added whole. From then on the layer serves only as Blocks.
    void retract(std::span<const Stretch> blocks);

    [[nodiscard]] const Sorting& sorting() const { return sorting_; }
    [[nodiscard]] const Bin& operator[](std::size_t bin) const { return bins_.all[bin]; }
    [[nodiscard]] std::size_t bins() const override { return bins_.all.size(); }
    [[nodiscard]] Bytes bytes_in(std::size_t bin) const override;
    void stream(std::size_t bin, const ByteSink& sink) const override;
    [[nodiscard]] std::vector<BinPart> parts_of(std::size_t bin) const override;
    void stream_part(const BinPart& part, const ByteSink& sink) const override;
    [[nodiscard]] Store& store() const { return store_; }
    void clear(std::size_t bin) { store_.clear(bins_.all[bin]); }

    void set_needed(Needed needed) { bins_.needed = needed; }

private:
    Store& store_;
    Sorting sorting_;
    Store::Bins bins_;
    Mutex mutex_;
    /// For a bin, the lengths of stretches by their starts.
    std::map<const Bin*, std::map<Bytes, Bytes>> retracted_;
};

}  // namespace ktour
