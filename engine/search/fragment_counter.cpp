// The hot loop of the search: counts the tours below a node of FragmentRules' tree.
//
// It walks that same tree, but keeps the bitboards in registers, records no trail and lists no
// choices. On boards of one word it also remembers endings: what is left to
// do at a node depends only on which squares are live and how the ends are paired, and many
// beginnings leave the same ending. Keys are stored whole, so a hit is never a guess. A remembered
// ending adds the tries that it took, so the total does not depend on the table or the threads.
#include "search/fragment_counter.hpp"

#include <bit>
#include <cstdint>
#include <vector>

#include "run/mapping.hpp"
#include "search/pulse_meter.hpp"

namespace ktour {
namespace {

struct alignas(32) Ending {
    std::uint64_t live = 0;
    /// The mates of the ends in ascending order, six bits each, dealt alternately to two words.
    std::uint64_t mates[2] = {};
    std::uint32_t tours = 0;
    std::uint32_t tries = 0;
};

template <int Words>
class Kernel final : public FragmentCounter<Words> {
public:
    using State = Fragments<Words>;

    Kernel(const MoveTable<Words>& moves, const TreeOptions& options)
        : moves_(moves), cpu_(options.cpu), stack_(moves.size + 1) {
        const std::size_t entries = options.endings_table / sizeof(Ending);
        if (Words == 1 && entries > 1) {
            // Look-ups are random, so huge pages matter. Zeros are the key of no ending.
            table_.grow(std::bit_floor(entries) * sizeof(Ending));
            endings_ = {reinterpret_cast<Ending*>(table_.bytes().data()), std::bit_floor(entries)};
            shift_ = 64 - std::countr_zero(endings_.size());
        }
    }

    bool count(const State& node, const Pulse& pulse) override {
        meter_ = PulseMeter(pulse);
        stack_.front() = node;
        if (cpu_ == CpuPath::avx2) {
            branch_avx2(stack_.data());
        } else {
            branch_portable(stack_.data());
        }
        return meter_.flush();
    }

private:
    using Squares = Bitboard<Words>;
    using Planes = typename State::Planes;
    using Play = FragmentPlay<Words, NoTrail>;

    /// Two words hold the mates of this many ends, each word under a leading 1.
    static constexpr int most_ends = 20;

    [[gnu::flatten]] void branch_portable(State* node) { branch<CpuPath::portable>(node); }
    [[gnu::flatten]] KTOUR_AVX2 void branch_avx2(State* node) { branch<CpuPath::avx2>(node); }

    template <CpuPath Cpu>
    [[gnu::always_inline]] inline void branch(State* node) {
        if (!meter_.tick()) return;
        if constexpr (Words == 1) {
            if (!endings_.empty() && node->planes.ends.count() <= most_ends) {
                remember<Cpu>(node);
                return;
            }
        }
        expand<Cpu>(node);
    }

    template <CpuPath Cpu>
    [[gnu::always_inline]] inline void remember(State* node) {
        const std::uint64_t live = node->planes.live.word(0);
        std::uint64_t even = 1;
        std::uint64_t odd = 1;
        for (Squares ends = node->planes.ends; ends;) {
            even = even << 6 | node->mates[ends.pop()];
            odd = odd << 6 | node->mates[ends.pop()];
        }
        const std::uint64_t hash =
            live * 0x9e3779b97f4a7c15 + even * 0xd6e8feb86659fd93 + odd * 0xc2b2ae3d27d4eb4f;
        Ending& ending = endings_[hash >> shift_];
        if (((ending.live ^ live) | (ending.mates[0] ^ even) | (ending.mates[1] ^ odd)) == 0) {
            meter_.tours += ending.tours;
            meter_.tries += ending.tries;
            return;
        }
        const std::uint64_t tours_before = meter_.tours;
        const std::uint64_t tries_before = meter_.tries;
        const std::uint64_t pulses_before = meter_.pulses();
        expand<Cpu>(node);
        // A tour takes a try, so tours fit when tries do. Within two pulses nothing can wrap.
        const std::uint64_t tries = meter_.tries - tries_before;
        if (tries <= UINT32_MAX && meter_.pulses() - pulses_before < 2 && !meter_.abandoned()) {
            ending = {live,
                      {even, odd},
                      static_cast<std::uint32_t>(meter_.tours - tours_before),
                      static_cast<std::uint32_t>(tries)};
        }
    }

    template <CpuPath Cpu>
    [[gnu::always_inline]] inline void expand(State* node) {
        NoTrail trail;
        const SquareId pivot = node->planes.live.lowest();
        const bool bare = !node->planes.ends.has(pivot);
        Squares to = Play{moves_, node->planes, node->mates, trail}.options(pivot);
        State* const child = node + 1;
        while (to) {
            const SquareId first = to.pop();
            // An end makes one move, so its inner loop runs once, on a square that is ignored.
            Squares seconds = bare ? to - Squares::of(node->mates[first]) : Squares::of(pivot);
            while (seconds) {
                const SquareId second = seconds.pop();
                ++meter_.tries;
                Planes planes = node->planes;
                child->mates = node->mates;
                Play play{moves_, planes, child->mates, trail};
                if (!play.link(pivot, first) || (bare && !play.link(pivot, second))) continue;
                const Standing standing = play.settle();
                meter_.tours += standing == Standing::tour ? 1 : 0;
                if (standing != Standing::branching) continue;
                child->planes = planes;
                if constexpr (Cpu == CpuPath::avx2) {
                    branch_avx2(child);
                } else {
                    branch_portable(child);
                }
            }
        }
    }

    MoveTable<Words> moves_;
    CpuPath cpu_;
    PulseMeter meter_;
    std::vector<State> stack_;
    Mapping table_;
    std::span<Ending> endings_;
    int shift_ = 0;
};

}  // namespace

template <int Words>
std::unique_ptr<FragmentCounter<Words>> FragmentCounter<Words>::make(const MoveTable<Words>& moves,
                                                                     const TreeOptions& options) {
    return std::make_unique<Kernel<Words>>(moves, options);
}

template class FragmentCounter<1>;
template class FragmentCounter<2>;

}  // namespace ktour
