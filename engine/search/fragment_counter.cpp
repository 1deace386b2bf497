// The hot loop of the search: counts the tours below a node of FragmentRules' tree.
//
// It walks that same tree, but makes all children of a node at once, with the bitboards in
// registers and no record of the moves. On boards of one word it looks each child up in the table
// of endings, and stores a node there when its last child is counted. A remembered ending adds the
// tries that it took, so the total depends on neither the table nor the threads.
#include "search/fragment_counter.hpp"

#include <cstdint>
#include <vector>

namespace ktour {
namespace {

template <int Words>
class Kernel final : public FragmentCounter<Words> {
public:
    using State = Fragments<Words>;

    Kernel(const MoveTable<Words>& moves, CpuPath cpu)
        : FragmentCounter<Words>(moves.size + 1),
          moves_(moves),
          cpu_(cpu),
          nodes_(most_choices * (moves.size + 1)),
          levels_(moves.size + 2) {}

    // The node is the only child of a level above the walk's own, so that the loop treats it as any
    // other. That level's choice is no part of a path.
    void begin(const State& node, EndingTable* endings) override {
        endings_ = endings;
        nodes_[0].state = node;
        look_ahead(nodes_[0]);
        levels_[0] = {&nodes_[0]};
        forks_[0] = {0, 1, 1};
        depth_ = 0;
        partial_levels_ = 1;
    }

    Tally advance(int nodes) override {
        const std::uint64_t tours = tours_;
        const std::uint64_t tries = tries_;
        cpu_ == CpuPath::avx2 ? advance_avx2(nodes) : advance_portable(nodes);
        // The running sums wrap, so a node is ruled out of the table long before its part could.
        while (partial_levels_ <= depth_ &&
               tries_ - levels_[partial_levels_].tries_before > EndingTable::most_tries) {
            ++partial_levels_;
        }
        return {tours_ - tours, tries_ - tries};
    }

private:
    using Squares = Bitboard<Words>;
    using Planes = typename State::Planes;
    using Play = FragmentPlay<Words, NoTrail>;
    using Fork = Walk::Fork;
    using Walk::depth_;
    using Walk::forks_;
    using Walk::partial_levels_;

    struct Node {
        State state;
        EndingKey key;
        /// Its place in the table; null if it has none.
        EndingTable::Bucket* bucket = nullptr;
        /// Its place among its parent's choices.
        int choice = 0;
    };

    /// The children of one node on the way down, and the sums when that node was reached.
    struct Level {
        Node* children = nullptr;
        const Node* parent = nullptr;
        std::uint64_t tours_before = 0;
        std::uint64_t tries_before = 0;
    };

    /// Any two of a square's moves.
    static constexpr std::size_t most_choices = most_fragment_moves * (most_fragment_moves - 1) / 2;

    [[nodiscard]] int choice_of(int level, int child) const override {
        return level == 0 ? Walk::no_choice : levels_[level].children[child].choice;
    }

    /// Asks for a node's bucket, which arrives from memory while its siblings are made.
    [[gnu::always_inline]] inline void look_ahead(Node& node) const {
        if constexpr (Words == 1) {
            node.bucket = nullptr;
            if (endings_ == nullptr || node.state.planes.ends.count() > EndingKey::most_ends)
                return;
            node.key = EndingKey(node.state);
            node.bucket = &endings_->bucket_for(node.key);
            __builtin_prefetch(node.bucket);
        }
    }

    [[gnu::flatten]] void advance_portable(int nodes) { walk(nodes); }
    [[gnu::flatten]] KTOUR_AVX2 void advance_avx2(int nodes) { walk(nodes); }

    [[gnu::always_inline]] inline void walk(int most_nodes) {
        int depth = depth_;
        int nodes = most_nodes;
        while (nodes > 0 && depth >= 0) {
            Fork& fork = forks_[depth];
            const Level& level = levels_[depth];
            if (fork.next == fork.end) {
                if (depth < partial_levels_) {
                    partial_levels_ = depth;
                } else if (Words == 1 && level.parent->bucket != nullptr) {
                    EndingTable::write(*level.parent->bucket, level.parent->key,
                                       {tours_ - level.tours_before, tries_ - level.tries_before});
                }
                --depth;
                continue;
            }
            Node& node = level.children[fork.next++];
            if (Words == 1 && node.bucket != nullptr) {
                if (const auto ending = EndingTable::read(*node.bucket, node.key)) {
                    tours_ += ending->tours;
                    tries_ += ending->tries;
                    continue;
                }
            }
            Node* const children = level.children + fork.children;
            levels_[++depth] = {children, &node, tours_, tries_};
            const auto count = static_cast<int>(expand(node.state, children) - children);
            forks_[depth] = {0, count, count};
            --nodes;
        }
        depth_ = depth;
        if (endings_ != nullptr) endings_->note_expanded(most_nodes - nodes);
    }

    /// Tries every choice, and lays the children that branch again from `child` to the result.
    [[gnu::always_inline]] inline Node* expand(State& node, Node* child) {
        NoTrail trail;
        const SquareId pivot = node.planes.live.lowest();
        const bool bare = !node.planes.ends.has(pivot);
        Squares to = Play{moves_, node.planes, node.mates, trail}.options(pivot);
        int choices = 0;
        while (to) {
            const SquareId first = to.pop();
            // An end makes one move, so its inner loop runs once, on a square that is ignored.
            Squares seconds = bare ? to - Squares::of(node.mates[first]) : Squares::of(pivot);
            while (seconds) {
                const SquareId second = seconds.pop();
                child->choice = choices++;
                Planes planes = node.planes;
                child->state.mates = node.mates;
                Play play{moves_, planes, child->state.mates, trail};
                if (!play.link(pivot, first) || (bare && !play.link(pivot, second))) continue;
                const Standing standing = play.settle();
                tours_ += standing == Standing::tour ? 1 : 0;
                if (standing != Standing::branching) continue;
                child->state.planes = planes;
                look_ahead(*child++);
            }
        }
        tries_ += choices;
        return child;
    }

    MoveTable<Words> moves_;
    CpuPath cpu_;
    EndingTable* endings_ = nullptr;
    /// The children of every level, one after another.
    std::vector<Node> nodes_;
    std::vector<Level> levels_;
    /// Modulo 2^64; only their differences are used.
    std::uint64_t tours_ = 0;
    std::uint64_t tries_ = 0;
};

}  // namespace

template <int Words>
std::unique_ptr<FragmentCounter<Words>> FragmentCounter<Words>::make(const MoveTable<Words>& moves,
                                                                     CpuPath cpu) {
    return std::make_unique<Kernel<Words>>(moves, cpu);
}

template class FragmentCounter<1>;
template class FragmentCounter<2>;

}  // namespace ktour
