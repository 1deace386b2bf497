// Table-driven loops over counters. Those that they read may have narrower words.
//
// They are bound by the loads that a core can start in a cycle, so those for one word fetch ranks
// two at a time and write whole vectors. Left to itself, g++ unpacks ranks through vector
// registers, which takes up to twice as long.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace ktour {

/// Whether an edit may ignore what its output block holds.
enum class Write { assign, add };

/// Calls `body` with the number of limbs in a counter, as a constant if that is `Known` or small.
/// A short loop whose length is known only at run time costs more than the additions in it.
template <std::size_t Known = 0, std::size_t Trying = 2, class Body>
[[gnu::always_inline]] inline auto with_limbs(std::size_t limbs, const Body& body) {
    constexpr std::size_t most_unrolled = 6;
    if constexpr (Known > 0) {
        return body(std::integral_constant<std::size_t, Known>());
    } else if constexpr (Trying > most_unrolled) {
        return body(limbs);
    } else {
        return limbs == Trying ? with_limbs<Trying>(limbs, body)
                               : with_limbs<0, Trying + 1>(limbs, body);
    }
}

/// Whether so many words are all zero. A dense block answers within its first cache line, and a
/// block of zeros is read about ten times as fast as it would be edited.
template <class Word>
[[gnu::always_inline]] inline bool all_zero(const Word* words, std::size_t count) {
    constexpr std::size_t line = 64 / sizeof(Word);
    const auto any_in = [&](std::size_t first, std::size_t size) {
        Word any = 0;
        for (std::size_t i = 0; i < size; ++i) any |= words[first + i];
        return any != 0;
    };
    if (count < 4 * line) return !any_in(0, count);
    if (any_in(0, line)) return false;
    for (std::size_t first = line; first + 4 * line < count; first += 4 * line) {
        if (any_in(first, 4 * line)) return false;
    }
    return !any_in(count - 4 * line, 4 * line);
}

/// The counters at two consecutive ranks of a table.
template <class Word>
[[gnu::always_inline]] inline std::array<Word, 2> fetch_two(const Word* in,
                                                            const std::uint16_t* ranks) {
    static_assert(std::endian::native == std::endian::little);
    std::uint32_t both = 0;
    std::memcpy(&both, ranks, sizeof both);
    // Hides the value from the vectoriser.
    asm("" : "+r"(both));
    return {in[both & UINT16_MAX], in[both >> 16]};
}

/// Writes `in[ranks[r]]` to `out[r]`.
template <Write How, class Word, class In>
void gather_words(Word* __restrict out, const In* __restrict in,
                  const std::uint16_t* __restrict ranks, std::size_t count) {
    using Vector [[gnu::vector_size(16)]] = Word;
    constexpr std::size_t lanes = sizeof(Vector) / sizeof(Word);
    std::size_t r = 0;
#pragma GCC unroll 2
    for (; r + lanes <= count; r += lanes) {
        Vector sum{};
        if (How == Write::add) std::memcpy(&sum, out + r, sizeof sum);
        Vector fetched{};
#pragma GCC unroll 4
        for (std::size_t lane = 0; lane < lanes; lane += 2) {
            const auto [a, b] = fetch_two(in, ranks + r + lane);
            fetched[lane] = a;
            fetched[lane + 1] = b;
        }
        sum += fetched;
        std::memcpy(out + r, &sum, sizeof sum);
    }
    for (; r < count; ++r)
        out[r] = static_cast<Word>((How == Write::add ? out[r] : 0) + in[ranks[r]]);
}

/// Adds to each of `count` counters those at its next `Group` ranks.
template <int Group, class Word, class In>
void sum_words(Word* __restrict out, const In* __restrict in, const std::uint16_t* __restrict ranks,
               std::size_t count) {
    for (std::size_t r = 0; r < count; ++r, ranks += Group) {
        std::uint64_t sum = out[r];
        for (int x = 0; x < Group; x += 2) {
            const auto [a, b] = fetch_two(in, ranks + x);
            sum += std::uint64_t{a} + b;
        }
        out[r] = static_cast<Word>(sum);
    }
}

// The same for counters of several limbs, whose number comes from `with_limbs`.

template <Write How, class Word, class Index, class Limbs>
void gather_counters(Word* __restrict out, const Word* __restrict in, const Index* __restrict ranks,
                     std::size_t count, Limbs limbs) {
#pragma GCC unroll 2
    for (std::size_t r = 0; r < count; ++r, out += limbs) {
        const Word* const from = in + std::size_t{ranks[r]} * limbs;
        if (How == Write::assign) std::memcpy(out, from, limbs * sizeof(Word));
        for (std::size_t limb = 0; How == Write::add && limb < limbs; ++limb)
            out[limb] += from[limb];
    }
}

template <int Group, class Word, class Limbs>
void sum_counters(Word* __restrict out, const Word* __restrict in,
                  const std::uint16_t* __restrict ranks, std::size_t count, Limbs limbs) {
    for (std::size_t r = 0; r < count; ++r, ranks += Group, out += limbs) {
        for (std::size_t limb = 0; limb < limbs; ++limb) {
            Word sum = out[limb];
            for (int x = 0; x < Group; ++x) sum += in[std::size_t{ranks[x]} * limbs + limb];
            out[limb] = sum;
        }
    }
}

/// Adds `in[r]` to `out[ranks[r]]`.
template <class Word, class In, class Limbs>
void scatter_counters(Word* __restrict out, const In* __restrict in,
                      const std::uint16_t* __restrict ranks, std::size_t count, Limbs limbs) {
    for (std::size_t r = 0; r < count; ++r, in += limbs) {
        Word* const to = out + std::size_t{ranks[r]} * limbs;
        for (std::size_t limb = 0; limb < limbs; ++limb) to[limb] += in[limb];
    }
}

}  // namespace ktour
