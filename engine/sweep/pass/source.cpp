#include "sweep/pass/source.hpp"

#include "sweep/kernel/block_edits.hpp"
#include "sweep/kernel/sparse_block.hpp"

namespace ktour {
namespace {

class FirstLayer final : public Blocks {
public:
    [[nodiscard]] std::size_t bins() const override { return 1; }
    [[nodiscard]] Bytes bytes_in(std::size_t /*bin*/) const override {
        return sizeof(BlockHeader) + 1;
    }
    void stream(std::size_t /*bin*/, const ByteSink& sink) const override {
        const BlockHeader header{Profile(), Residue(1), 1};
        sink(std::as_bytes(std::span(&header, 1)));
        sink(std::array{std::byte{1}});
    }
};

/// Moves profiles to other slots.
class Reslotter {
public:
    explicit Reslotter(const SlotMap& map) : map_(map) {
        for (int slot = 0, last = -1; slot < max_slots; ++slot) {
            if (map[slot] == retired) continue;
            known_ |= slot_bit(slot);
            is_identity_ = is_identity_ && map[slot] == slot;
            keeps_order_ = keeps_order_ && std::exchange(last, map[slot]) < map[slot];
        }
    }

    [[nodiscard]] Profile operator()(Profile profile) const {
        if (profile.within(~known_) != Profile()) throw_damaged_layer();
        return is_identity_ ? profile : profile.moved(map_);
    }
    /// If not, the ends of a block get other numbers, and its pairings other ranks.
    [[nodiscard]] bool keeps_order() const { return keeps_order_; }

private:
    SlotMap map_;
    Slots known_ = 0;
    bool is_identity_ = true;
    bool keeps_order_ = true;
};

/// `header` has the new profile.
void add_renumbered(Layer& layer, BlockHeader header, std::vector<std::byte>& counters,
                    const EndNumbers& numbers) {
    constexpr int limb_bits = 32;
    const CounterFormat format{8, static_cast<int>(header.bits) / limb_bits + 1, limb_bits / 8};
    const BlockEdits<std::uint64_t, 0> edits(format.limbs, limb_bits);
    const int ends = header.profile.ends();
    std::vector<std::uint64_t> words(2 * edits.words(ends));
    std::uint64_t* block = words.data();
    std::uint64_t* spare = block + edits.words(ends);
    counters.resize(counters.size() + word_slack);
    unpack_block(Write::assign, block, header, counters.data(), format);
    if (ends > 2) edits.renumber(block, spare, ends, numbers);
    header.sparse_bytes = 0;
    const std::span<const std::byte> packed = pack_block(header, block, spare, format);
    layer.add(header, packed);
}

}  // namespace

Source first_layer() { return {std::make_shared<FirstLayer>()}; }

std::vector<std::size_t> bins_for(const Source& source, const Filter* filter) {
    const Blocks& blocks = *source.blocks;
    const Reslotter to_frontier(source.to_frontier);
    const Slots known = filter == nullptr ? 0 : to_frontier(Profile(blocks.keyed, 0)).one();
    std::vector<std::size_t> bins;
    for (std::size_t bin = 0; bin < blocks.bins(); ++bin) {
        if (blocks.bytes_in(bin) > 0 &&
            (known == 0 || filter->may_pass(to_frontier(blocks.keys[bin]), known)))
            bins.push_back(bin);
    }
    return bins;
}

void read_through(const Source& source, const Filter* filter, Runtime& runtime) {
    const std::vector<std::size_t> bins = bins_for(source, filter);
    runtime.arena.divide(bins.size(), [&](std::size_t item, std::size_t) {
        source.blocks->stream(bins[item], [&](auto) { runtime.halt.check(); });
    });
}

ProfileSource profiles_of(const Source& source, const Filter* filter, const Halt& halt) {
    const std::vector<std::size_t> bins = bins_for(source, filter);
    const auto visit_bin = [&source, filter, &halt, bins](std::size_t item,
                                                          const ProfileSource::Visitor& visit) {
        const Reslotter to_frontier(source.to_frontier);
        walk_bin(*source.blocks, {bins[item]}, halt, [&](const BlockHeader& header) {
            const Profile profile = to_frontier(header.profile);
            if (filter == nullptr || (*filter)(profile)) visit(profile, header.bits);
            return nullptr;
        });
    };
    return {bins.size(), visit_bin};
}

void enter(const Source& source, const Route& route, std::size_t leg, Layer& layer,
           Runtime& runtime) {
    const SlotMap map = composed(source.to_frontier, spread_over(route.layout().frontiers[leg]));
    const Reslotter to_leg(map);
    layer.copies += source.blocks->copies;
    std::vector<BinPart> parts;
    for (const std::size_t bin : bins_for(source, route.filter_at(source.turn)))
        std::ranges::copy(source.blocks->parts_of(bin), std::back_inserter(parts));
    runtime.arena.divide(parts.size(), [&](std::size_t item, std::size_t) {
        BlockHeader moved;
        Slots ends = 0;
        std::optional<BinWriter> writer;
        std::vector<std::byte> counters;
        const ByteSink copy = [&](std::span<const std::byte> piece) { writer->write(piece); };
        const ByteSink gather = [&](std::span<const std::byte> piece) {
            counters.insert(counters.end(), piece.begin(), piece.end());
            if (counters.size() < moved.bytes()) return;
            add_renumbered(layer, moved, counters, ends_after(ends, map));
            counters.clear();
        };
        walk_bin(*source.blocks, parts[item], runtime.halt,
                 [&](const BlockHeader& header) -> const ByteSink* {
                     if (writer) writer->close();
                     moved = header;
                     moved.profile = to_leg(header.profile);
                     ends = header.profile.one();
                     if (!route.wants(leg, moved.profile)) return nullptr;
                     if (!to_leg.keeps_order() && header.bits > 0) return &gather;
                     writer.emplace(layer.begin_block(moved));
                     return &copy;
                 });
        if (writer) writer->close();
    });
}

}  // namespace ktour
