// Asking running work to stop.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>

namespace ktour {

/// Unwinds work that has been asked to stop. It never leaves the library.
class Halted : public std::exception {};

/// What a halt leaves.
enum class Stopping {
    /// Work that can be saved.
    resumably,
    /// Nothing of use.
    at_once,
};

/// A request that workers can poll cheaply.
class Halt {
public:
    Halt() = default;
    /// This one is also requested whenever `parent` is.
    explicit Halt(const Halt* parent) : parent_(parent) {}

    [[nodiscard]] bool requested() const {
        if (has_fuse_ && fuse_.fetch_sub(1, std::memory_order_relaxed) <= 0) flag_ = true;
        return flag_.load(std::memory_order_relaxed) ||
               (parent_ != nullptr && parent_->requested());
    }
    void request() { flag_.store(true, std::memory_order_relaxed); }

    /// A hot loop whose steps take microseconds need look only at every so many. A test's fuse is
    /// to reach them all.
    [[nodiscard]] unsigned steps_per_look() const { return has_fuse_ ? 1 : 256; }

    /// For tests, before any work: it requests itself once it has been asked so many times.
    void light_fuse(std::int64_t polls) {
        has_fuse_ = true;
        fuse_ = polls;
    }
    /// Takes back its own request, but not its parent's.
    void withdraw() { flag_.store(false, std::memory_order_relaxed); }

    /// Throws Halted if it is requested.
    void check() const {
        if (requested()) throw Halted();
    }

private:
    const Halt* parent_ = nullptr;
    mutable std::atomic<bool> flag_{false};
    bool has_fuse_ = false;
    mutable std::atomic<std::int64_t> fuse_{0};
};

}  // namespace ktour
