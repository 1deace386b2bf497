// Loops that divide among idle workers, and that nest.
#include "runtime/arena.hpp"

#include <gtest/gtest.h>

#include <latch>
#include <optional>

namespace ktour::test {
namespace {

TEST(Arena, NestedLoopsDoEveryPieceOnceAndNeverShareASeat) {
    for (const Sharing sharing : {Sharing::when_idle, Sharing::always}) {
        Arena arena(7, sharing);
        std::vector<int> times(std::size_t{6} * 20 * 30);
        arena.for_each(6, [&](std::size_t job, Arena::Context&) {
            std::array<std::atomic<int>, 3> seated{};
            const auto piece = [&](std::size_t number, std::size_t seat) {
                EXPECT_EQ(++seated.at(seat), 1);
                arena.divide(30, [&](std::size_t part, std::size_t) {
                    ++times[(job * 20 + number) * 30 + part];
                });
                --seated.at(seat);
            };
            arena.divide(20, piece, seated.size());
        });
        EXPECT_EQ(times, std::vector(times.size(), 1));
    }
}

TEST(Arena, IdleWorkersJoinALoopWithinATask) {
    constexpr int threads = 5;
    Arena arena(threads);
    std::latch all_here(threads);
    arena.for_each(1, [&](std::size_t, Arena::Context&) {
        arena.divide(threads, [&](std::size_t, std::size_t) { all_here.arrive_and_wait(); });
    });
    EXPECT_TRUE(all_here.try_wait());
}

TEST(Arena, AFailureInAPieceIsNotHiddenByAHalt) {
    Arena arena(2);
    std::latch both_here(2);
    const auto fail = [&](std::size_t piece, std::size_t) {
        both_here.arrive_and_wait();
        if (piece == 0) throw Halted();
        throw std::range_error("trouble");
    };
    EXPECT_THROW(arena.divide(2, fail), std::range_error);
}

TEST(Arena, ALoopWaitsForItsPostponedTask) {
    Arena arena(2);
    std::optional<Arena::Postponed> postponed;
    std::latch is_postponed(1);
    bool has_run = false;
    arena.for_each(2, [&](std::size_t item, Arena::Context&) {
        if (item == 1) {
            is_postponed.wait();
            return postponed->resume();
        }
        arena.for_each(1, [&](std::size_t, Arena::Context& task) {
            postponed = task.postpone([&](Arena::Context&) { has_run = true; });
            is_postponed.count_down();
        });
        EXPECT_TRUE(has_run);
    });
}

}  // namespace
}  // namespace ktour::test
