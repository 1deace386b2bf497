// The hot loops of the sweep: moving, joining and inserting ends in a whole block of counters.
//
// A counter is `Limbs` words side by side (0: a number known only at run time). Limbs have room to
// spare for a whole leg, so nothing here carries. Each edit recurses on the highest end's partner
// until the block is small enough for a table; see pairings.hpp. The parts of a large block that
// an edit writes are apart, so idle workers can take some of them. A counter of one word may be
// counted from narrower ones, of the type `In`.
#pragma once

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <utility>

#include "sweep/kernel/divider.hpp"
#include "sweep/kernel/gathers.hpp"
#include "sweep/kernel/pairings.hpp"
#include "sweep/kernel/residue.hpp"

namespace ktour {

template <class Word, int Limbs>
class BlockEdits {
public:
    using Limb = Word;
    static constexpr bool has_one_limb = Limbs == 1;

    /// Its functions throw Halted if the divider does.
    BlockEdits(int limbs, int limb_bits, Divider divider = {})
        : limbs_(limbs), limb_bits_(limb_bits), divider_(divider) {}

    [[nodiscard]] const Divider& divider() const { return divider_; }

    [[nodiscard]] std::size_t limbs() const { return Limbs > 0 ? Limbs : limbs_; }
    /// The words in a block with so many ends.
    [[nodiscard]] std::size_t words(int ends) const { return pairings[ends] * limbs(); }

    void clear(Word* out, int ends) const {
        if (!divider_.divides(ends)) return void(std::memset(out, 0, words(ends) * sizeof(Word)));
        divider_.for_parts(ends, [&](int part) { clear(out + part * words(ends - 2), ends - 2); });
    }

    template <class In>
    void keep(Write write, Word* __restrict out, const In* __restrict in, int ends) const {
        if (divider_.divides(ends)) return keep_in_parts(write, out, in, ends);
        const std::size_t count = words(ends);
        if (write == Write::assign) {
            std::copy_n(in, count, out);
        } else {
            for (std::size_t i = 0; i < count; ++i) out[i] += in[i];
        }
    }

    /// End `from` becomes end `to`.
    template <class In>
    void move(Write write, Word* out, const In* in, int ends, int from, int to) const {
        if (from == to || ends == 2) return keep(write, out, in, ends);
        if (is_empty(in, ends)) return write == Write::assign ? clear(out, ends) : void();
        if (ends <= PairingTables::most_ends) {
            return gather(write, out, in, tables_.move(ends, from, to), pairings[ends]);
        }
        const int top = ends - 1;
        if (from == top || to == top) return move_top(write, out, in, ends, from, to);
        const std::size_t part = words(ends - 2);
        divider_.for_parts(ends, [&](int partner) {
            const int image = after_move(partner, from, to);
            const bool moves = partner != from;
            move(write, out + image * part, in + partner * part, ends - 2,
                 moves ? without(from, partner) : 0, moves ? without(to, image) : 0);
        });
    }

    /// Ends i < j of `ends` meet. The pairings in which that closes a cycle are left out.
    template <class In>
    void join(Write write, Word* out, const In* in, int ends, int i, int j) const {
        if (is_empty(in, ends)) return write == Write::assign ? clear(out, ends - 2) : void();
        if (ends <= PairingTables::most_ends) return small_join(write, out, in, ends, i, j);
        const int top = ends - 1;
        const std::size_t part = words(ends - 2);
        if (j == top) {
            // End i takes the place of the top end's partner.
            for (int partner = 0; partner < top; ++partner) {
                if (partner == i) continue;
                move(std::exchange(write, Write::add), out, in + partner * part, ends - 2,
                     without(i, partner), without(partner, i));
            }
            return;
        }
        // Where the top end's partner is one of the two, the other takes the top end's place.
        move(write, out, in + i * part, ends - 2, j - 1, top - 2);
        move(Write::add, out, in + j * part, ends - 2, i, top - 2);
        divider_.for_parts(ends, [&](int partner) {
            if (partner == i || partner == j) return;
            join(Write::add, out + without(without(partner, j), i) * words(ends - 4),
                 in + partner * part, ends - 2, without(i, partner), without(j, partner));
        });
    }

    /// A new fragment arrives whose ends are i < j of `ends`.
    template <class In>
    void insert(Write write, Word* out, const In* in, int ends, int i, int j) const {
        if (write == Write::assign) clear(out, ends);
        if (j < ends - 1 && divider_.divides(ends - 2)) {
            return divider_.for_parts(ends, [&](int partner) {
                if (partner == i || partner == j) return;
                insert(Write::add, out + partner * words(ends - 2),
                       in + without(without(partner, j), i) * words(ends - 4), ends - 2,
                       without(i, partner), without(j, partner));
            });
        }
        for_paired(ends, i, j, 0, 0,
                   [&](std::size_t all, std::size_t rest, const Rank* ranks, int k) {
                       if (ranks == nullptr) return keep(Write::add, out + all, in + rest, k);
                       scatter(out + all, in + rest, ranks, pairings[k]);
                   });
    }

    // The sweep's way back needs the transposes of those edits. That of a move is the move back.

    /// Gives each pairing of `ends` the counter of the pairing that `join` makes of it.
    void unjoin(Write write, Word* out, const Word* in, int ends, int i, int j) const {
        if (write == Write::assign) clear(out, ends);
        if (ends <= PairingTables::most_ends) {
            const Rank* ranks = tables_.join(ends, i, j);
            for (std::size_t r = 0; r < pairings[ends - 2]; ++r, in += limbs()) {
                for (int x = 0; x < ends - 2; ++x) {
                    Word* __restrict const to = out + *ranks++ * limbs();
                    for (std::size_t limb = 0; limb < limbs(); ++limb) to[limb] += in[limb];
                }
            }
            return;
        }
        const int top = ends - 1;
        const std::size_t part = words(ends - 2);
        if (j < top) {
            move(Write::add, out + i * part, in, ends - 2, top - 2, j - 1);
            move(Write::add, out + j * part, in, ends - 2, top - 2, i);
        }
        divider_.for_parts(ends, [&](int partner) {
            if (partner == i || partner == j) return;
            if (j == top) {
                move(Write::add, out + partner * part, in, ends - 2, without(partner, i),
                     without(i, partner));
            } else {
                unjoin(Write::add, out + partner * part,
                       in + without(without(partner, j), i) * words(ends - 4), ends - 2,
                       without(i, partner), without(j, partner));
            }
        });
    }

    /// Gives each pairing without the ends i < j of `ends` the counter of the one with them paired.
    void uninsert(Write write, Word* out, const Word* in, int ends, int i, int j) const {
        if (write == Write::assign) clear(out, ends - 2);
        if (j < ends - 1 && divider_.divides(ends)) {
            return divider_.for_parts(ends, [&](int partner) {
                if (partner == i || partner == j) return;
                uninsert(Write::add, out + without(without(partner, j), i) * words(ends - 4),
                         in + partner * words(ends - 2), ends - 2, without(i, partner),
                         without(j, partner));
            });
        }
        for_paired(ends, i, j, 0, 0,
                   [&](std::size_t all, std::size_t rest, const Rank* ranks, int k) {
                       if (ranks == nullptr) return keep(Write::add, out + rest, in + all, k);
                       gather(Write::add, out + rest, in + all, ranks, pairings[k]);
                   });
    }

    /// Gives each end the number that `target` has for it, perhaps swapping `block` with `spare`.
    /// That takes a move for each end that is out of order. A mirror reverses nearly all of them,
    /// so for that there is a table.
    void renumber(Word*& block, Word*& spare, int ends, EndNumbers target) const {
        const auto first = target.begin();
        int descents = 0;
        for (int end = 1; end < ends; ++end) descents += target[end] < target[end - 1] ? 1 : 0;
        if (2 * descents > ends && ends <= most_reversed_ends) {
            const std::uint32_t* const ranks = reversal_table(ends).data();
            divider_.for_runs(ends, [&](std::size_t rank, std::size_t count) {
                gather(Write::assign, spare + rank * limbs(), block, ranks + rank, count);
            });
            std::reverse(first, first + ends);
            std::swap(block, spare);
        }
        for (auto end = first + 1; end < first + ends; ++end) {
            if (*end > end[-1]) continue;
            const auto place = std::upper_bound(first, end, *end);
            move(Write::assign, spare, block, ends, static_cast<int>(end - first),
                 static_cast<int>(place - first));
            std::rotate(place, end, end + 1);
            std::swap(block, spare);
        }
    }

    /// The sum of the counters that `join` leaves out.
    template <class In>
    [[nodiscard]] Residue cycles_closed(const In* in, int ends, int i, int j) const {
        Residue total;
        for_paired(ends, i, j, 0, 0, [&](std::size_t all, std::size_t, const Rank* ranks, int k) {
            for (std::size_t limb = 0; limb < limbs(); ++limb) {
                std::conditional_t<sizeof(In) <= 4, std::uint64_t, Wide> sum = 0;
                for (std::size_t r = 0; r < pairings[k]; ++r) {
                    sum += in[all + (ranks == nullptr ? r : ranks[r]) * limbs() + limb];
                }
                total += Residue(sum).shifted(static_cast<unsigned>(limb) * limb_bits_);
            }
        });
        return total;
    }

    template <class In, class Index>
    void gather(Write write, Word* __restrict out, const In* __restrict in,
                const Index* __restrict ranks, std::size_t count) const {
        if constexpr (Limbs == 1 && std::is_same_v<Index, Rank>) {
            if (write == Write::add) return gather_words<Write::add>(out, in, ranks, count);
            return gather_words<Write::assign>(out, in, ranks, count);
        } else {
            with_limbs<Limbs>(limbs_, [&](auto limbs) {
                if (write == Write::add)
                    return gather_counters<Write::add>(out, in, ranks, count, limbs);
                gather_counters<Write::assign>(out, in, ranks, count, limbs);
            });
        }
    }

private:
    using Rank = PairingTables::Rank;

    template <class In>
    [[gnu::noinline]] void keep_in_parts(Write write, Word* out, const In* in, int ends) const {
        const std::size_t size = words(ends - 2);
        divider_.for_parts(
            ends, [&](int part) { keep(write, out + part * size, in + part * size, ends - 2); });
    }

    /// The number that end `x` has once end `gone` is taken out.
    static constexpr int without(int x, int gone) { return x - (x > gone ? 1 : 0); }

    /// Early in a sweep most parts of a large block are all zero. Each is looked at once, at the
    /// size for which there are tables.
    template <class In>
    [[nodiscard]] bool is_empty(const In* in, int ends) const {
        return ends == PairingTables::most_ends && all_zero(in, words(ends));
    }

    template <class In>
    void scatter(Word* out, const In* in, const Rank* ranks, std::size_t count) const {
        with_limbs<Limbs>(limbs_,
                          [&](auto limbs) { scatter_counters(out, in, ranks, count, limbs); });
    }

    /// Visits the pairings in which i < j are partners, a stretch at a time: its offsets in the
    /// block of all the ends and in that of the rest, a table (null for consecutive ranks), and the
    /// number of ends whose pairings the stretch runs through.
    template <class Visit>
    void for_paired(int ends, int i, int j, std::size_t all, std::size_t rest,
                    const Visit& visit) const {
        if (j == ends - 1) return visit(all + i * words(ends - 2), rest, nullptr, ends - 2);
        if (ends <= PairingTables::most_ends) {
            return visit(all, rest, tables_.paired(ends, i, j), ends - 2);
        }
        for (int partner = 0; partner < ends - 1; ++partner) {
            if (partner == i || partner == j) continue;
            for_paired(ends - 2, without(i, partner), without(j, partner),
                       all + partner * words(ends - 2),
                       rest + without(without(partner, j), i) * words(ends - 4), visit);
        }
    }

    // Seen from the side on which the moving end is the top one, its partner is the leading digit,
    // and the partner of the end below it is the next. On the other side that second partner is the
    // leading digit, and the moving end and its partner are a pair somewhere within.
    template <class In>
    void move_top(Write write, Word* out, const In* in, int ends, int from, int to) const {
        if (write == Write::assign) clear(out, ends);
        const int top = ends - 1;
        const int low = std::min(from, to);
        const auto transfer = [&](std::size_t high_side, std::size_t low_side, const Rank* ranks,
                                  int k) {
            const In* const source = in + (from == top ? high_side : low_side);
            Word* const target = out + (from == top ? low_side : high_side);
            if (ranks == nullptr) return keep(Write::add, target, source, k);
            if (to == top) return gather(Write::add, target, source, ranks, pairings[k]);
            scatter(target, source, ranks, pairings[k]);
        };
        const std::size_t part = words(ends - 2);
        transfer((top - 1) * part, low * part, nullptr, ends - 2);
        std::array<bool, max_slots> empty{};
        if (to == top) {
            divider_.for_parts(
                ends, [&](int digit) { empty[digit] = all_zero(in + digit * part, part); });
        }
        divider_.for_parts(ends, [&](int partner) {
            if (partner == top - 1) return;
            divider_.for_parts(ends - 2, [&](int next) {
                const int second = next + (next >= partner ? 1 : 0);
                if (empty[after_move(second, top, low)]) return;
                const std::size_t high_side = partner * part + next * words(ends - 4);
                if (from == top && all_zero(in + high_side, words(ends - 4))) return;
                const int digit = after_move(second, top, low);
                const int a = without(low, digit);
                const int b = without(after_move(partner, top, low), digit);
                for_paired(ends - 2, std::min(a, b), std::max(a, b), digit * part, high_side,
                           [&](std::size_t all, std::size_t rest, const Rank* ranks, int k) {
                               transfer(rest, all, ranks, k);
                           });
            });
        });
    }

    template <class In>
    void small_join(Write write, Word* out, const In* in, int ends, int i, int j) const {
        if (write == Write::assign) clear(out, ends - 2);
        const Rank* const ranks = tables_.join(ends, i, j);
        switch (ends) {
            case 4:
                return sum_groups<2>(out, in, ranks);
            case 6:
                return sum_groups<4>(out, in, ranks);
            case 8:
                return sum_groups<6>(out, in, ranks);
            default:
                return sum_groups<8>(out, in, ranks);
        }
    }

    template <int Ends, class In>
    void sum_groups(Word* __restrict out, const In* __restrict in,
                    const Rank* __restrict ranks) const {
        if constexpr (Limbs == 1) {
            sum_words<Ends>(out, in, ranks, pairings[Ends]);
        } else {
            with_limbs<Limbs>(limbs_, [&](auto limbs) {
                sum_counters<Ends>(out, in, ranks, pairings[Ends], limbs);
            });
        }
    }

    const PairingTables& tables_ = PairingTables::get();
    std::size_t limbs_;
    unsigned limb_bits_;
    Divider divider_;
};

}  // namespace ktour
