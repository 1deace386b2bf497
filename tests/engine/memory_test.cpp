#include <gtest/gtest.h>

#include "runtime/runtime.hpp"

namespace ktour::test {
namespace {

class Hoard final : public Cache {
public:
    explicit Hoard(Memory& memory) : memory_(memory) {
        memory.join(*this);
        while (memory.try_to_borrow(1)) ++held;
    }
    void give_back(Bytes bytes) override {
        held -= bytes;
        memory_.repay(bytes);
    }
    Bytes held = 0;

private:
    Memory& memory_;
};

TEST(Memory, ACacheGivesWayToAGrantAndAGrantToNothing) {
    Memory memory(100);
    const Hoard hoard(memory);
    EXPECT_EQ(hoard.held, 100U);
    {
        Grant grant(&memory);
        grant.grow(70, "the first");
        EXPECT_EQ(hoard.held, 30U);
        EXPECT_FALSE(Grant(&memory).try_to_grow(31));
        EXPECT_THROW(grant.grow(31, "the second"), OutOfReach);
        EXPECT_EQ(hoard.held, 30U);
    }
    EXPECT_EQ(memory.room(), 100U);
}

TEST(Memory, LargeTablesLeaveThreadsIdleAndEveryItemIsStillDone) {
    Runtime runtime({.threads = 8, .memory = 100 << 20});
    Seats<std::size_t> sums(runtime);
    ASSERT_TRUE(sums.fit(1000));
    EXPECT_EQ(sums.size(), 8U);
    ASSERT_TRUE(sums.fit(7 << 20));
    ASSERT_EQ(sums.size(), 2U);
    sums.for_each(100, [&](std::size_t item, std::size_t seat) { sums[seat] += item; });
    EXPECT_EQ(sums[0] + sums[1], 4950U);
    EXPECT_FALSE(sums.fit(100 << 20));
}

}  // namespace
}  // namespace ktour::test
