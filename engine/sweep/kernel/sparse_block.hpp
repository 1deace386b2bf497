// Packing and unpacking whole blocks, densely or sparsely.
//
// Early in a sweep the fragments are short, so few of the pairings can occur and most counters are
// zero. Such a block is stored as a list. Each entry is a byte that says how many ranks to go on
// from the last entry, and then the counter in the block's width. The byte `long_gap` goes on by so
// many and has no counter.
#pragma once

#include "sweep/kernel/counter_format.hpp"
#include "sweep/kernel/gathers.hpp"

namespace ktour {

inline constexpr std::size_t long_gap = UINT8_MAX;

/// Lists the counters of one word each that are not zero. Returns the end of the list.
template <class Word>
std::byte* pack_sparse(const Word* __restrict block, std::byte* __restrict out, std::size_t count,
                       std::size_t width) {
    constexpr std::size_t run = 64;
    std::size_t last = 0;
    for (std::size_t first = 0; first < count; first += run) {
        // A bit for each counter of the run, found without a branch.
        std::array<std::uint8_t, run> present{};
        const std::size_t size = std::min(run, count - first);
        for (std::size_t i = 0; i < size; ++i) present[i] = block[first + i] != 0 ? 1 : 0;
        std::uint64_t bits = 0;
        for (std::size_t i = 0; i < run; i += 8) {
            std::uint64_t eight = 0;
            std::memcpy(&eight, &present[i], sizeof eight);
            constexpr std::uint64_t gather_low_bits = 0x0102040810204080;
            bits |= eight * gather_low_bits >> 56 << i;
        }
        for (; bits != 0; bits &= bits - 1) {
            const std::size_t rank = first + std::countr_zero(bits);
            for (; rank - last >= long_gap; last += long_gap) *out++ = std::byte{long_gap};
            *out++ = static_cast<std::byte>(rank - last);
            std::memcpy(out, &block[rank], sizeof(Word));
            out += width;
            last = rank;
        }
    }
    return out;
}

/// Adds a list to a block. A rank beyond the block can only come of damage.
template <class Word>
void add_sparse(Word* __restrict out, const BlockHeader& header, const std::byte* __restrict in,
                CounterFormat format) {
    const std::size_t count = pairings[header.profile.ends()];
    const std::size_t width = header.width();
    const Word keep =
        width >= sizeof(Word) ? ~Word{0} : static_cast<Word>((Word{1} << 8 * width) - 1);
    const std::byte* const end = in + header.sparse_bytes;
    for (std::size_t rank = 0; in < end;) {
        const auto gap = static_cast<std::size_t>(*in++);
        rank += gap;
        if (gap == long_gap) continue;
        if (rank >= count) throw Error("a block of the sweep is damaged");
        if (format.limbs == 1) {
            Word counter = 0;
            std::memcpy(&counter, in, sizeof counter);
            out[rank] += counter & keep;
        } else {
            unpack<true>(out + rank * format.limbs, in, 1, width, format);
        }
        in += width;
    }
}

template <class Word>
void unpack_block(Write write, Word* out, const BlockHeader& header, const std::byte* counters,
                  CounterFormat format) {
    const std::size_t count = pairings[header.profile.ends()];
    if (header.sparse_bytes == 0) {
        const auto widen = write == Write::add ? unpack<true, Word> : unpack<false, Word>;
        return widen(out, counters, count, header.width(), format);
    }
    if (write == Write::assign) std::memset(out, 0, count * format.bytes());
    add_sparse(out, header, counters, format);
}

/// Completes `header`, and returns the bytes to store after it. `spare` is as large as the block.
template <class Word>
std::span<const std::byte> pack_block(BlockHeader& header, Word* block, Word* spare,
                                      CounterFormat format) {
    // A smaller block is not worth the look, nor a list that saves less than this part.
    constexpr std::size_t least_sparse = 100;
    constexpr std::size_t saving = 2;
    const std::size_t count = pairings[header.profile.ends()];
    header.bits = static_cast<std::uint32_t>(settle_carries(block, count, format));
    const std::size_t width = header.width();
    if (format.limbs == 1 && count >= least_sparse && count <= UINT32_MAX / sizeof(Word) &&
        width > 0) {
        std::uint32_t entries = 0;
        for (std::size_t r = 0; r < count; ++r) entries += block[r] != 0 ? 1 : 0;
        if (saving * (entries * (1 + width) + count / long_gap) <= count * width) {
            auto* const list = reinterpret_cast<std::byte*>(spare);
            header.sparse_bytes =
                static_cast<std::uint32_t>(pack_sparse(block, list, count, width) - list);
            return {list, header.sparse_bytes};
        }
    }
    return pack(block, spare, count, width, format);
}

}  // namespace ktour
