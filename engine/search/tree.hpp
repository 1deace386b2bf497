// A search tree as the tasks see it, whatever its rules and however wide its bitboards.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "problem/instance.hpp"
#include "runtime/halt.hpp"
#include "runtime/machine.hpp"
#include "search/root_cases.hpp"
#include "search/walk.hpp"

namespace ktour {

class EndingTable;

using TourSink = std::function<void(std::span<const SquareId>)>;

/// What a choice does, in terms that do not depend on the order of choices: a square and the one or
/// two that it moves to; under the general rules, two vertices and their edge; with clues, a step
/// and its square; for the naive method, the next square.
using ChoiceMoves = std::vector<SquareId>;

/// A worker's private position in a tree. At every node all forced moves have been made.
class Cursor {
public:
    virtual ~Cursor() = default;

    /// Goes to a root case; false if it is a dead end.
    virtual bool enter(std::size_t root) = 0;
    /// How many choices there are here. None means that this node is a tour.
    [[nodiscard]] virtual int choices() const = 0;
    [[nodiscard]] virtual ChoiceMoves moves_of(int choice) const = 0;
    /// Takes a choice. At a dead end it returns false and stays where it was.
    virtual bool descend(int choice) = 0;
    virtual void ascend() = 0;
    /// How many squares the last `enter` or `descend` settled, dead end or not.
    [[nodiscard]] virtual int squares_settled() const = 0;

    // These begin a walk below this node, which must not be a tour. The cursor must stay where it
    // is until the walk is over.

    /// Counts the tours, with the help of `endings` if there is a table.
    virtual Walk& count(EndingTable* endings) = 0;
    /// Hands each tour to `sink`, and tallies only tries.
    virtual Walk& visit(const TourSink& sink) = 0;

    /// The tour at a node that is one. It lasts until the cursor moves.
    [[nodiscard]] virtual std::span<const SquareId> tour() = 0;

    /// Puts this cursor on the node where `other`, of the same tree, stands. It cannot then ascend
    /// from that node, or visit.
    virtual void jump_to(const Cursor& other) = 0;
};

enum class TreeKind {
    pruned,  ///< forced moves, dead-end cuts and symmetry
    naive,   ///< every path from every start
};

/// How the rules for clues measure how far a step can be from a known one.
enum class ClueDistances { along_free_squares, on_the_empty_board };

class Tree {
public:
    virtual ~Tree() = default;

    [[nodiscard]] virtual const std::vector<RootCase>& roots() const = 0;
    [[nodiscard]] virtual std::unique_ptr<Cursor> cursor() const = 0;

    /// Looks for one tour by many short random descents; empty if none turns up.
    [[nodiscard]] virtual std::vector<SquareId> find_tour(std::uint64_t seed,
                                                          const Halt& halt) const = 0;

    /// Puts the choices of such a tour first: a listing then starts there and not in some barren
    /// subtree. Returns its root case, or 0 without one.
    virtual std::size_t start_at_a_tour(const Halt& halt) = 0;
};

/// A choice is stored in a byte, and a folded square may have two edges to the hub beside its
/// moves.
inline constexpr std::size_t max_search_moves = 250;

[[nodiscard]] bool is_searchable(const MoveGraph& graph);
/// Throws OutOfReach, with the limit, unless it is.
void check_searchable(const Instance& instance);

/// Whether a count in this tree can use a table of endings.
[[nodiscard]] bool has_endings(const Instance& instance, TreeKind kind);

/// The board must be searchable.
[[nodiscard]] std::unique_ptr<Tree> make_tree(
    const Instance& instance, TreeKind kind, std::vector<RootCase> roots,
    CpuPath cpu = CpuPath::portable, ClueDistances distances = ClueDistances::along_free_squares);

}  // namespace ktour
