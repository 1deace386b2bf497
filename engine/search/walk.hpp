// A depth-first enumeration that can be interrupted and divided.
//
// It keeps its stack in an array, not in recursive calls. So it can return after a few nodes and go
// on later, and between those turns its untried choices can be taken away from it. Stealing and
// stopping are both that one act.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/big_count.hpp"
#include "search/branch.hpp"

namespace ktour {

/// One turn of a walk adds less than 2^64, so 128 bits outlast any run.
struct Tally {
    Wide tours = 0;
    Wide tries = 0;

    Tally& operator+=(const Tally& other) {
        tours += other.tours;
        tries += other.tries;
        return *this;
    }
};

class Walk {
public:
    explicit Walk(std::size_t deepest) : forks_(deepest + 1) {}
    virtual ~Walk() = default;

    /// Expands up to `nodes` nodes, and returns what it found on the way.
    virtual Tally advance(int nodes) = 0;

    /// Until then, `advance` has more to do.
    [[nodiscard]] bool is_finished() const { return depth_ < 0; }

    /// Gives up at most so many untried choices: the shallowest first, and of one node the last.
    /// `start` is the node on which the walk began, and it must have advanced since.
    [[nodiscard]] std::optional<Branch> take_untried(std::size_t most, const Branch& start);

    /// How much of the walk its untried choices are.
    [[nodiscard]] double share_left() const;

protected:
    /// The children of one node on the way down. Those from `next` up to `end` are untried, and the
    /// one before `next` is the node of the next level.
    struct Fork {
        int next = 0;
        int end = 0;
        int children = 0;
    };

    static constexpr int no_choice = -1;
    /// The place of a fork's child among all the choices there, or `no_choice` on a level that only
    /// holds the node on which the walk began.
    [[nodiscard]] virtual int choice_of(int level, int child) const = 0;

    std::vector<Fork> forks_;
    /// The level of the deepest fork, or -1 once the walk is over.
    int depth_ = -1;
    /// This many of the top levels lack a part of their count, because it was given away.
    int partial_levels_ = 0;
};

}  // namespace ktour
