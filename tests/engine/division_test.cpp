// However a sweep is divided, among threads or for want of memory, it gives the same.
#include <gtest/gtest.h>

#include "ktour/tours.hpp"
#include "support/problems.hpp"
#include "support/process.hpp"
#include "table/table.hpp"
#include "terms/terms.hpp"

namespace ktour::test {
namespace {

constexpr Tuning finest{.sharing = Sharing::always, .sizes = Sizes::tiny};

std::map<std::string, BigCount> slices_of(const Report& report) {
    std::map<std::string, BigCount> slices;
    for (const SliceCount& slice : report.terms.at(0).slices) slices[slice.pattern] = slice.count;
    return slices;
}

TEST(Division, AnyProblemCountsAsBySearch) {
    Random random(20);
    for (int round = 0; round < rounds(150); ++round) {
        const Problem problem = random_general_problem(random);
        if (sweep_obstacle(problem, make_instance(problem), {})) continue;
        const Job job{problem,
                      {.method = round % 2 == 0 ? Method::sweep : Method::halves,
                       .threads = between(random, 1, 7)},
                      finest};
        EXPECT_EQ(run_job(job).answer.value().count, count_by(problem, Method::search))
            << trace(problem);
    }
}

TEST(Division, SlicesAreTheSameOnAnyThreads) {
    const Problem problem = slow_build ? closed_tours(6, 7) : Problem{Board(6, 7)};
    const Report plain = run_job({problem, {.method = Method::halves, .threads = 1}});
    EXPECT_EQ(plain.answer.value().count, slow_build ? 1'067'638 : 779'938'932);
    for (const int threads : {1, 2, 7, 64}) {
        const Job job{
            problem, {.method = Method::halves, .threads = threads, .rechecks = 5}, finest};
        EXPECT_EQ(slices_of(run_job(job)), slices_of(plain)) << threads;
    }
}

TEST(Division, LongCountersSurviveBeingParked) {
    const Problem problem = closed_tours(5, slow_build ? 60 : 120);
    const BigCount plain = count_by(problem, Method::sweep, 1);
    EXPECT_GT(mpz_sizeinbase(plain.get_mpz_t(), 2), 192U);
    for (const Method method : {Method::sweep, Method::halves})
        EXPECT_EQ(run_job({problem, {.method = method, .threads = 3}, finest}).answer.value().count,
                  plain);
}

// The counters of these lengths pass through every width of word, and each would wrap the last.
TEST(Division, BlocksOfDifferentWidthsCountAsOneWidthDoes) {
    for (int length = 6; length <= (slow_build ? 30 : 42); length += 6) {
        const Problem problem = closed_tours(5, length);
        const BigCount plain = count_by(problem, Method::sweep, 1);
        for (const Method method : {Method::sweep, Method::halves})
            EXPECT_EQ(
                run_job({problem, {.method = method, .threads = 2}, finest}).answer.value().count,
                plain)
                << length;
    }
}

TEST(Division, TheWayBackIsTheSameOnAnyThreads) {
    const Problem problem = by_start({Board(5, 7)});
    const auto terms_of = [&](int threads, const Tuning& tuning) {
        std::vector<BigCount> values;
        for (const TermResult& term :
             run_job({problem, {.method = Method::sweep, .threads = threads}, tuning}).terms)
            values.push_back(term.value);
        return values;
    };
    const std::vector<BigCount> plain = terms_of(1, {});
    EXPECT_GT(plain.size(), 1U);
    for (const int threads : {1, 2, 7, 64}) EXPECT_EQ(terms_of(threads, finest), plain) << threads;
}

TEST(Division, ATableIsTheSameOnAnyThreads) {
    const Table table{{closed_tours(5, 6)}, {5, 5}, SideRange{6, 30}};
    const auto counts_of = [&](int threads, const Tuning& tuning) {
        std::vector<BigCount> counts;
        const auto keep = [&](const TableEntry& entry) {
            counts.push_back(entry.count.value());
            return true;
        };
        EXPECT_EQ(count_table(table, keep, {.threads = threads}, tuning), Outcome::complete);
        return counts;
    };
    const std::vector<BigCount> plain = counts_of(1, {});
    EXPECT_EQ(plain.at(2), 44'202);
    for (const int threads : {2, 7, 64}) EXPECT_EQ(counts_of(threads, finest), plain) << threads;
}

// The largest chunk of 7x7 takes over 30 MiB at work.
TEST(Division, AChunkCrossesInABudgetThatItDoesNotFit) {
    if (slow_build) GTEST_SKIP() << "it counts 7x7";
    const Folder scratch;
    for (const Method method : {Method::sweep, Method::halves}) {
        Options options{
            .method = method, .threads = 3, .memory = 30 << 20, .scratch = scratch.path()};
        if (method == Method::halves) options.slice_on.emplace();
        const Report report = run_job({{Board(7, 7)}, options});
        EXPECT_EQ(report.answer.value().count, 165'575'218'320);
        EXPECT_GT(report.scratch.read, 0U);
    }
}

}  // namespace
}  // namespace ktour::test
