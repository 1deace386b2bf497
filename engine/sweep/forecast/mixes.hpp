// The mixes of a layer: all ways to give each square of its frontier a number of moves, such that
// both colours have equally many. Every live profile is a mix, and usually about half of the mixes
// are live. They can be counted and drawn in microseconds.
#pragma once

#include <vector>

#include "runtime/random.hpp"
#include "sweep/kernel/profile.hpp"
#include "sweep/route/speeds.hpp"

namespace ktour {

/// A vertex of the frontier, and what it may have.
struct Member {
    struct Option {
        int moves = 0;
        /// What it adds to the surplus of moves on light squares.
        int surplus = 0;
        friend bool operator==(Option, Option) = default;
    };

    int turn = 0;
    std::vector<Option> options{};
};

struct Frontier {
    std::vector<Member> members;
    /// What their surpluses must add up to.
    int surplus = 0;

    /// Leaves a vertex only so many moves. One that is no member has none.
    void limit(int turn, int least, int most);
};

class Mixes {
public:
    explicit Mixes(Frontier frontier);

    [[nodiscard]] Amount amount() const;
    /// Of those with so many ends.
    [[nodiscard]] double profiles_with(int ends) const;
    [[nodiscard]] int most_ends() const;

    /// The moves of each member in a mix with so many ends, all of which are equally likely. There
    /// must be one.
    [[nodiscard]] std::vector<int> draw(int ends, Random& random) const;

private:
    /// The ways for the first few members to have so many ends and such a surplus.
    [[nodiscard]] double ways(int members, int ends, int surplus) const;
    [[nodiscard]] std::size_t place(int members, int ends, int surplus) const;

    Frontier frontier_;
    int size_;
    std::vector<double> ways_;
};

}  // namespace ktour
