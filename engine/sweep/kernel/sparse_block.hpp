// Packing and unpacking whole blocks, densely or sparsely.
//
// Early in a sweep the fragments are short, so few of the pairings can occur and most counters are
// zero. Such a block is stored as a list. Each entry is a byte that says how many ranks to go on
// from the last entry, and then the counter in the block's width. The byte `long_gap` goes on by so
// many and has no counter.
#pragma once

#include <utility>

#include "sweep/kernel/counter_format.hpp"
#include "sweep/kernel/gathers.hpp"

namespace ktour {

inline constexpr std::size_t long_gap = UINT8_MAX;

/// Returns the new end of the list.
template <class Word>
[[gnu::always_inline]] inline std::byte* add_entry(std::byte* out, std::size_t gap, Word counter,
                                                   std::size_t width) {
    for (; gap >= long_gap; gap -= long_gap) *out++ = std::byte{long_gap};
    *out++ = static_cast<std::byte>(gap);
    std::memcpy(out, &counter, sizeof counter);
    return out + width;
}

/// Whether a list goes on to the rank after its counters, so that another can follow it.
enum class ListEnd { plain, joined };

/// Lists the counters of one word each that are not zero. Returns the end of the list.
template <class Word>
std::byte* pack_sparse(const Word* __restrict block, std::byte* __restrict out, std::size_t count,
                       std::size_t width, ListEnd end = ListEnd::plain) {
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
            out = add_entry(out, rank - std::exchange(last, rank), block[rank], width);
        }
    }
    return end == ListEnd::joined ? add_entry(out, count - last, Word{0}, width) : out;
}

/// Adds a list's whole entries to a block, and returns the bytes that those take. `rank` is that of
/// the entry before them, or 0. A rank beyond the block can only come of damage.
template <class Word>
std::size_t add_sparse(Word* __restrict out, const BlockHeader& header,
                       std::span<const std::byte> list, std::size_t& rank, CounterFormat format) {
    const std::size_t count = pairings[header.profile.ends()];
    const std::size_t width = header.width();
    const std::size_t first = std::min<std::size_t>(format.first_byte, width);
    const std::size_t kept = std::min<std::size_t>(width - first, format.limb_bytes);
    const auto keep = low_bytes<Word>(kept);
    const std::byte* __restrict const in = list.data();
    std::size_t at = 0;
    std::size_t here = rank;
    while (at + width < list.size()) {
        const auto gap = static_cast<std::size_t>(in[at++]);
        here += gap;
        if (gap == long_gap) continue;
        if (here >= count) throw Error("a block of the sweep is damaged");
        if (format.limbs == 1) {
            Word counter = 0;
            std::memcpy(&counter, in + at + first, sizeof counter);
            out[here] += counter & keep;
        } else {
            unpack<true>(out + here * format.limbs, in + at, 1, width, format);
        }
        at += width;
    }
    rank = here;
    return at;
}

template <class Word>
void unpack_dense(Write write, Word* out, const std::byte* counters, std::size_t count,
                  std::size_t width, CounterFormat format) {
    (write == Write::add ? unpack<true, Word> : unpack<false, Word>)(out, counters, count, width,
                                                                     format);
}

template <class Word>
void unpack_block(Write write, Word* out, const BlockHeader& header, const std::byte* counters,
                  CounterFormat format) {
    const std::size_t count = pairings[header.profile.ends()];
    if (header.sparse_bytes == 0)
        return unpack_dense(write, out, counters, count, header.width(), format);
    if (write == Write::assign) std::memset(out, 0, count * format.bytes());
    std::size_t rank = 0;
    add_sparse(out, header, {counters, header.sparse_bytes}, rank, format);
}

template <class Word>
[[nodiscard]] std::size_t entries_in(const Word* block, std::size_t count) {
    std::uint32_t entries = 0;
    for (std::size_t r = 0; r < count; ++r) entries += block[r] != 0 ? 1 : 0;
    return entries;
}

/// Whether a block of so many counters could be a list. A smaller one is not worth the look,
/// and the list of a larger one might be too long for its header.
[[nodiscard]] inline bool may_be_sparse(std::size_t count, CounterFormat format) {
    constexpr std::size_t least_sparse = 100;
    return format.limbs == 1 && count >= least_sparse && count <= UINT32_MAX / 4;
}

/// A list must save half.
[[nodiscard]] inline bool is_sparse(std::size_t count, std::size_t entries, std::size_t width) {
    return width > 0 && 2 * (entries * (1 + width) + count / long_gap) <= count * width;
}

/// Completes `header`, and returns the bytes to store after it. `spare` is as large as the block.
template <class Word>
std::span<const std::byte> pack_block(BlockHeader& header, Word* block, Word* spare,
                                      CounterFormat format) {
    const std::size_t count = pairings[header.profile.ends()];
    header.bits = static_cast<std::uint32_t>(settle_carries(block, count, format));
    const std::size_t width = header.width();
    if (width == 0) return {};
    if (!may_be_sparse(count, format) || !is_sparse(count, entries_in(block, count), width))
        return pack(block, spare, count, width, format);
    auto* const list = reinterpret_cast<std::byte*>(spare);
    header.sparse_bytes = static_cast<std::uint32_t>(pack_sparse(block, list, count, width) - list);
    return {list, header.sparse_bytes};
}

}  // namespace ktour
