// The count by halves against the other methods, and its slices, shards and files.
#include <gtest/gtest.h>

#include <fstream>
#include <numeric>
#include <sstream>

#include "ktour/shards.hpp"
#include "support/problems.hpp"
#include "support/process.hpp"
#include "sweep/halves/block_join.hpp"
#include "sweep/halves/cut.hpp"
#include "sweep/kernel/pairings.hpp"

namespace ktour::test {
namespace {

std::optional<Cut> cut_of(const Problem& problem) {
    const Instance instance = make_instance(problem);
    return choose_cut(tour_graph(instance), *instance.graph);
}

bool make_one_loop(const Pairing& p, const Pairing& q, int ends) {
    int length = 0;
    for (int end = 0; end != 0 || length == 0; length += 2)
        end = static_cast<std::uint8_t>(q[p[end]]);
    return length == ends;
}

TEST(Halves, TheJoinOfTwoBlocksMatchesItsDefinition) {
    Random random(40);
    for (const CpuPath cpu : supported_cpu_paths()) {
        Runtime runtime({.threads = 3, .cpu = cpu});
        BlockJoiner joiner(runtime, max_slots);
        for (int ends = 2; ends <= (slow_build ? 12 : 16); ends += 2) {
            BigCount expected;
            // More pairs than lanes, with counters that bring a block's sum near its limit.
            for (unsigned shift = 0; shift < (ends < 14 ? 11U : 2U); ++shift) {
                std::array<std::vector<std::uint64_t>, 2> blocks;
                std::array<std::map<std::uint64_t, Pairing>, 2> used;
                for (int side = 0; side < 2; ++side) {
                    blocks[side].resize(pairings[ends]);
                    for (int entry = 0; entry < 60; ++entry) {
                        const std::uint64_t rank = random.below(pairings[ends]);
                        blocks[side][rank] = random.below(std::uint64_t{1} << 58);
                        used[side][rank] = pairing_of(rank, ends);
                    }
                }
                for (const auto& [p, above] : used[0]) {
                    for (const auto& [q, below] : used[1]) {
                        if (make_one_loop(above, below, ends))
                            expected += big(Wide{blocks[0][p]} * blocks[1][q]) << shift;
                    }
                }
                std::vector<std::uint64_t> spare((shift + 1) * BlockJoiner::least_spare(ends));
                joiner.add(blocks[0].data(), blocks[1].data(), ends, {7, shift}, spare);
            }
            EXPECT_EQ(joiner.take_accounts()[7], expected) << ends;
        }
    }
}

/// A rectangle of any parity, at times with holes, symmetric or not, and with a wazir.
Problem random_problem(Random& random) {
    const bool wazir = random.below(4) == 0;
    const int width = between(random, 3, wazir ? 5 : 6);
    Problem problem{Board(width, between(random, 5, (slow_build ? 36 : 46) / width)),
                    wazir ? Piece{0, 1} : Piece{}};
    if (random.below(2) == 0) problem = transposed(problem);
    Board& board = problem.board;
    const std::size_t images = random.below(8);
    const Square hole{between(random, 0, board.rows() - 1), between(random, 0, board.cols() - 1)};
    if (images < 4) board.add_hole(hole);
    if (images < 4 && images % 2 == 1) board.add_hole({board.rows() - 1 - hole.row, hole.col});
    if (images == 2 || images == 3) board.add_hole({hole.row, board.cols() - 1 - hole.col});
    if (images == 3) board.add_hole({board.rows() - 1 - hole.row, board.cols() - 1 - hole.col});
    if (random.below(3) == 0) problem.closure = Closure::closed;
    add_ends_or_convention(problem, random);
    return problem;
}

TEST(Halves, AgreeWithTheSweepAndTheSearchOnRandomBoards) {
    Random random(41);
    std::map<std::pair<bool, bool>, int> by_symmetries;
    for (int round = 0; round < rounds(150); ++round) {
        const Problem problem = random_problem(random);
        SCOPED_TRACE(trace(problem));
        const BigCount count = count_by(problem, Method::sweep);
        Job job{problem,
                {.method = Method::halves, .threads = between(random, 1, 5), .rechecks = 2}};
        job.tuning.sizes = round % 2 == 0 ? Sizes::tiny : Sizes::usual;
        EXPECT_EQ(run_job(job).answer.value().count, count);
        if (count < 10'000'000) {
            EXPECT_EQ(count_by(problem, Method::search), count);
        }
        const std::optional<Cut> cut = count > 0 ? cut_of(problem) : std::nullopt;
        if (!cut) continue;
        ++by_symmetries[{cut->mirror.has_value(), cut->flip.has_value()}];

        // Any square of the cut will do to slice on, however late the halves finish it.
        const MoveGraph graph(problem);
        const Vertex vertex = cut->vertices[random.below(cut->vertices.size())];
        job.options.slice_on.emplace();
        if (vertex < graph.size()) job.options.slice_on->push_back(graph.place(vertex));
        if (problem.convention == Convention::distinct) continue;
        EXPECT_EQ(run_job(job).answer.value().count, count);
    }
    EXPECT_EQ(by_symmetries.size(), 4U);
}

TEST(Halves, AHalfTurnDoesNotLetThemShareABase) {
    Problem problem{Board(4, 6), {1, 3}, Closure::closed};
    for (int cell = 0; cell < 24; ++cell) {
        if ((cell / 6 + cell % 6) % 2 == 1) problem.board.add_hole({cell / 6, cell % 6});
    }
    EXPECT_EQ(count_by(problem, Method::halves), 1);
}

TEST(Halves, LongCountersAreJoinedInLimbs) {
    for (const Problem& problem :
         {Problem{Board(4, 101)}, closed_tours(3, 300), closed_tours(5, 40)}) {
        const BigCount count = count_by(problem, Method::halves);
        EXPECT_GT(mpz_sizeinbase(count.get_mpz_t(), 2), 128U);
        EXPECT_EQ(count, count_by(problem, Method::sweep));
    }
}

TEST(Halves, ASmallBudgetShortensTheLegsAndSpills) {
    if (slow_build) GTEST_SKIP() << "it counts 7x7";
    const Folder scratch;
    Job job{{Board(7, 7)},
            {.method = Method::halves, .threads = 2, .memory = 1 << 20, .scratch = scratch.path()}};
    EXPECT_THROW((void)run_job(job), OutOfReach);
    job.options.memory = 35 << 20;
    job.options.slice_on.emplace();
    const Report report = run_job(job);
    EXPECT_EQ(report.answer.value().count, 165'575'218'320);
    EXPECT_GT(report.scratch.peak, 0U);
}

TEST(Halves, TheSlicesAddUpAndDoNotDependOnShardsOrBudget) {
    const Problem problem{Board(5, 8)};
    const TermResult whole = run_job({problem, {.method = Method::halves}}).terms.at(0);
    BigCount sum;
    for (const SliceCount& slice : whole.slices) sum += slice.count * slice.times;
    EXPECT_EQ(sum, 36'122'108);
    const auto shards = static_cast<int>(whole.slices.size());
    for (int index = 1; index <= shards; ++index) {
        const Options options{.method = Method::halves,
                              .memory = Bytes{8} << (20 + index % 4),
                              .shard = {index, shards}};
        const TermResult part = run_job({problem, options}).terms.at(0);
        ASSERT_EQ(part.slices.size(), 1U);
        EXPECT_EQ(
            part.slices[0].count,
            std::ranges::find(whole.slices, part.slices[0].pattern, &SliceCount::pattern)->count);
    }
}

class Watcher final : public Observer {
public:
    void noted(const std::string& message) override {
        base_was_stored = contains(message, "read from its file");
    }
    void slice_done(const SliceCount&, bool rechecked) override {
        rechecks += rechecked ? 1 : 0;
        if (++slices == stop_after) source.request_stop();
    }
    bool base_was_stored = false;
    int rechecks = 0;
    int slices = 0;
    int stop_after = 0;
    std::stop_source source;
};

TEST(Halves, ShardsShareABaseThroughAFileThatIsChecked) {
    // A given start leaves the halves unlike, and each has a base of its own.
    for (const Problem& problem :
         {closed_tours(6, 7), Problem{.board = Board(5, 7), .from = Square{0, 0}}}) {
        const Folder folder;
        Watcher watcher;
        Job job{problem, {.observer = &watcher, .base_folder = folder.path()}};
        BigCount sum;
        for (int index = 1; index <= 3; ++index) {
            job.options.shard = {index, 3};
            sum += run_job(job).terms.at(0).value;
            EXPECT_EQ(watcher.base_was_stored, index > 1);
        }
        EXPECT_EQ(sum, count_by(problem, Method::sweep));

        job.options.shard = {};
        const std::filesystem::path file = *std::filesystem::directory_iterator(folder.path());
        const std::string good = read_file(file);
        for (const std::size_t at :
             {std::size_t{0}, std::size_t{20}, std::size_t{40}, good.size() - 1}) {
            write_file(file, good.substr(0, at));
            EXPECT_THROW((void)run_job(job), Error) << at;
            write_file(file, std::string(good).replace(at, 1, 1, static_cast<char>(good[at] ^ 4)));
            EXPECT_THROW((void)run_job(job), Error) << at;
        }
    }
}

TEST(Halves, AStoredBaseOfEveryFormatIsRead) {
    for (const char* const folder : {KTOUR_DATA "/format-2", KTOUR_DATA "/format-3"}) {
        Watcher watcher;
        EXPECT_EQ(count({Board(5, 7)}, {.observer = &watcher, .base_folder = folder}).count,
                  "1245736");
        EXPECT_TRUE(watcher.base_was_stored);
    }
}

TEST(Halves, ACheckpointKeepsTheBaseAndTheSlicesAndTidiesUp) {
    const Folder folder;
    Job job{closed_tours(6, 8), {.method = Method::halves, .checkpoint = folder / "saved"}};
    int slices = 0;
    Report report;
    for (int run = 0; !report.answer; ++run) {
        Watcher watcher;
        watcher.stop_after = 4;
        job.options.observer = &watcher;
        job.options.stop = watcher.source.get_token();
        report = run_job(job);
        // A stop may come after the last slice, and then the next run has no use for the base.
        EXPECT_EQ(watcher.base_was_stored, run > 0 && watcher.slices > 0);
        slices += watcher.slices;
    }
    EXPECT_EQ(report.answer->count, 55'488'142);
    EXPECT_EQ(slices, std::ssize(report.terms.at(0).slices));
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
    job.options.observer = nullptr;
    EXPECT_EQ(run_job(job).terms.at(0).slices.size(), report.terms[0].slices.size());
}

TEST(Halves, SlicesThatAreDoneSurviveALaterOneThatDoesNotFit) {
    class Refuser final : public Observer {
    public:
        void slice_done(const SliceCount&, bool) override {
            if (++slices == 5) throw OutOfReach("no room");
        }
        int slices = 0;
    } refuser;
    const Folder folder;
    const Job job{closed_tours(6, 7),
                  {.method = Method::halves, .checkpoint = folder / "saved", .observer = &refuser}};
    EXPECT_THROW((void)run_job(job), OutOfReach);
    const Report report = run_job(job);
    EXPECT_EQ(report.answer.value().count, 1'067'638);
    EXPECT_EQ(refuser.slices, std::ssize(report.terms.at(0).slices));
}

TEST(Halves, RechecksCountMirrorImages) {
    Watcher watcher;
    EXPECT_EQ(count(closed_tours(6, 6), {.observer = &watcher, .rechecks = 5}).count, "9862");
    EXPECT_EQ(watcher.rechecks, 5);
}

}  // namespace
}  // namespace ktour::test
