// The squares that are one move from any of a set.
#pragma once

#include <climits>

#include "search/bitboard.hpp"

namespace ktour {

/// A table has the answer for each byte of a bitboard.
template <int Words>
class Spread {
public:
    using Squares = Bitboard<Words>;

    /// On a larger board a set is dear to spread, and soon covers all that distance allows.
    static constexpr int useful_moves = Words == 1 ? INT_MAX : 12;

    explicit Spread(const MoveTable<Words>& moves)
        : table_(static_cast<std::size_t>(moves.size + 63) / 64 * 8 * 256) {
        for (std::size_t entry = 0; entry < table_.size(); ++entry) {
            if (entry % 256 == 0) continue;
            const auto square = static_cast<SquareId>(entry / 256 * 8) + std::countr_zero(entry);
            if (square < moves.size)
                table_[entry] = table_[entry & (entry - 1)] | moves.from[square];
        }
    }

    [[nodiscard]] Squares operator()(const Squares& squares) const {
        Squares around;
        const std::size_t bytes = Words == 1 ? 8 : table_.size() / 256;
#pragma GCC unroll 8
        for (std::size_t byte = 0; byte < bytes; ++byte) {
            const std::uint64_t bits =
                squares.word(static_cast<int>(byte / 8)) >> byte % 8 * 8 & UINT8_MAX;
            if (Words == 1 || bits != 0) around |= table_[byte * 256 + bits];
        }
        return around;
    }

private:
    std::vector<Squares> table_;
};

}  // namespace ktour
