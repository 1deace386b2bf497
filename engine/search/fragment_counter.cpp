// The hot loop of the search: counts the tours below a node of FragmentRules' tree.
//
// It walks that same tree, but keeps the bitboards in registers and records no trail. On boards of
// one word it also remembers endings. A remembered ending adds the tries that it took, so the total
// does not depend on the table or the threads.
#include "search/fragment_counter.hpp"

#include <cstdint>
#include <vector>

#include "search/pulse_meter.hpp"

namespace ktour {
namespace {

template <int Words>
class Kernel final : public FragmentCounter<Words> {
public:
    using State = Fragments<Words>;

    Kernel(const MoveTable<Words>& moves, CpuPath cpu, EndingTable& endings)
        : moves_(moves), cpu_(cpu), endings_(endings), stack_(most_choices * (moves.size + 1)) {
        endings.touch_pages();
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
        EndingTable::Entry* entry = nullptr;
    };

    /// Any two of a square's moves.
    static constexpr std::size_t most_choices =
        MoveGraph::max_moves * (MoveGraph::max_moves - 1) / 2;

    /// Asks for a node's entry, which arrives from memory while its siblings are made.
    [[gnu::always_inline]] inline void look_ahead(Node& node) const {
        if constexpr (Words == 1) {
            node.entry = nullptr;
            if (!endings_.is_on() || node.state.planes.ends.count() > EndingKey::most_ends) return;
            node.key = EndingKey(node.state);
            node.entry = &endings_.entry_for(node.key);
            __builtin_prefetch(node.entry);
        }
    }

    /// Counts below a branching node. The stack is unused from `free` on.
    template <CpuPath Cpu>
    [[gnu::always_inline]] inline void visit(Node& node, Node* free) {
        if (Words == 1 && node.entry != nullptr) {
            if (const std::optional<Ending> ending = EndingTable::read(*node.entry, node.key)) {
                meter_.tours += ending->tours;
                meter_.tries += ending->tries;
                return;
            }
        }
        if constexpr (Cpu == CpuPath::avx2) {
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
        // Within two pulses nothing can wrap.
        const bool known = meter_.pulses() - pulses_before < 2 && !meter_.abandoned();
        if (Words > 1 || node.entry == nullptr || !known) return;
        EndingTable::write(*node.entry, node.key,
                           {meter_.tours - tours_before, meter_.tries - tries_before});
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
    const EndingTable& endings_;
    PulseMeter meter_;
    std::vector<Node> stack_;
};

}  // namespace

template <int Words>
std::unique_ptr<FragmentCounter<Words>> FragmentCounter<Words>::make(const MoveTable<Words>& moves,
                                                                     CpuPath cpu,
                                                                     EndingTable& endings) {
    return std::make_unique<Kernel<Words>>(moves, cpu, endings);
}

template class FragmentCounter<1>;
template class FragmentCounter<2>;

}  // namespace ktour
