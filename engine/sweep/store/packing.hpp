// Between blocks at work and blocks in the store. A large block is unpacked straight from its
// pages, and one that divides is packed and unpacked a part at a time.
#pragma once

#include <numeric>

#include "sweep/kernel/divider.hpp"
#include "sweep/kernel/sparse_block.hpp"
#include "sweep/store/bin_copy.hpp"

namespace ktour {

/// Hands over so many bytes of a large block's counters, in runs that have `word_slack` after them.
/// `take` returns how many it has used, and the next run starts with the rest.
void read_counters(const LargeBlock& block, Bytes from, Bytes bytes,
                   const std::function<std::size_t(std::span<const std::byte>)>& take);

template <class Word>
[[gnu::noinline]] void unpack_large(Write write, Word* out, const LargeBlock& block,
                                    CounterFormat format, const Divider& divider) {
    const BlockHeader& header = block.header;
    const int ends = header.profile.ends();
    const std::size_t width = header.width();
    divider.for_runs(ends, [&](std::size_t first, std::size_t count) {
        Word* next = out + first * format.limbs;
        if (header.sparse_bytes > 0 || width == 0) {
            if (write == Write::assign) std::memset(next, 0, count * format.bytes());
            return;
        }
        read_counters(block, first * width, count * width, [&](auto run) {
            const std::size_t whole = run.size() / width;
            unpack_dense(write, std::exchange(next, next + whole * format.limbs), run.data(), whole,
                         width, format);
            return whole * width;
        });
    });
    std::size_t rank = 0;
    read_counters(block, 0, header.sparse_bytes,
                  [&](auto run) { return add_sparse(out, header, run, rank, format); });
}

/// Throws Halted if the divider does.
template <class Word>
void unpack_block(Write write, Word* out, PackedBlock block, CounterFormat format,
                  const Divider& divider) {
    if (block.large() != nullptr) return unpack_large(write, out, *block.large(), format, divider);
    unpack_block(write, out, block.header(), block.counters(), format);
}

/// A block that divides, packed in its parts.
class PackedParts {
public:
    /// Completes `header`. `spare` is as large as the block, and both must outlast this. Throws
    /// Halted.
    template <class Word>
    PackedParts(BlockHeader& header, Word* block, Word* spare, CounterFormat format,
                const Divider& divider)
        : arena_(divider.runtime().arena) {
        const int ends = header.profile.ends();
        const std::size_t count = pairings[ends - 2];
        const std::size_t words = count * format.limbs;
        const bool may_list = may_be_sparse(pairings[ends], format);
        std::array<std::uint64_t, max_slots> bits{};
        std::array<std::size_t, max_slots> entries{};
        divider.for_parts(ends, [&](int part) {
            bits[part] = settle_carries(block + part * words, count, format);
            if (may_list && bits[part] > 0) entries[part] = entries_in(block + part * words, count);
        });
        header.bits = static_cast<std::uint32_t>(std::ranges::max(bits));
        const std::size_t width = header.width();
        if (width == 0) return;
        // Each part's list must fit its own part of the spare, with a last entry to join the next.
        const std::size_t longest =
            (std::ranges::max(entries) + 1) * (1 + width) + count / long_gap;
        const bool lists =
            may_list && longest + word_slack <= words * sizeof(Word) &&
            is_sparse(pairings[ends], std::reduce(entries.begin(), entries.end()), width);
        parts_.resize(ends - 1);
        divider.for_parts(ends, [&](int part) {
            Word* const own = spare + part * words;
            auto* const list = reinterpret_cast<std::byte*>(own);
            const ListEnd end = part < ends - 2 ? ListEnd::joined : ListEnd::plain;
            parts_[part] =
                lists ? std::span<const std::byte>(
                            list, pack_sparse(block + part * words, list, count, width, end))
                      : pack(block + part * words, own, count, width, format);
        });
        for (const std::span<const std::byte> part : parts_)
            header.sparse_bytes += lists ? static_cast<std::uint32_t>(part.size()) : 0;
    }

    /// After the header. No halt cuts this short.
    void write_with(BinWriter& writer) const;

private:
    Arena& arena_;
    std::vector<std::span<const std::byte>> parts_;
};

/// Where a block has gone.
struct Added {
    Stretch stretch;
    const LargeBlock* large = nullptr;
};

/// Packs a block into a layer, unless it and its check are zero. `header` has its profile and its
/// check. `spare` is as large as the block. Throws Halted before it adds anything.
template <class Word>
std::optional<Added> add_block(Layer& layer, BlockHeader header, Word* block, Word* spare,
                               CounterFormat format, const Divider& divider,
                               bool is_large = false) {
    const auto add = [&](const auto& write_counters) -> std::optional<Added> {
        if (header.bits == 0 && header.check == Residue()) return {};
        BinWriter writer = layer.begin_block(header, is_large);
        write_counters(writer);
        writer.close();
        return Added{writer.stretch(), writer.large()};
    };
    if (divider.divides(header.profile.ends())) {
        const PackedParts parts(header, block, spare, format, divider);
        return add([&](BinWriter& writer) { parts.write_with(writer); });
    }
    const std::span<const std::byte> counters = pack_block(header, block, spare, format);
    return add([&](BinWriter& writer) { writer.write(counters); });
}

}  // namespace ktour
