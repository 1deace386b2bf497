// What all work runs on: the threads, the stop signal and the memory budget.
#pragma once

#include <algorithm>
#include <atomic>
#include <filesystem>

#include "runtime/arena.hpp"
#include "runtime/memory.hpp"

namespace ktour {

class Runtime {
public:
    /// It takes the options' threads, budget, scratch folder and CPU path, or their defaults.
    explicit Runtime(const Options& options, const Tuning& switches = {});

    const Tuning tuning;
    const CpuPath cpu;
    const std::filesystem::path scratch;
    Memory memory;
    Arena arena;
    Halt halt;

    /// Setting up says here how many squares or moves it has gone over. While they are few in all,
    /// this returns false: their memory is a part of the program's, and no halt is heeded. A small
    /// problem is thus checked, and its stored result given, however early the stop. Throws Halted.
    bool spend_on_setup(std::size_t work) {
        constexpr std::size_t small_setup = 500'000;
        if (setup_.fetch_add(work) + work <= small_setup) return false;
        halt.check();
        return true;
    }

private:
    Grant program_{&memory};
    std::atomic<std::size_t> setup_{0};
};

/// A private table for each of the threads that take part in some work. Large tables in a small
/// budget leave threads idle.
template <class Table>
class Seats {
public:
    explicit Seats(Runtime& runtime) : runtime_(runtime), grant_(&runtime.memory) {}

    /// For tables that grow to `each` bytes. False if the budget has no room even for one.
    template <class... Arguments>
    [[nodiscard]] bool fit(Bytes each, const Arguments&... arguments) {
        if (each <= each_ && !seats_.empty()) return true;
        each_ = each;
        grant_.shrink(grant_.bytes());
        const Bytes share = runtime_.memory.room() / parts_of_room;
        const Bytes seats = std::clamp<Bytes>(share / (each + 1), 1, runtime_.arena.threads());
        while (seats_.size() > seats) seats_.pop_back();
        while (seats_.size() < seats) seats_.push_back({Table(arguments...)});
        if (grant_.try_to_grow(seats * each)) return true;
        seats_.clear();
        return false;
    }

    /// The same, but it throws OutOfReach.
    template <class... Arguments>
    void insist_on(Bytes each, const Arguments&... arguments) {
        if (!fit(each, arguments...)) grant_.grow(each, "a thread's tables");
    }

    [[nodiscard]] std::size_t size() const { return seats_.size(); }
    [[nodiscard]] Table& operator[](std::size_t seat) { return seats_[seat].table; }

    /// Calls `body(item, seat)` for every item below `items`. Throws Halted.
    template <class Body>
    void for_each(std::size_t items, const Body& body) {
        const auto piece = [&](std::size_t item, std::size_t seat) {
            runtime_.halt.check();
            body(item, seat);
        };
        runtime_.arena.divide(items, piece, size());
    }

private:
    /// Together they take one such part, so that most of the budget is left for the work itself.
    static constexpr Bytes parts_of_room = 5;

    struct alignas(128) Seat {
        Table table;
    };

    Runtime& runtime_;
    Grant grant_;
    Bytes each_ = 0;
    std::vector<Seat> seats_;
};

}  // namespace ktour
