// A unit of work, as the loop sees it.
#pragma once

#include "loop/progress.hpp"
#include "stored/saved.hpp"

namespace ktour {

class Unit {
public:
    virtual ~Unit() = default;

    /// Works until it is finished, or until `pause` is requested; it may return sooner. It may
    /// throw Halted. In each case it can then be saved.
    virtual void advance(const Halt& pause) = 0;
    [[nodiscard]] virtual bool is_finished() const = 0;
    /// All that another run needs to go on from here. Its layers last until the next `advance`.
    [[nodiscard]] virtual SavedUnit saved() const { return {}; }

    /// After `advance` has thrown OutOfReach: drops the work in hand, and says whether what is left
    /// is more than was last saved.
    [[nodiscard]] virtual bool salvage() { return false; }

    // The calling thread calls the rest, at any time.

    /// Its `progress` has only the fraction of this unit.
    [[nodiscard]] virtual Status status() const = 0;
    [[nodiscard]] virtual Pace pace() const { return Pace::steady; }
    /// About what `saved` would have in its layers.
    [[nodiscard]] virtual Bytes bytes_to_save() const { return 0; }
    /// Does some of what must be done on the calling thread, and says how long the rest can wait.
    [[nodiscard]] virtual Seconds serve() { return Seconds::max(); }
};

}  // namespace ktour
