// An untried part of a task, stolen or handed back.
#pragma once

#include <cstdint>
#include <vector>

namespace ktour {

/// The choices that lead down from a node, each by its place among that node's choices.
using ChoicePath = std::vector<std::uint8_t>;

/// An untried choice beside a path: it follows the first `depth` choices of that.
struct Offshoot {
    std::uint32_t depth = 0;
    std::uint8_t choice = 0;
    double share = 0;
};

/// A node, and the untried choices on the way to it. The tries that lead to them are already
/// counted. Sharing one path keeps all that is left of a walk as small as the walk's own stack.
struct Branch {
    std::uint32_t root = 0;
    ChoicePath path{};
    /// Roughly how much of one task the node is: as if all children of a node were of one size.
    double share = 0;
    /// The shallowest first.
    std::vector<Offshoot> offshoots{};

    [[nodiscard]] double whole_share() const;
    /// Makes the deepest offshoot its node, as a walk would go on. False if there is none.
    bool move_on();
    /// Gives up the shallowest offshoot. There must be one.
    [[nodiscard]] Branch split_off();
};

}  // namespace ktour
