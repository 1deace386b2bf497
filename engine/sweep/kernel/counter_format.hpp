// How wide counters are. At rest a block's counters take the whole bytes that its largest needs.
// At work they take words with room for the most that a leg can add, so that none can wrap.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>

#include "ktour/problem.hpp"
#include "sweep/kernel/gathers.hpp"
#include "sweep/kernel/pairings.hpp"
#include "sweep/kernel/residue.hpp"

namespace ktour {

/// Stands before each block's counters, in memory, on the scratch disk and in checkpoints.
struct BlockHeader {
    Profile profile;
    /// The sum of the block's counters as the check has it, which does not add them up.
    Residue check;
    /// The length of the largest counter.
    std::uint32_t bits = 0;
    /// The bytes of a sparse block; 0 for one that has all its counters. See sparse_block.hpp.
    std::uint32_t sparse_bytes = 0;

    [[nodiscard]] std::size_t width() const { return (std::size_t{bits} + 7) / 8; }
    /// What follows this header.
    [[nodiscard]] std::uint64_t bytes() const {
        return sparse_bytes > 0 ? sparse_bytes : pairings[profile.ends()] * width();
    }
};
static_assert(sizeof(BlockHeader) == 24);

/// Packed counters are read and written a word at a time, so buffers need this much after them.
inline constexpr std::size_t word_slack = 8;

struct CounterFormat {
    int word_bytes;
    int limbs;
    /// The bytes of a packed counter that go into each limb.
    int limb_bytes;
    /// With one limb, unpacking may leave out so many low bytes, and all above the limb's own.
    int first_byte = 0;

    [[nodiscard]] std::size_t bytes() const { return static_cast<std::size_t>(word_bytes) * limbs; }

    /// The narrowest word that holds a number.
    static CounterFormat word_for(std::uint64_t most) {
        const int bytes = most <= UINT16_MAX ? 2 : most <= UINT32_MAX ? 4 : 8;
        return {bytes, 1, bytes};
    }

    /// For counters of up to `bits` that grow by up to `growth_bits`.
    static CounterFormat choose(std::uint64_t bits, int growth_bits) {
        if (bits + growth_bits <= 32) return {4, 1, 4};
        if (bits + growth_bits <= 64) return {8, 1, 8};
        // Two bits more: a limb may be the sum of a block and its image, and takes a carry.
        const int limb_bytes = (62 - growth_bits) / 8;
        if (limb_bytes < 1) throw Error("this board's moves are too dense for the sweep");
        return {8, static_cast<int>((bits - 1) / 8 / limb_bytes + 1), limb_bytes};
    }
};

/// Calls `body` with a value of the type of a format's words, which are no wider than `Widest`.
template <class Widest, class Body>
auto with_word(CounterFormat format, const Body& body) {
    if constexpr (sizeof(Widest) > 2) {
        if (format.word_bytes == 2) return body(std::uint16_t{});
    }
    if constexpr (sizeof(Widest) > 4) {
        if (format.word_bytes == 4) return body(std::uint32_t{});
    }
    return body(Widest{});
}

/// Calls `body` with a value of the unsigned type that is `width` bytes wide, if there is one:
/// loops over such types vectorise.
template <class Body>
bool with_native_width(std::size_t width, Body body) {
    if (width == 1) body(std::uint8_t{});
    if (width == 2) body(std::uint16_t{});
    if (width == 4) body(std::uint32_t{});
    return width == 1 || width == 2 || width == 4;
}

/// A mask of so many bytes, or of the whole word.
template <class Word>
constexpr Word low_bytes(std::size_t bytes) {
    return static_cast<Word>(bytes >= sizeof(Word) ? UINT64_MAX
                                                   : (std::uint64_t{1} << 8 * bytes) - 1);
}

/// Widens `count` counters of `width` bytes, and adds them to `out` or assigns them.
template <bool Add, class Word>
void unpack(Word* __restrict out, const std::byte* __restrict in, std::size_t count,
            std::size_t width, CounterFormat format) {
    const std::size_t limbs = format.limbs;
    const std::size_t limb_bytes = format.limb_bytes;
    const auto put = [](Word& target, const std::byte* source, Word keep) {
        Word word = 0;
        std::memcpy(&word, source, sizeof word);
        target = static_cast<Word>((Add ? target : 0) + (word & keep));
    };
    if (limbs == 1) {
        const auto widen = [&](auto narrow) {
            for (std::size_t r = 0; r < count; ++r) {
                std::memcpy(&narrow, in + r * sizeof narrow, sizeof narrow);
                out[r] = static_cast<Word>((Add ? out[r] : 0) + narrow);
            }
        };
        const std::size_t first = std::min<std::size_t>(format.first_byte, width);
        if (first == 0 && width <= limb_bytes && with_native_width(width, widen)) return;
        const Word keep = low_bytes<Word>(std::min(width - first, limb_bytes));
#pragma GCC unroll 4
        for (std::size_t r = 0; r < count; ++r) put(out[r], in + r * width + first, keep);
        return;
    }
    // The last limb takes all that is left, as it does when carries are settled.
    const std::size_t full = std::min(width / limb_bytes, limbs - 1);
    const Word keep = low_bytes<Word>(limb_bytes);
    const Word keep_last = low_bytes<Word>(width - full * limb_bytes);
    for (std::size_t r = 0; r < count; ++r, out += limbs, in += width) {
        for (std::size_t limb = 0; limb < full; ++limb)
            put(out[limb], in + limb * limb_bytes, keep);
        for (std::size_t limb = full; limb < limbs; ++limb) {
            put(out[limb], in + full * limb_bytes, limb == full ? keep_last : 0);
        }
    }
}

/// Carries from each limb into the next; the last keeps all that it gets. Returns the length of
/// the largest counter.
template <class Word>
std::uint64_t settle_carries(Word* block, std::size_t count, CounterFormat format) {
    const std::size_t limbs = format.limbs;
    if (limbs == 1) {
        Word any = 0;
        for (std::size_t r = 0; r < count; ++r) any |= block[r];
        return std::bit_width(any);
    }
    const int limb_bits = 8 * format.limb_bytes;
    const auto low = low_bytes<Word>(format.limb_bytes);
    with_limbs(limbs, [=](auto all) {
        for (Word* counter = block; counter < block + count * all; counter += all) {
            Word carry = 0;
            for (std::size_t limb = 0; limb + 1 < all; ++limb) {
                const Word sum = counter[limb] + carry;
                carry = static_cast<Word>(sum >> limb_bits);
                counter[limb] = sum & low;
            }
            counter[all - 1] += carry;
        }
    });
    for (std::size_t top = limbs; top-- > 0;) {
        Word any = 0;
        for (std::size_t r = 0; r < count; ++r) any |= block[r * limbs + top];
        if (any != 0) return top * limb_bits + std::bit_width(any);
    }
    return 0;
}

/// Narrows settled counters to `width` bytes, in `spare`, which is as large as the block.
template <class Word>
std::span<const std::byte> pack(const Word* __restrict block, Word* __restrict spare,
                                std::size_t count, std::size_t width, CounterFormat format) {
    if (width == format.bytes() && format.limbs == 1) return std::as_bytes(std::span(block, count));
    auto* const bytes = reinterpret_cast<std::byte*>(spare);
    const std::size_t limbs = format.limbs;
    const std::size_t limb_bytes = format.limb_bytes;
    const auto store = [&](std::size_t at, Word word) {
        std::memcpy(bytes + at, &word, sizeof word);
    };
    if (limbs == 1) {
        const auto narrow_all = [&](auto narrow) {
            for (std::size_t r = 0; r < count; ++r) {
                narrow = static_cast<decltype(narrow)>(block[r]);
                std::memcpy(bytes + r * sizeof narrow, &narrow, sizeof narrow);
            }
        };
        if (with_native_width(width, narrow_all)) return {bytes, count * width};
#pragma GCC unroll 4
        for (std::size_t r = 0; r < count; ++r) store(r * width, block[r]);
    } else {
        const std::size_t used = std::min(limbs, (width + limb_bytes - 1) / limb_bytes);
        with_limbs(used, [&](auto some) {
            for (std::size_t r = 0; r < count; ++r) {
                for (std::size_t limb = 0; limb < some; ++limb)
                    store(r * width + limb * limb_bytes, block[r * limbs + limb]);
            }
        });
    }
    return {bytes, count * width};
}

}  // namespace ktour
