// A set of squares, one bit each. With one word every operation is a single instruction.
#pragma once

#include <array>
#include <bit>
#include <cassert>
#include <cstdint>
#include <vector>

#include "problem/move_graph.hpp"

namespace ktour {

template <int Words>
class Bitboard {
public:
    static constexpr int capacity = 64 * Words;

    [[nodiscard]] static constexpr Bitboard of(SquareId square) {
        assert(square >= 0 && square < capacity);
        Bitboard result;
        result.words_[word_of(square)] = std::uint64_t{1} << (square & 63);
        return result;
    }

    [[nodiscard]] constexpr bool has(SquareId square) const {
        return (words_[word_of(square)] >> (square & 63) & 1) != 0;
    }

    explicit constexpr operator bool() const {
        std::uint64_t any = 0;
        for (const std::uint64_t word : words_) any |= word;
        return any != 0;
    }

    [[nodiscard]] constexpr int count() const {
        int total = 0;
        for (const std::uint64_t word : words_) total += std::popcount(word);
        return total;
    }

    [[nodiscard]] constexpr SquareId lowest() const {
        assert(*this);
        int word = 0;
        while (word < Words - 1 && words_[word] == 0) ++word;
        return 64 * word + __builtin_ctzll(words_[word]);
    }

    /// Removes the lowest square and returns it.
    constexpr SquareId pop() {
        const SquareId square = lowest();
        std::uint64_t& word = words_[word_of(square)];
        word &= word - 1;
        return square;
    }

    /// This set if `condition` holds, otherwise the empty one, without a branch.
    [[nodiscard]] constexpr Bitboard only_if(bool condition) const {
        const std::uint64_t mask = -static_cast<std::uint64_t>(condition);
        return combine(*this, [mask](auto a, auto) { return a & mask; });
    }

    [[nodiscard]] constexpr std::uint64_t word(int index) const { return words_[index]; }

    constexpr Bitboard operator&(const Bitboard& other) const {
        return combine(other, [](auto a, auto b) { return a & b; });
    }
    constexpr Bitboard operator|(const Bitboard& other) const {
        return combine(other, [](auto a, auto b) { return a | b; });
    }
    constexpr Bitboard operator^(const Bitboard& other) const {
        return combine(other, [](auto a, auto b) { return a ^ b; });
    }
    /// The squares of this set that are not in the other.
    constexpr Bitboard operator-(const Bitboard& other) const {
        return combine(other, [](auto a, auto b) { return a & ~b; });
    }
    constexpr Bitboard& operator&=(const Bitboard& other) { return *this = *this & other; }
    constexpr Bitboard& operator|=(const Bitboard& other) { return *this = *this | other; }
    constexpr Bitboard& operator^=(const Bitboard& other) { return *this = *this ^ other; }
    constexpr bool operator==(const Bitboard& other) const { return !(*this ^ other); }

private:
    static constexpr int word_of(SquareId square) { return Words == 1 ? 0 : square >> 6; }

    template <class Operation>
    [[nodiscard]] constexpr Bitboard combine(const Bitboard& other, Operation operation) const {
        Bitboard result;
        for (int i = 0; i < Words; ++i) result.words_[i] = operation(words_[i], other.words_[i]);
        return result;
    }

    std::array<std::uint64_t, Words> words_{};
};

/// The move graph as bitboards.
template <int Words>
struct MoveTable {
    explicit MoveTable(const MoveGraph& graph) : size(graph.size()) {
        for (SquareId square = 0; square < size; ++square) {
            all |= Bitboard<Words>::of(square);
            for (const SquareId to : graph.moves(square)) from[square] |= Bitboard<Words>::of(to);
        }
    }

    std::array<Bitboard<Words>, Bitboard<Words>::capacity> from{};
    Bitboard<Words> all;
    SquareId size;
};

}  // namespace ktour
