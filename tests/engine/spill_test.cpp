#include <gtest/gtest.h>

#include <fstream>

#include "support/problems.hpp"
#include "support/process.hpp"
#include "sweep/store/budget.hpp"
#include "sweep/store/store.hpp"

namespace ktour::test {
namespace {

TEST(Spill, EveryBudgetGivesTheCountOrARefusal) {
    const Folder scratch;
    int spilled = 0;
    for (const Problem& problem : {closed_tours(7, 8), closed_tours(6, 19)}) {
        const BigCount expected = count_by(problem, Method::sweep);
        int threads = 0;
        for (Bytes memory = 7 << 20; memory < 22 << 20; memory += memory / (slow_build ? 3 : 12)) {
            const Options options{.method = Method::sweep,
                                  .threads = 1 + threads++ % 5,
                                  .memory = memory,
                                  .scratch = scratch.path()};
            try {
                const Report report = run_job({problem, options});
                EXPECT_EQ(report.answer.value().count, expected) << memory;
                spilled += report.peak_scratch > 0 ? 1 : 0;
            } catch (const OutOfReach&) {
                EXPECT_LT(memory, 16U << 20);
            }
        }
    }
    EXPECT_GE(spilled, slow_build ? 1 : 6);
    EXPECT_TRUE(std::filesystem::is_empty(scratch.path()));
}

TEST(Spill, TheBudgetThatARefusalAsksForIsEnough) {
    const Folder scratch;
    Job job{closed_tours(7, 8), {.method = Method::sweep, .memory = 7 << 20}};
    job.options.scratch = scratch.path();
    try {
        (void)run_job(job);
        FAIL() << "no refusal";
    } catch (const OutOfReach& error) {
        const std::string message = error.what();
        ASSERT_TRUE(message.starts_with("the sweep needs at least ")) << message;
        const double mebibytes = std::stod(message.substr(message.find_first_of("123456789")));
        job.options.memory = static_cast<Bytes>(mebibytes * (1 << 20));
    }
    EXPECT_EQ(run_job(job).answer.value().count, 34'524'432'316);
}

TEST(Spill, BinsKeepTheirBytesAsTheStoreShrinks) {
    const Folder scratch;
    constexpr Bytes page = 256;
    Store store(200 * page, page, 5, scratch.path());
    std::vector<Bin> bins(5);
    std::vector<Bin*> in_use;
    std::ranges::transform(bins, std::back_inserter(in_use), [](Bin& bin) { return &bin; });
    std::vector<std::vector<std::byte>> expected(bins.size());
    Random random(10);
    for (int round = 0; round < 2000; ++round) {
        const std::size_t pick = random.below(bins.size());
        std::vector<std::byte> bytes(random.below(3 * page));
        for (std::byte& byte : bytes) byte = static_cast<std::byte>(random.below(256));
        store.append(bins[pick], bytes);
        expected[pick].insert(expected[pick].end(), bytes.begin(), bytes.end());
        if (round % 100 == 99) store.shrink((2000 - round) / 10 * page, in_use);
        if (random.below(25) != 0) continue;
        bytes.resize(bins[pick].bytes);
        store.read(bins[pick], bytes.data());
        ASSERT_TRUE(bytes == expected[pick]) << round;
        store.release(bins[pick]);
        expected[pick].clear();
    }
    EXPECT_GT(store.peak_scratch(), 0U);
}

TEST(Spill, ADamagedScratchFileIsAnError) {
    const Folder scratch;
    Store store(0, 256, 1, scratch.path());
    Bin bin;
    std::vector<std::byte> bytes(2000, std::byte{7});
    store.append(bin, bytes);
    store.read(bin, bytes.data());
    // The file has no name, but this process has it open.
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
        std::error_code ignored;
        if (std::filesystem::read_symlink(entry, ignored).parent_path() != scratch.path()) continue;
        std::fstream(entry.path(), std::ios::in | std::ios::out).seekp(700).put('x');
    }
    EXPECT_THROW(store.read(bin, bytes.data()), Error);
}

TEST(Spill, TooLittleScratchSpaceIsRefusedBeforeTheCount) {
    const Folder scratch;
    const SweepLimits limits{1 << 30, scratch.path(), 1};
    EXPECT_NO_THROW(check_needs({.scratch = 1}, limits));
    EXPECT_THROW(check_needs({.scratch = 1e18}, limits), OutOfReach);
}

TEST(Spill, ScratchSpaceOnATmpfsIsNamedAndCountedAsMemory) {
    const std::filesystem::path folder = "/dev/shm";
    if (!is_in_memory(folder)) GTEST_SKIP() << "there is no tmpfs at " << folder;
    const auto all = static_cast<double>(available_memory());
    EXPECT_THROW(check_needs({.memory = 2 * all, .scratch = 1}, {1 << 30, folder, 1}), OutOfReach);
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
