// A block of k ends is k - 1 smaller blocks side by side, its parts. Those of a large block are
// pieces that idle workers can take, and between which a halt is heeded.
#pragma once

#include <climits>

#include "runtime/runtime.hpp"
#include "sweep/kernel/pairings.hpp"

namespace ktour {

class Divider {
public:
    /// Divides nothing, and heeds no halt.
    Divider() = default;
    explicit Divider(Runtime& runtime)
        : runtime_(&runtime),
          least_ends_(runtime.tuning.sizes == Sizes::tiny ? tiny_least_ends : usual_least_ends) {}

    [[nodiscard]] bool divides(int ends) const { return ends >= least_ends_; }
    /// If it divides anything.
    [[nodiscard]] Runtime& runtime() const { return *runtime_; }

    /// Calls `body` for each part of a block, from 0. Throws Halted.
    template <class Body>
    [[gnu::always_inline]] void for_parts(int ends, const Body& body) const {
        if (divides(ends)) return share_parts(ends, body);
        for (int part = 0; part < ends - 1; ++part) body(part);
    }

    /// Calls `body(first, count)` for runs of ranks that make up a block, and do not divide. Throws
    /// Halted.
    template <class Body>
    void for_runs(int ends, const Body& body, std::size_t first = 0) const {
        if (!divides(ends)) return body(first, pairings[ends]);
        share_parts(ends,
                    [&](int part) { for_runs(ends - 2, body, first + part * pairings[ends - 2]); });
    }

private:
    /// A part of such a block takes about a tenth of a millisecond to edit.
    static constexpr int usual_least_ends = 16;
    static constexpr int tiny_least_ends = 8;

    template <class Body>
    [[gnu::noinline]] void share_parts(int ends, const Body& body) const {
        runtime_->arena.divide(ends - 1, [&](std::size_t part, std::size_t) {
            runtime_->halt.check();
            body(static_cast<int>(part));
        });
    }

    Runtime* runtime_ = nullptr;
    int least_ends_ = INT_MAX;
};

}  // namespace ktour
