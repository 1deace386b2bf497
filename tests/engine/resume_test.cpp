// Runs that are stopped at random points of their work, and go on with other threads and budgets.
//
// No run is given more than a part of the whole work, so a count that lost its progress in any
// phase would never finish.
#include <gtest/gtest.h>

#include "ktour/shards.hpp"
#include "support/problems.hpp"
#include "support/process.hpp"
#include "table/table.hpp"

namespace ktour::test {
namespace {

/// `run` says whether it has finished. Each gets up to so many looks for a halt.
void in_many_runs(Options options, std::size_t most_polls, Random& random,
                  const std::function<bool(const Options&, const Tuning&)>& run) {
    const Folder folder;
    const Folder scratch;
    options.checkpoint = folder / "saved";
    options.scratch = scratch.path();
    int runs = 0;
    for (bool is_finished = false; !is_finished; ++runs) {
        ASSERT_LT(runs, 500) << "it does not keep its progress";
        options.threads = between(random, 1, 6);
        // A shard of a whole sweep cannot take narrower legs.
        options.memory = Bytes{6} << between(random, options.shard.count > 1 ? 23 : 20, 26);
        is_finished = run(
            options, {.polls_until_halt = random.below(runs == 0 ? most_polls / 10 : most_polls),
                      .sizes = random.below(2) == 0 ? Sizes::tiny : Sizes::usual});
    }
    EXPECT_GT(runs, 1);

    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

Report count_in_many_runs(const Job& job, std::size_t most_polls, Random& random) {
    Report report;
    in_many_runs(job.options, most_polls, random,
                 [&](const Options& options, const Tuning& tuning) {
                     report = run_job({job.problem, options, tuning});
                     return report.outcome == Outcome::complete;
                 });
    return report;
}

TEST(Resume, EveryMethodKeepsItsProgress) {
    Problem distinct = closed_tours(6, 8);
    distinct.convention = Convention::distinct;
    const Problem one_end{.board = Board(5, 8), .from = Square{0, 0}};
    const std::vector<Square> one_slice;
    Random random(50);
    for (int round = 0; round < rounds(1); ++round) {
        for (const auto& [job, polls] : std::vector<std::pair<Job, std::size_t>>{
                 {{closed_tours(6, 7), {.method = Method::search}}, 300},
                 {{{Board(4, 6)}, {.method = Method::naive}}, 5000},
                 {{closed_tours(6, 8), {.method = Method::sweep}}, 40'000},
                 {{{Board(4, 60)}, {.method = Method::sweep}}, 50'000},
                 {{one_end, {.method = Method::sweep}}, 15'000},
                 {{distinct, {.method = Method::sweep}}, 25'000},
                 {{closed_tours(6, 8), {.method = Method::halves, .rechecks = 3}}, 20'000},
                 {{{Board(5, 8)}, {.slice_on = one_slice}}, 15'000},
                 {{closed_tours(6, 8), {.slice_on = one_slice}}, 15'000},
                 {{one_end, {.method = Method::halves}}, 20'000}}) {
            SCOPED_TRACE(trace(job.problem) + " " + std::string(name(job.options.method)));
            const Report whole = run_job(job);
            const Report pieced = count_in_many_runs(job, polls, random);
            ASSERT_TRUE(pieced.answer);
            EXPECT_EQ(pieced.answer->count, whole.answer.value().count);
            EXPECT_EQ(pieced.tries, whole.tries);
            EXPECT_EQ(slices_rechecked(pieced), slices_rechecked(whole));
        }
    }
}

TEST(Resume, ADeepSearchSavesNoMoreThanItsStackHoweverOftenItStops) {
    const Folder folder;
    const Job job{{Board(20, 20)},
                  {.method = Method::search, .threads = 1, .checkpoint = folder / "saved"},
                  {.halt_at_first_poll = true}};
    BigCount tries;
    for (int run = 0; run < 4; ++run) {
        const Report report = run_job(job);
        EXPECT_GT(report.tries, tries);
        tries = report.tries;
        constexpr std::size_t per_square = 200;
        EXPECT_LT(read_file(job.options.checkpoint).size(), per_square * 20 * 20);
    }
}

TEST(Resume, AShardKeepsItsOwnShare) {
    Random random(51);
    for (int round = 0; round < rounds(4); ++round) {
        const Method method = round % 2 == 0 ? Method::sweep : Method::halves;
        const Job job{round % 4 < 2 ? closed_tours(6, 9) : Problem{Board(5, 10)},
                      {.method = method, .shard = {between(random, 1, 2), 2}}};
        SCOPED_TRACE(trace(job.problem) + " " + std::string(name(method)));
        const TermResult whole = run_job(job).terms.at(0);
        const TermResult pieced = count_in_many_runs(job, 25'000, random).terms.at(0);
        EXPECT_EQ(pieced.value, whole.value);
        EXPECT_EQ(pieced.division, whole.division);
    }
}

TEST(Resume, ATableKeepsItsStripsAndItsBoards) {
    Random random(52);
    for (int round = 0; round < rounds(3); ++round) {
        const Table table =
            std::array{Table{{closed_tours(5, 6)}, {5, 5}, SideRange{6, 30}},
                       Table{{{.board = Board(4, 3), .convention = Convention::distinct}},
                             {4, 4},
                             SideRange{3, 40}},
                       Table{{closed_tours(6, 6)}, {6, 6}, SideRange{6, 7}}}[round % 3];
        SCOPED_TRACE(trace(table.family.problem));
        std::vector<BigCount> counts;
        const auto keep = [&](const TableEntry& entry) {
            return counts.emplace_back(entry.count.value()) >= 0;
        };
        count_table(table, keep);
        const std::vector<BigCount> whole = counts;
        in_many_runs({}, round % 3 == 2 ? 12'000 : 60'000, random,
                     [&](const Options& options, const Tuning& tuning) {
                         counts.clear();
                         return count_table(table, keep, options, tuning) == Outcome::complete;
                     });
        EXPECT_EQ(counts, whole);
    }
}

TEST(Resume, AShorterTableGoesOnFromALongerOnesSweepAndThenFromItsOwn) {
    const Folder folder;
    const Options options{.threads = 1, .checkpoint = folder / "saved"};
    const auto is_finished = [&](int last, std::int64_t polls) {
        return count_table({{closed_tours(5, 60)}, {5, 5}, SideRange{60, last, 2}},
                           [](const TableEntry&) { return true; }, options,
                           {.polls_until_halt = polls, .sizes = Sizes::tiny}) == Outcome::complete;
    };
    const auto has = [&](const char* unit) {
        return contains(read_file(options.checkpoint), unit);
    };
    // Each run gets a little further than the last, until one has begun to sweep.
    std::int64_t polls = 1000;
    do {
        ASSERT_FALSE(is_finished(80, polls += polls / 8));
    } while (!has("strip 1"));
    int stops_with_its_own = 0;
    while (!is_finished(66, polls += polls / 8)) {
        stops_with_its_own += has("strip 2") ? 1 : 0;
        ASSERT_FALSE(has("strip 3"));
    }
    EXPECT_GT(stops_with_its_own, 1);
    EXPECT_TRUE(has("strip 1") && !has("strip 2"));
}

}  // namespace
}  // namespace ktour::test
