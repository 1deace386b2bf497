#include <gtest/gtest.h>

#include <sstream>

#include "ktour/shards.hpp"
#include "support/problems.hpp"
#include "support/process.hpp"

namespace ktour::test {
namespace {

std::vector<ShardRecord> records_in(const std::string& text) {
    std::istringstream in(text);
    return read_shard_records(in, "test");
}

ShardRecord record_of(const Job& job) {
    return records_in(shard_record_text(job.problem, run_job(job))).at(0);
}

/// Each shard gets other threads and memory, as on machines that know nothing of each other.
std::vector<ShardRecord> all_shards(Job job, int count) {
    std::vector<ShardRecord> records;
    for (int index = 1; index <= count; ++index) {
        job.options.shard = {index, count};
        job.options.threads = 1 + index % 3;
        job.tuning.sizes = index % 2 == 0 ? Sizes::tiny : Sizes::usual;
        job.options.memory = Bytes{16} << (20 + index % 4);
        records.push_back(record_of(job));
    }
    return records;
}

TEST(Shard, PartsAddUpToTheWhole) {
    Problem distinct = closed_tours(6, 6);
    distinct.convention = Convention::distinct;
    for (const Problem& problem : {Problem{Board(5, 7)}, distinct, by_start({Board(5, 6)}),
                                   Problem{Board(1, 1)}, closed_tours(5, 5)}) {
        for (const Method method :
             {Method::search, Method::sweep, Method::halves, Method::automatic}) {
            const Report whole = run_job({problem, {.method = method}});
            for (const int count : {1, 2, 7}) {
                SCOPED_TRACE(testing::Message() << trace(problem) << name(method) << count);
                const Merged merged = merge(all_shards({problem, {.method = method}}, count));
                EXPECT_EQ(merged.answer.value().count, whole.answer.value().count);
                EXPECT_EQ(merged.answer->by_start, whole.answer->by_start);
                EXPECT_EQ(merged.tries, whole.tries);
            }
        }
    }
}

TEST(Shard, ThereMayBeMoreShardsThanTasks) {
    for (const Method method : {Method::search, Method::sweep, Method::naive}) {
        Job job{closed_tours(5, 4), {.method = method}};
        job.problem.piece = {0, 1};
        if (method != Method::sweep) job.options.split_depth = 0;
        EXPECT_EQ(merge(all_shards(job, 120)).answer.value().count, 14) << name(method);
    }
}

TEST(Shard, SixteenShardsOfASearchAreEven) {
    if (slow_build) GTEST_SKIP() << "it searches 6x7";
    const std::vector<ShardRecord> records =
        all_shards({{Board(6, 7)}, {.method = Method::search}}, 16);
    const auto [least, most] = std::ranges::minmax(records, {}, &ShardRecord::tries);
    EXPECT_LT(most.tries.get_d() / least.tries.get_d(), 1.3);
    EXPECT_EQ(merge(records).answer.value().count, 779'938'932);
}

TEST(Shard, MergeTakesEachPartOnceAndNothingElse) {
    const Job job{{Board(5, 6)}, {.method = Method::search}};
    const std::vector<ShardRecord> good = all_shards(job, 7);
    const Merged gaps = merge({good[0], good[2], good[2], good[6]});
    EXPECT_FALSE(gaps.answer);
    EXPECT_EQ(ranges_text(gaps.missing), "2,4-6");

    const auto with = [&](const ShardRecord& extra) {
        std::vector<ShardRecord> records = good;
        records.push_back(extra);
        return merge(records);
    };
    EXPECT_EQ(with(good[3]).answer.value().count, 37568);
    const auto expect_fault = [&](const ShardRecord& extra, const char* cause) {
        const Merged merged = with(extra);
        EXPECT_FALSE(merged.answer);
        EXPECT_TRUE(contains(merged.faults.at(0), cause)) << merged.faults[0];
    };
    ShardRecord conflicting = good[3];
    conflicting.terms[0] += 8;
    expect_fault(conflicting, "conflicts");
    const auto shard_of = [](const Problem& problem, Options options, int shards) {
        options.shard = {1, shards};
        return record_of({problem, options});
    };
    expect_fault(shard_of({Board(6, 5)}, job.options, 7), "another problem");
    expect_fault(shard_of(job.problem, job.options, 8), "one of 8");
    expect_fault(shard_of(job.problem, {.method = Method::sweep}, 7), "another method");
    expect_fault(shard_of(job.problem, {.split_depth = 1}, 7), "another split");
    expect_fault(shard_of(job.problem, {.time_limit = Seconds(0)}, 7), "unfinished");
    expect_fault(shard_of(job.problem, {.numbering = Numbering::first}, 7), "--numbering 1");
}

// Each file lacks its last shard, which this build must supply in the same division.
TEST(Shard, StoredRecordsOfEveryFormatMergeWithNewOnes) {
    for (const auto& [name, count] :
         std::map<std::string, int>{{"format-1/search.shards", 6'637'920},
                                    {"format-1/sweep.shards", 779'938'932},
                                    {"format-1/distinct.shards", 1245},
                                    {"format-2/search.shards", 6'637'920},
                                    {"format-2/closed.shards", 1'067'638},
                                    {"format-2/sweep.shards", 1'067'638},
                                    {"format-2/king.shards", 2'519'898},
                                    {"format-2/halves.shards", 1'067'638}}) {
        std::vector<ShardRecord> records = records_in(read_file(KTOUR_DATA "/" + name));
        const Merged so_far = merge(records);
        ASSERT_EQ(so_far.missing, std::vector{3}) << name;
        records.push_back(
            record_of({records.at(0).problem,
                       {.method = so_far.method, .shard = {3, 3}, .numbering = so_far.numbering}}));
        EXPECT_EQ(merge(records).answer.value().count, count) << name;
    }
}

TEST(Shard, NoCutOrFlippedByteChangesTheCount) {
    const Job job{{Board(5, 5)}, {.method = Method::search}};
    const std::string good = shard_record_text(job.problem, run_job(job));
    int refused = 0;
    const auto check = [&](const std::string& text) {
        try {
            const std::vector<ShardRecord> records = records_in(text);
            EXPECT_TRUE(records.empty() || merge(records).answer.value().count == 1728) << text;
        } catch (const Error&) {
            ++refused;
        }
    };
    for (std::size_t at = 0; at < good.size(); ++at) {
        check(good.substr(0, at));
        for (int bit = 0; bit < (slow_build ? 1 : 8); ++bit) {
            std::string flipped = good;
            flipped[at] = static_cast<char>(flipped[at] ^ 1 << bit);
            check(flipped);
        }
    }
    EXPECT_GT(refused, std::ssize(good));
}

}  // namespace
}  // namespace ktour::test
