// Asking running work to stop.
#pragma once

#include <atomic>
#include <exception>

namespace ktour {

/// Unwinds planning, which has nothing to hand back. It never leaves the library.
class Halted : public std::exception {};

/// A request that workers can poll cheaply.
class Halt {
public:
    Halt() = default;
    /// This one is also requested whenever `parent` is.
    explicit Halt(const Halt* parent) : parent_(parent) {}

    [[nodiscard]] bool requested() const {
        return flag_.load(std::memory_order_relaxed) ||
               (parent_ != nullptr && parent_->requested());
    }
    void request() { flag_.store(true, std::memory_order_relaxed); }

    /// Throws Halted if it is requested.
    void check() const {
        if (requested()) throw Halted();
    }

private:
    const Halt* parent_ = nullptr;
    std::atomic<bool> flag_{false};
};

}  // namespace ktour
