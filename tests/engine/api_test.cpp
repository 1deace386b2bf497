#include <gtest/gtest.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <future>
#include <latch>
#include <sstream>
#include <thread>

#include "ktour/tours.hpp"
#include "runtime/arena.hpp"
#include "support/problems.hpp"
#include "support/process.hpp"

namespace ktour::test {
namespace {

TEST(Api, SeveralCountsRunAtOnce) {
    auto search = std::async([] { return count({Board(6, 6)}, {.method = Method::search}); });
    auto sweep = std::async([] { return count(closed_tours(6, 9), {.method = Method::sweep}); });
    EXPECT_EQ(count({Board(5, 7)}, {.method = Method::sweep}).count, "1245736");
    EXPECT_EQ(search.get().count, "6637920");
    EXPECT_EQ(sweep.get().count, "3374967940");
}

TEST(Api, AStoppedCountHasNoNumber) {
    for (const Method method : {Method::search, Method::sweep, Method::halves, Method::naive}) {
        const std::stop_source source;
        Options options{.method = method, .stop = source.get_token()};
        const auto caller = std::this_thread::get_id();
        options.on_progress = [&](const Progress& progress) {
            EXPECT_EQ(std::this_thread::get_id(), caller);
            EXPECT_LT(progress.fraction, 1);
            source.request_stop();
        };
        const Result stopped = count(closed_tours(8, 8), options);
        EXPECT_EQ(stopped.outcome, Outcome::stopped);
        EXPECT_FALSE(stopped.count);
        const Result late =
            count(closed_tours(8, 8), {.method = method, .time_limit = Seconds(0.05)});
        EXPECT_EQ(late.outcome, Outcome::out_of_time);
        EXPECT_FALSE(late.count);
    }
}

TEST(Api, AVisitorsExceptionIsPassedOn) {
    EXPECT_THROW(
        for_each_tour({Board(8, 8)}, [](Tour) -> bool { throw std::range_error("enough"); }),
        std::range_error);
}

TEST(Api, TheCallersLimitsHold) {
    const Job job{{Board(5, 5)}, {.threads = 6}};
    EXPECT_EQ(run_job(job).threads, 6);
    EXPECT_EQ(tbb::task_arena(1).execute([] { return default_threads(); }), 1);
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, 2);
    EXPECT_EQ(run_job(job).threads, 2);
}

TEST(Api, AnArenaHasAllItsThreadsHoweverFewTheCores) {
    constexpr int threads = 12;
    Arena arena(threads);
    std::latch all_here(threads);
    arena.for_each(threads, [&](std::size_t, Arena::Context&) { all_here.arrive_and_wait(); });
    EXPECT_TRUE(all_here.try_wait());
}

TEST(Api, InitialisersOfTheFirstReleaseStillCompile) {
    const Problem problem{Board(5, 5),          Piece{1, 2},  Closure::open,
                          Convention::directed, Square{0, 0}, {}};
    const Options options{Method::search, 2, 3, {}, {}, {}, {}, Seconds(600), {}, {}};
    const auto [outcome, tours, method] = count(problem, options);
    EXPECT_EQ(outcome, Outcome::complete);
    EXPECT_EQ(tours, "304");
    EXPECT_EQ(method, Method::search);
}

TEST(Api, AFailedSaveIsAnEventAndTheCountGoesOn) {
    class Vandal final : public Observer {
    public:
        void saved(Bytes, Seconds) override { std::filesystem::remove_all(folder / "gone"); }
        void save_failed(const std::string& why) override { cause = why; }
        Folder folder;
        std::string cause;
    } vandal;
    std::filesystem::create_directory(vandal.folder / "gone");
    const Options options{.checkpoint = vandal.folder / "gone/saved", .observer = &vandal};
    EXPECT_EQ(count({Board(5, 5)}, options).count, "1728");
    EXPECT_TRUE(contains(vandal.cause, "cannot write")) << vandal.cause;
}

TEST(Api, ToursAreWrittenAndReadBack) {
    const Problem problem{Board(3, 4)};
    std::string text;
    const auto keep = [&](std::string_view piece) { return !text.append(piece).empty(); };
    const Listed listed = write_tours(problem, TourFormat::csv, UINT64_MAX, keep, {.threads = 3});
    EXPECT_EQ(listed.tours, 16U);
    EXPECT_EQ(listed.report.answer.value().count, 16);
    EXPECT_TRUE(contains(text, "\n16,"));

    std::vector<Square> tour = list_by(problem, {}).front();
    std::istringstream in(tour_text(problem, tour, TourFormat::boxed));
    int good = 0;
    verify_tours(in, "text", {},
                 [&](const Verdict& verdict) { return (good += verdict.is_tour ? 1 : 0) > 0; });
    EXPECT_EQ(good, 1);
    tour.back() = tour.front();
    EXPECT_THROW((void)tour_text(problem, tour, TourFormat::grid), Error);
}

TEST(Api, BadProblemsAndOptionsThrow) {
    const auto refused = [](const Problem& problem, const Options& options = {}) {
        EXPECT_THROW((void)count(problem, options), Error) << trace(problem);
    };
    const Board board(5, 5);
    EXPECT_THROW(Board(0, 3), Error);
    EXPECT_THROW(Board(100'000, 100'000), Error);
    refused({board, {0, 0}});
    refused({.board = board, .from = Square{5, 0}});
    refused({.board = board, .convention = Convention::undirected, .to = Square{0, 0}});
    refused({board}, {.threads = 0});
    refused({board}, {.split_depth = -1});
    refused({board}, {.shard = {3, 2}});
    refused({board}, {.shard = {1, 2}});
    Board clued = board;
    clued.add_clue({1, 1}, 7);
    EXPECT_THROW(clued.add_hole({1, 1}), Error);
    refused({clued}, {.method = Method::sweep});
    clued.add_clue({2, 2}, 7);
    refused({clued});
}

}  // namespace
}  // namespace ktour::test
