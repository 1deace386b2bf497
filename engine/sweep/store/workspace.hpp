// The buffers in which workers unpack bins: stretches of one mapping, which all passes share.
//
// The largest bin needs many times the room of most. A worker takes the largest that fits beside
// those in hand. If none does, it leaves, and so helps with those; the next to finish calls it
// back.
#pragma once

#include <functional>
#include <map>

#include "runtime/mapping.hpp"
#include "runtime/mutex.hpp"
#include "runtime/runtime.hpp"

namespace ktour {

/// Rounded up to whole cache lines.
constexpr Bytes aligned(Bytes bytes) { return (bytes + 63) / 64 * 64; }

class Workspace final : public Cache {
public:
    /// The buffers in use get this much of the memory that is not granted, unless one alone needs
    /// more. The rest is for the layers, which would otherwise spill.
    static constexpr double share = 0.5;

    explicit Workspace(Runtime& runtime) : runtime_(runtime) { runtime.memory.join(*this); }
    Workspace(const Workspace&) = delete;
    Workspace& operator=(const Workspace&) = delete;
    ~Workspace() override;

    /// What it takes in a large budget, for items of up to so many bytes.
    [[nodiscard]] static double wanted(double largest, int threads);
    /// Its share, as it is now.
    [[nodiscard]] Bytes room() const;
    /// The buffer for an item that needs `fixed` bytes, and beside them can make do with `least`
    /// and has use for `most`.
    [[nodiscard]] Bytes buffer_for(std::size_t item, Bytes fixed, Bytes least, Bytes most) const;

    /// Does one item in a buffer that has the room it needs. No two that run at once have the same
    /// seat. False means that it is not done, and that no other is to begin. It may divide.
    using Work =
        std::function<bool(std::size_t item, std::size_t seat, std::span<std::byte> buffer)>;

    /// Does every item that needs any room, and says whether all were done. Throws OutOfReach if
    /// one needs more than the budget has. Any thread may call this.
    bool work_through(std::span<const Bytes> needs, std::size_t seats, const Work& work);

    void give_back(Bytes bytes) override;

private:
    class Queue;

    /// Gives up the mapping if it is idle, far larger than is wanted, and memory is short.
    void shed_beyond(Bytes wanted);

    // These need the lock.
    /// The largest buffer that could be lent now, if all are to lie within `most` bytes.
    [[nodiscard]] Bytes largest_gap(Bytes most) const;
    [[nodiscard]] std::span<std::byte> lend(Bytes needed, Bytes most);
    void take_back(std::span<std::byte> buffer);

    Runtime& runtime_;
    Mutex mutex_;
    Mapping mapping_;
    /// How much of the mapping may have been touched, and so is borrowed.
    Bytes borrowed_ = 0;
    /// The start and the end of each buffer in use, in ascending order.
    std::vector<std::pair<Bytes, Bytes>> lent_;
    /// For the items in hand.
    std::size_t workers_kept_ = 0;
    /// The oldest first.
    std::vector<Queue*> queues_;
};

}  // namespace ktour
