// The hot loop of the search: counts the tours below a node of FragmentRules' tree.
//
// It walks that same tree, but keeps the bitboards in registers and records no trail. On boards of
// one word it also remembers endings: what is left to do at a node depends only on which squares
// are live and how the ends are paired, and many beginnings leave the same ending. Keys are stored
// whole, so a hit is never a guess. A remembered ending adds the tries that it took, so the total
// does not depend on the table or the threads.
#include "search/fragment_counter.hpp"

#include <bit>
#include <cstdint>
#include <vector>

#include "run/mapping.hpp"
#include "search/pulse_meter.hpp"

namespace ktour {
namespace {

struct EndingKey {
    std::uint64_t live = 0;
    /// The mates of the ends in ascending order, six bits each, dealt alternately to two words.
    std::uint64_t even = 0;
    std::uint64_t odd = 0;

    [[nodiscard]] std::uint64_t hash() const {
        return live * 0x9e3779b97f4a7c15 + even * 0xd6e8feb86659fd93 + odd * 0xc2b2ae3d27d4eb4f;
    }
    bool operator==(const EndingKey& other) const {
        return ((live ^ other.live) | (even ^ other.even) | (odd ^ other.odd)) == 0;
    }
};

struct alignas(32) Ending {
    EndingKey key;
    std::uint32_t tours = 0;
    std::uint32_t tries = 0;
};

template <int Words>
class Kernel final : public FragmentCounter<Words> {
public:
    using State = Fragments<Words>;

    Kernel(const MoveTable<Words>& moves, const TreeOptions& options)
        : moves_(moves), cpu_(options.cpu), stack_(most_choices * (moves.size + 1)) {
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
        Node* const root = stack_.data();
        root->state = node;
        look_ahead(*root);
        if (cpu_ == CpuPath::avx2) {
            visit<CpuPath::avx2>(*root, root + 1);
        } else {
            visit<CpuPath::portable>(*root, root + 1);
        }
        return meter_.flush();
    }

private:
    using Squares = Bitboard<Words>;
    using Planes = typename State::Planes;
    using Play = FragmentPlay<Words, NoTrail>;

    struct Node {
        State state;
        EndingKey key;
        /// Its place in the table; null if it has none.
        Ending* ending = nullptr;
    };

    /// Two words hold the mates of this many ends, each word under a leading 1.
    static constexpr int most_ends = 20;
    /// Any two of a square's eight moves.
    static constexpr std::size_t most_choices = 28;

    /// Asks for a node's entry, which arrives from memory while its siblings are made.
    [[gnu::always_inline]] inline void look_ahead(Node& node) const {
        if constexpr (Words == 1) {
            const Planes& planes = node.state.planes;
            node.ending = nullptr;
            if (endings_.empty() || planes.ends.count() > most_ends) return;
            EndingKey key{planes.live.word(0), 1, 1};
            for (Squares ends = planes.ends; ends;) {
                key.even = key.even << 6 | node.state.mates[ends.pop()];
                key.odd = key.odd << 6 | node.state.mates[ends.pop()];
            }
            node.key = key;
            node.ending = &endings_[key.hash() >> shift_];
            __builtin_prefetch(node.ending);
        }
    }

    /// Counts below a branching node. The stack is unused from `free` on.
    template <CpuPath Cpu>
    [[gnu::always_inline]] inline void visit(Node& node, Node* free) {
        if (Words == 1 && node.ending != nullptr && node.ending->key == node.key) {
            meter_.tours += node.ending->tours;
            meter_.tries += node.ending->tries;
        } else if constexpr (Cpu == CpuPath::avx2) {
            branch_avx2(node, free);
        } else {
            branch_portable(node, free);
        }
    }

    [[gnu::flatten]] void branch_portable(Node& node, Node* free) {
        branch<CpuPath::portable>(node, free);
    }
    [[gnu::flatten]] KTOUR_AVX2 void branch_avx2(Node& node, Node* free) {
        branch<CpuPath::avx2>(node, free);
    }

    template <CpuPath Cpu>
    [[gnu::always_inline]] inline void branch(Node& node, Node* free) {
        if (!meter_.tick()) return;
        const std::uint64_t tours_before = meter_.tours;
        const std::uint64_t tries_before = meter_.tries;
        const std::uint64_t pulses_before = meter_.pulses();
        Node* const end = expand(node.state, free);
        for (Node* child = free; child != end; ++child) visit<Cpu>(*child, end);
        if (Words > 1 || node.ending == nullptr) return;
        // A tour takes a try, so tours fit when tries do. Within two pulses nothing can wrap.
        const std::uint64_t tries = meter_.tries - tries_before;
        if (tries <= UINT32_MAX && meter_.pulses() - pulses_before < 2 && !meter_.abandoned()) {
            *node.ending = {node.key, static_cast<std::uint32_t>(meter_.tours - tours_before),
                            static_cast<std::uint32_t>(tries)};
        }
    }

    /// Tries every choice, and lays the children that branch again from `child` to the result.
    [[gnu::always_inline]] inline Node* expand(State& node, Node* child) {
        NoTrail trail;
        const SquareId pivot = node.planes.live.lowest();
        const bool bare = !node.planes.ends.has(pivot);
        Squares to = Play{moves_, node.planes, node.mates, trail}.options(pivot);
        while (to) {
            const SquareId first = to.pop();
            // An end makes one move, so its inner loop runs once, on a square that is ignored.
            Squares seconds = bare ? to - Squares::of(node.mates[first]) : Squares::of(pivot);
            while (seconds) {
                const SquareId second = seconds.pop();
                ++meter_.tries;
                Planes planes = node.planes;
                child->state.mates = node.mates;
                Play play{moves_, planes, child->state.mates, trail};
                if (!play.link(pivot, first) || (bare && !play.link(pivot, second))) continue;
                const Standing standing = play.settle();
                meter_.tours += standing == Standing::tour ? 1 : 0;
                if (standing != Standing::branching) continue;
                child->state.planes = planes;
                look_ahead(*child++);
            }
        }
        return child;
    }

    MoveTable<Words> moves_;
    CpuPath cpu_;
    PulseMeter meter_;
    std::vector<Node> stack_;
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
