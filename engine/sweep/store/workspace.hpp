// The buffers in which workers unpack bins.
//
// The largest bin needs many times the room of most. A worker takes the largest that fits beside
// those in hand. If none does, it leaves, and the next to finish a bin calls it back.
#pragma once

#include <deque>
#include <functional>
#include <mutex>

#include "runtime/mapping.hpp"
#include "runtime/runtime.hpp"

namespace ktour {

/// Rounded up to whole cache lines.
constexpr Bytes aligned(Bytes bytes) { return (bytes + 63) / 64 * 64; }

class Workspace final : public Cache {
public:
    /// The buffers in use get this much of the memory that is not granted, unless one alone needs
    /// more. The rest is for the layers, which would otherwise spill.
    static constexpr double share = 0.4;

    explicit Workspace(Runtime& runtime) : runtime_(runtime) { runtime.memory.join(*this); }
    Workspace(const Workspace&) = delete;
    Workspace& operator=(const Workspace&) = delete;
    ~Workspace() override;

    /// Does one item in a buffer that has the room it needs. No two that run at once have the same
    /// seat. False means that it is not done, and that no other is to begin.
    using Work = std::function<bool(std::size_t item, std::size_t seat, std::byte* buffer)>;

    /// Does every item that needs any room, and says whether all were done. Throws OutOfReach if
    /// one needs more than the budget has.
    bool work_through(std::span<const Bytes> needs, std::size_t seats, const Work& work);

    void give_back(Bytes bytes) override;

private:
    class Queue;

    struct Buffer {
        Mapping mapping;
        /// By the item in hand; 0 for none.
        Bytes needed = 0;
    };

    // These need the lock.
    [[nodiscard]] Buffer& lend(Bytes needed, Bytes most);
    /// Unmaps what no item in hand needs, until so many bytes are left in all.
    void trim_to(Bytes bytes);

    Runtime& runtime_;
    std::mutex mutex_;
    std::deque<Buffer> buffers_;
    Bytes mapped_ = 0;
    Bytes needed_ = 0;
};

}  // namespace ktour
