#include <gtest/gtest.h>

#include "runtime/machine.hpp"
#include "support/problems.hpp"
#include "support/process.hpp"
#include "sweep/store/needs.hpp"

namespace ktour::test {
namespace {

TEST(Spill, EveryBudgetGivesTheCountOrARefusal) {
    const Folder scratch;
    int spilled = 0;
    for (const Problem& problem : {closed_tours(7, 8), closed_tours(6, 19)}) {
        const BigCount expected = count_by(problem, Method::sweep);
        int threads = 0;
        for (Bytes memory = 7 << 20; memory < 22 << 20; memory += memory / (slow_build ? 3 : 9)) {
            const Options options{.method = Method::sweep,
                                  .threads = 1 + threads++ % 5,
                                  .memory = memory,
                                  .scratch = scratch.path()};
            try {
                const Report report = run_job({problem, options});
                EXPECT_EQ(report.answer.value().count, expected) << memory;
                spilled += report.scratch.peak > 0 ? 1 : 0;
            } catch (const OutOfReach&) {
                EXPECT_LT(memory, 20U << 20);
            }
        }
    }
    EXPECT_GE(spilled, slow_build ? 1 : 3);
    EXPECT_TRUE(std::filesystem::is_empty(scratch.path()));
}

TEST(Spill, TooLittleScratchSpaceIsRefusedBeforeTheCount) {
    const Folder scratch;
    const Machine machine{1 << 30, scratch.path(), 1};
    EXPECT_FALSE(shortfall(SweepNeeds{.scratch = 1}, machine));
    EXPECT_TRUE(shortfall(SweepNeeds{.scratch = 1e18}, machine));
}

TEST(Spill, ScratchSpaceOnATmpfsIsNamedAndCountedAsMemory) {
    const std::filesystem::path folder = "/dev/shm";
    if (!is_in_memory(folder)) GTEST_SKIP() << "there is no tmpfs at " << folder;
    const auto all = static_cast<double>(available_memory());
    EXPECT_TRUE(shortfall(SweepNeeds{.memory = 2 * all, .scratch = 1}, {1 << 30, folder, 1}));
    class Listener final : public Observer {
    public:
        void warned(const std::string& message) override { heard += message; }
        std::string heard;
    } listener;
    const Options options{.memory = 10 << 20, .scratch = folder, .observer = &listener};
    EXPECT_EQ(count(closed_tours(6, 19), options).count, "4314151246752166099728445868");
    EXPECT_TRUE(contains(listener.heard, "'/dev/shm' is on a tmpfs")) << listener.heard;
}

}  // namespace
}  // namespace ktour::test
