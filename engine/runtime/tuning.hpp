// Switches that never change a count. Tests use them to reach on small boards what otherwise
// happens only on large ones, and benchmarks to measure.
#pragma once

#include <cstdint>
#include <optional>

namespace ktour {

/// When a running task gives work away.
enum class Sharing {
    when_idle,  ///< as much as idle workers can take
    always,     ///< all that it can, at every poll, as if there were no end of idle workers
};

/// What a sweep takes to be large enough to divide.
enum class Sizes {
    usual,
    /// Far smaller chunks and blocks, such as boards of 30 squares have.
    tiny,
};

struct Tuning {
    Sharing sharing = Sharing::when_idle;
    /// A search looks for a stop and for idle workers after expanding so many nodes. That is about
    /// a fifth of a millisecond.
    int nodes_per_poll = 1024;
    /// A search halts its run at its first poll.
    bool halt_at_first_poll = false;
    /// Any run halts once its work has looked for a halt so many times.
    std::optional<std::int64_t> polls_until_halt{};
    /// False makes a search walk every ending afresh.
    bool remember_endings = true;
    Sizes sizes = Sizes::usual;
};

}  // namespace ktour
