// Layers in memory and on disk, and the buffers in which they are worked on.
#include <gtest/gtest.h>

#include <fstream>

#include "support/problems.hpp"
#include "support/process.hpp"
#include "sweep/store/storage.hpp"

namespace ktour::test {
namespace {

const auto page = static_cast<Bytes>(::sysconf(_SC_PAGESIZE));

/// A block whose one counter is so many bytes of the same value.
void add_block(Layer& layer, std::uint32_t bytes) {
    layer.add({Profile(0, bytes), Residue(), 8 * bytes},
              std::vector(bytes, static_cast<std::byte>(bytes)));
}

/// The bytes of all counters, each of which must be as it was added.
Bytes checked_bytes(const Layer& layer) {
    Bytes total = 0;
    for (std::size_t bin = 0; bin < layer.bins(); ++bin) {
        std::vector<std::byte> copy(layer.bytes_in(bin));
        std::size_t blocks = 0;
        for (std::span<const std::byte> rest = layer.read(bin, copy.data()); !rest.empty();
             ++blocks) {
            const PackedBlock block = take_block(rest);
            const Slots bytes = block.header().profile.two();
            EXPECT_EQ(std::ranges::count(block.counters(), static_cast<std::byte>(bytes)), bytes);
            total += bytes;
        }
        EXPECT_EQ(blocks, layer[bin].blocks());
    }
    return total;
}

TEST(Store, BlocksSurviveWritersReadersAndGrantsAllAtOnce) {
    const Folder scratch;
    Memory memory(100 * page);
    Store store(memory, page, 10, scratch.path());
    Layer resting(store, evenly(5));
    for (std::uint32_t bytes = 1; bytes <= 500; ++bytes) add_block(resting, bytes);
    resting.set_resting(true);
    Layer layer(store, evenly(5));
    std::atomic<Bytes> added{0};
    Arena(4).for_each(400, [&](std::size_t seed, Arena::Context&) {
        Random random(seed);
        Grant grant(&memory);
        grant.grow(random.below(20 * page), "a test");
        const auto bytes = static_cast<std::uint32_t>(random.below(3 * page));
        add_block(layer, bytes);
        added += bytes;
        if (seed % 20 == 0) {
            EXPECT_EQ(checked_bytes(resting), 500U * 501 / 2);
        }
        Layer passing(store, evenly(1));
        add_block(passing, bytes);
    });
    EXPECT_EQ(checked_bytes(layer), added);
    EXPECT_GT(store.peak_scratch(), added - memory.budget());
}

TEST(Store, ADamagedScratchFileIsAnError) {
    const Folder scratch;
    Memory memory(page);
    Store store(memory, page, 1, scratch.path());
    Layer layer(store, {});
    add_block(layer, 20'000);
    EXPECT_EQ(checked_bytes(layer), 20'000U);
    // The file has no name, but this process has it open.
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
        std::error_code ignored;
        if (std::filesystem::read_symlink(entry, ignored).parent_path() != scratch.path()) continue;
        std::fstream(entry.path(), std::ios::in | std::ios::out).seekp(700).put('x');
    }
    EXPECT_THROW((void)checked_bytes(layer), Error);
}

TEST(Store, BuffersInUseKeepToTheirShareUnlessOneIsAlone) {
    Random random(21);
    for (int round = 0; round < rounds(30); ++round) {
        Runtime runtime({.threads = between(random, 1, 9), .memory = 4 << 20});
        const Bytes room = runtime.memory.room();
        Workspace workspace(runtime);
        std::vector<Bytes> needs(between(random, 1, 60));
        for (Bytes& need : needs) need = 1 + random.below(room >> random.below(8));
        std::atomic<Bytes> in_use{0};
        std::vector<int> times(needs.size());
        EXPECT_TRUE(workspace.work_through(
            needs, runtime.arena.threads(), [&](std::size_t item, std::size_t, std::byte* buffer) {
                const Bytes all = in_use += needs[item];
                EXPECT_TRUE(all == needs[item] || static_cast<double>(all) <=
                                                      Workspace::share * static_cast<double>(room));
                std::memset(buffer, 1, needs[item]);
                in_use -= needs[item];
                return ++times[item] == 1;
            }));
        EXPECT_EQ(times, std::vector(needs.size(), 1));
        EXPECT_THROW(workspace.work_through(std::array{room + 1}, 1, {}), OutOfReach);
    }
}

}  // namespace
}  // namespace ktour::test
