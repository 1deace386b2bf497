// Layers in memory and on disk, and the buffers in which they are worked on.
#include <gtest/gtest.h>

#include <fstream>

#include "support/problems.hpp"
#include "support/process.hpp"
#include "sweep/store/packing.hpp"
#include "sweep/store/storage.hpp"

namespace ktour::test {
namespace {

const auto page = static_cast<Bytes>(::sysconf(_SC_PAGESIZE));

/// A block whose one counter is so many bytes of the same value.
Stretch add_block(Layer& layer, std::uint32_t bytes) {
    return layer.add({Profile(0, bytes), Residue(), 8 * bytes},
                     std::vector(bytes, static_cast<std::byte>(bytes)));
}

/// The bytes of all counters, each of which must be as it was added.
Bytes checked_bytes(const Layer& layer, Runtime& runtime) {
    Bytes total = 0;
    for (std::size_t bin = 0; bin < layer.bins(); ++bin) {
        std::vector<std::byte> buffer(BinCopy::room_for(layer[bin]));
        std::size_t blocks = 0;
        BinCopy(layer, bin, buffer.data(), runtime).for_each([&](PackedBlock block) {
            const Slots bytes = block.header().profile.two();
            const auto take = [&](std::span<const std::byte> run) {
                total += std::ranges::count(run, static_cast<std::byte>(bytes));
                return run.size();
            };
            if (block.large() != nullptr) read_counters(*block.large(), 0, bytes, take);
            if (block.large() == nullptr) take({block.counters(), bytes});
            ++blocks;
        });
        EXPECT_EQ(blocks, layer[bin].blocks());
    }
    return total;
}

TEST(Store, BlocksSurviveWritersReadersAndGrantsAllAtOnce) {
    const Folder scratch;
    Runtime runtime({.threads = 4});
    Memory memory(100 * page);
    Store store(memory, {4, page, page}, scratch.path());
    Layer resting(store, evenly(5));
    for (std::uint32_t bytes = 1; bytes <= 500; ++bytes) add_block(resting, bytes);
    resting.set_needed(Needed::late);
    Layer layer(store, evenly(5));
    std::atomic<Bytes> added{0};
    runtime.arena.for_each(400, [&](std::size_t seed, Arena::Context&) {
        Random random(seed);
        Grant grant(&memory);
        grant.grow(random.below(20 * page), "a test");
        const auto bytes = static_cast<std::uint32_t>(random.below(3 * page));
        add_block(layer, bytes);
        added += bytes;
        if (seed % 20 == 0) {
            EXPECT_EQ(checked_bytes(resting, runtime), 500U * 501 / 2);
        }
        Layer passing(store, evenly(1));
        add_block(passing, bytes);
    });
    EXPECT_EQ(checked_bytes(layer, runtime), added);
    EXPECT_GT(store.scratch_use().peak, added - memory.budget());
}

TEST(Store, ScratchPagesReadBackFromEveryVolumeAndTheirPlacesAreUsedAgain) {
    const Folder scratch;
    std::atomic<Bytes> on_disk{0};
    ScratchFile file(scratch.path(), page, on_disk);
    const auto contents = [](int run) { return std::vector(page, static_cast<std::byte>(run)); };
    for (int round = 0; round < 2; ++round) {
        std::vector<std::uint64_t> places;
        for (int run = 0; run < 40; ++run) {
            const std::vector<std::byte> bytes = contents(run + round);
            places.push_back(file.write(std::array{std::span(bytes)}));
        }
        for (int run = 0; run < 40; ++run) {
            std::vector<std::byte> bytes(page);
            file.read(places[run], bytes);
            EXPECT_EQ(bytes, contents(run + round));
            file.give_back(places[run], 1);
        }
        EXPECT_EQ(file.use().peak, 40 * page);
    }
}

TEST(Store, ADamagedScratchFileIsAnError) {
    const Folder scratch;
    Runtime runtime({.threads = 4});
    Memory memory(3 * page);
    Store store(memory, {1, page, page}, scratch.path());
    Layer layer(store, {});
    add_block(layer, 20'000);
    EXPECT_EQ(checked_bytes(layer, runtime), 20'000U);
    // The file has no name, but this process has it open.
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
        std::error_code ignored;
        if (std::filesystem::read_symlink(entry, ignored).parent_path() != scratch.path()) continue;
        std::fstream(entry.path(), std::ios::in | std::ios::out).seekp(700).put('x');
    }
    EXPECT_THROW((void)checked_bytes(layer, runtime), Error);
}

TEST(Store, RetractedBlocksAreNoPartOfWhatIsSaved) {
    Runtime runtime({.threads = 1});
    Storage storage(runtime, {});
    Layer layer(storage.store, evenly(3));
    std::vector<Stretch> odd;
    for (std::uint32_t bytes = 1; bytes <= 600; ++bytes) {
        const Stretch stretch = add_block(layer, bytes);
        if (bytes % 2 == 1) odd.push_back(stretch);
    }
    layer.retract(odd);
    Bytes found = 0;
    for (std::size_t bin = 0; bin < layer.bins(); ++bin) {
        walk_bin(layer, {bin}, Halt(), [&](const BlockHeader& header) {
            EXPECT_EQ(header.bytes() % 2, 0U);
            found += sizeof header + header.bytes();
            return nullptr;
        });
    }
    EXPECT_EQ(found, 300 * (sizeof(BlockHeader) + 301));
    EXPECT_EQ(layer.bytes(), found);
}

TEST(Store, BuffersThatAreNoLongerWantedGoOnlyWhenMemoryIsShort) {
    for (const Bytes budget : {Bytes{5} << 20, Bytes{50} << 20}) {
        Runtime runtime({.threads = 1, .memory = budget});
        const Bytes unused = runtime.memory.unused();
        Workspace workspace(runtime);
        for (const Bytes need : {Bytes{3} << 20, page})
            EXPECT_TRUE(workspace.work_through(std::array{need}, 1, [](auto...) { return true; }));
        EXPECT_EQ(unused - runtime.memory.unused(), budget < 10 << 20 ? page : 3 << 20);
    }
}

TEST(Store, BuffersInUseKeepToTheirShareUnlessOneIsAlone) {
    Random random(21);
    for (int round = 0; round < rounds(30); ++round) {
        Runtime runtime({.threads = between(random, 1, 9), .memory = 4 << 20});
        const Bytes room = runtime.memory.room();
        Workspace workspace(runtime);
        std::vector<Bytes> needs(between(random, 1, 60));
        for (Bytes& need : needs) need = aligned(1 + random.below((room - 64) >> random.below(8)));
        std::atomic<Bytes> in_use{0};
        std::vector<int> times(needs.size());
        EXPECT_TRUE(workspace.work_through(
            needs, runtime.arena.threads(),
            [&](std::size_t item, std::size_t, std::span<std::byte> buffer) {
                const Bytes all = in_use += needs[item];
                EXPECT_TRUE(all == needs[item] || static_cast<double>(all) <=
                                                      Workspace::share * static_cast<double>(room));
                std::memset(buffer.data(), 1, needs[item]);
                in_use -= needs[item];
                return ++times[item] == 1;
            }));
        EXPECT_EQ(times, std::vector(needs.size(), 1));
        EXPECT_THROW(workspace.work_through(std::array{room + 1}, 1, {}), OutOfReach);
    }
}

}  // namespace
}  // namespace ktour::test
