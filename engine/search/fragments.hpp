// The pruned search's state: a set of disjoint fragments that grow towards one cycle.
//
// Growing a single path finds out late that it has cut a square off. Here every forced move is
// made at once, anywhere on the board, which takes about 2 tries a tour where a path takes 40. An
// open tour is a cycle through an imaginary fragment laid between its two ends.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "search/bitboard.hpp"

namespace ktour {

/// Three bit planes count a square's exits.
inline constexpr std::size_t most_fragment_moves = 8;

/// Where a node stands once its forced moves are made.
enum class Standing { dead_end, tour, branching };

/// A square is bare, the end of a fragment, or done. Bare squares and ends are live.
template <int Words>
struct Fragments {
    using Squares = Bitboard<Words>;
    using Mate = std::conditional_t<(Words <= 4), std::uint8_t, std::uint16_t>;

    /// The bitboards, apart from the mates so that the kernel can hold them in registers.
    struct Planes {
        /// The three binary digits of (live neighbours - 1), for all squares at once.
        Squares exits1, exits2, exits4;
        Squares live;
        Squares ends;
        /// Ends one move from their fragment's other end: an exit that they cannot use.
        Squares beside_mate;
    };
    /// The other end of each end's fragment; a bare square is its own mate.
    using Mates = std::array<Mate, Squares::capacity>;

    Planes planes;
    Mates mates;

    /// The empty board. Every square must have a move.
    static Fragments bare(const MoveTable<Words>& moves) {
        Fragments state{};
        state.planes.live = moves.all;
        for (SquareId square = 0; square < moves.size; ++square) {
            const int exits = moves.from[square].count() - 1;
            assert(exits >= 0);
            state.planes.exits1 |= Squares::of(square).only_if((exits & 1) != 0);
            state.planes.exits2 |= Squares::of(square).only_if((exits & 2) != 0);
            state.planes.exits4 |= Squares::of(square).only_if((exits & 4) != 0);
            state.mates[square] = static_cast<Mate>(square);
        }
        return state;
    }
};

/// Records nothing. A trail that does is told each move, and whether its squares had one before.
struct NoTrail {
    void record(SquareId, bool, SquareId, bool) {}
};

/// The moves of the game, on planes and mates that the caller holds.
template <int Words, class Trail>
struct FragmentPlay {
    using Squares = Bitboard<Words>;
    using State = Fragments<Words>;

    const MoveTable<Words>& moves;
    typename State::Planes& planes;
    typename State::Mates& mates;
    Trail& trail;

    /// Where a live square can still go without closing a short cycle.
    [[nodiscard]] Squares options(SquareId square) const {
        return (moves.from[square] & planes.live) - Squares::of(mates[square]);
    }

    /// Joins two live squares. False when that leaves some live square with no exit.
    bool link(SquareId u, SquareId v) {
        const SquareId x = mates[u];
        const SquareId y = mates[v];
        const bool u_done = planes.ends.has(u);
        const bool v_done = planes.ends.has(v);
        trail.record(u, u_done, v, v_done);
        const Squares both = Squares::of(u) | Squares::of(v);
        const Squares new_ends = Squares::of(x) | Squares::of(y);
        planes.live ^= planes.ends & both;
        planes.ends ^= both;
        mates[x] = static_cast<typename State::Mate>(y);
        mates[y] = static_cast<typename State::Mate>(x);
        planes.beside_mate =
            (planes.beside_mate - (both | new_ends)) | new_ends.only_if(moves.from[x].has(y));

        // The graph has no triangle, so no square loses two exits to one move.
        const Squares losers = moves.from[u].only_if(u_done) | moves.from[v].only_if(v_done);
        const Squares borrow2 = losers - planes.exits1;
        const Squares borrow4 = borrow2 - planes.exits2;
        const Squares starved = borrow4 - planes.exits4;
        planes.exits1 ^= losers;
        planes.exits2 ^= borrow2;
        planes.exits4 ^= borrow4;
        return !(starved & planes.live);
    }

    /// Makes every forced move.
    Standing settle() {
        for (;;) {
            const Squares few = planes.live - (planes.exits2 | planes.exits4);
            const Squares one = few - planes.exits1;
            const Squares needs_two = (planes.live - planes.ends) | planes.beside_mate;
            if (one & needs_two) {
                // The last two ends, one move apart, look like a dead end too.
                const bool closes = planes.live.count() == 2 && planes.beside_mate == planes.live;
                return closes ? Standing::tour : Standing::dead_end;
            }
            const Squares forced = one | (few & needs_two);
            if (!forced) return Standing::branching;
            const SquareId square = forced.lowest();
            if (!link(square, options(square).lowest())) return Standing::dead_end;
        }
    }
};

}  // namespace ktour
