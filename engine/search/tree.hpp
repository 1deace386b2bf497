// A search tree as the task machinery sees it, whatever its rules and however wide its bitboards.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "problem/question.hpp"
#include "run/big_count.hpp"
#include "run/machine.hpp"
#include "search/root_cases.hpp"

namespace ktour {

/// The most squares that a board may have for the search, the naive method and `list`.
inline constexpr int max_search_squares = 1024;

/// Each node adds less than 2^37, so 128 bits outlast any run.
struct Tally {
    Wide tours = 0;
    Wide tries = 0;
};

/// Told what a subtree has found since it was last told; answers false to abandon the subtree.
using Pulse = std::function<bool(std::uint64_t tours, std::uint64_t tries)>;

using TourSink = std::function<void(std::span<const SquareId>)>;

/// A worker's private position in a tree. At every node all forced moves have been made.
class Cursor {
public:
    virtual ~Cursor() = default;

    /// Goes to a root case; false if it is a dead end.
    virtual bool enter(std::size_t root) = 0;
    /// How many choices there are here. None means that this node is a tour.
    [[nodiscard]] virtual int choices() const = 0;
    /// Takes a choice. At a dead end it returns false and stays where it was.
    virtual bool descend(int choice) = 0;
    virtual void ascend() = 0;
    /// The choice that the tree's guide takes here; 0 if there is none.
    [[nodiscard]] virtual int guided_choice() const = 0;

    /// Counts the tours below this node. False if `pulse` abandoned it.
    virtual bool count(const Pulse& pulse) = 0;
    /// Hands each tour below this node to `sink`. Its pulses carry tries only.
    virtual bool visit(const Pulse& pulse, const TourSink& sink) = 0;

    /// Puts this cursor on the node where `other`, of the same tree, stands. It cannot then ascend
    /// from that node, or visit.
    virtual void jump_to(const Cursor& other) = 0;
};

enum class TreeKind {
    pruned,  ///< forced moves, dead-end cuts and symmetry
    naive,   ///< every path from every start
};

struct TreeOptions {
    TreeKind kind = TreeKind::pruned;
    CpuPath cpu = CpuPath::portable;
    /// The size of the table of endings that the cursors share; 0 for none.
    Bytes endings_table = 0;
};

class Tree {
public:
    virtual ~Tree() = default;

    [[nodiscard]] virtual const std::vector<RootCase>& roots() const = 0;
    [[nodiscard]] virtual std::unique_ptr<Cursor> cursor() const = 0;

    /// Looks for one tour by many short random descents, and makes it the guide: listing then
    /// starts at that tour and not in some barren subtree. Returns its root case, or 0 without one.
    virtual std::size_t scout(const std::function<bool()>& keep_going) = 0;
};

/// Throws OutOfReach for a board of more than max_search_squares.
[[nodiscard]] std::unique_ptr<Tree> make_tree(const Question& question, const TreeOptions& options);

}  // namespace ktour
