#include <gtest/gtest.h>

#include <cmath>

#include "count/outlook.hpp"
#include "ktour/boards.hpp"
#include "runtime/machine.hpp"
#include "support/problems.hpp"
#include "support/process.hpp"
#include "sweep/pass/fitting.hpp"
#include "sweep/pass/pass.hpp"

namespace ktour::test {
namespace {

class Listener final : public Observer {
public:
    void noted(const std::string& message) override { heard += message + "\n"; }
    void warned(const std::string& message) override { heard += "warning: " + message + "\n"; }
    std::string heard;
};

void expect_within(double factor, double forecast, double real) {
    EXPECT_LE(forecast, factor * real);
    EXPECT_GE(forecast, real / factor);
}

TEST(Forecast, MixesAreCountedAndDrawnEvenly) {
    Frontier frontier;
    for (const int sign : {1, 1, -1, -1, -1})
        frontier.members.push_back(
            {static_cast<int>(frontier.members.size()), {{0, 0}, {1, sign}, {2, 2 * sign}}});
    frontier.limit(4, 1, 2);
    const Mixes mixes(frontier);
    // With four ends: 1,1 against 0,1,1 or 1,0,1, and 1,2 or 2,1 against 1,1,1.
    EXPECT_EQ(mixes.most_ends(), 4);
    EXPECT_EQ(mixes.profiles_with(4), 4);
    Random random(1);
    std::map<std::vector<int>, int> drawn;
    for (int draw = 0; draw < 4000; ++draw) ++drawn[mixes.draw(4, random)];
    EXPECT_EQ(drawn.size(), 4U);
    for (const auto& [mix, times] : drawn) {
        EXPECT_EQ(mix[0] + mix[1], mix[2] + mix[3] + mix[4]);
        EXPECT_NEAR(times, 1000, 120);
    }
}

TEST(Forecast, ARegionOfTwoColoursKnowsWhetherItsNeedsCanBeMetAndInAboutHowManyWays) {
    constexpr int side = 4;
    Random random(2);
    for (int round = 0; round < rounds(40); ++round) {
        Region region(2 * side);
        std::map<Region::Needs, int> ways{{Region::Needs(std::size_t{2} * side), 1}};
        std::size_t ends = 0;
        for (int edge = 0; edge < side * side; ++edge) {
            if (random.below(3) == 0) continue;
            region.add_edge(edge / side, side + edge % side);
            ends += 2;
            for (const auto& [before, count] : std::map(ways)) {
                Region::Needs needs = before;
                if (++needs[edge / side] <= 2 && ++needs[side + edge % side] <= 2)
                    ways[needs] += count;
            }
        }
        for (int trial = 0; trial < 200; ++trial) {
            Region::Needs needs(std::size_t{2} * side);
            for (int& need : needs) need = between(random, 0, 2);
            ASSERT_EQ(region.can_meet(needs), ways.contains(needs));
            if (!ways.contains(needs)) continue;
            Region::Beliefs beliefs(ends, 1);
            region.propagate(needs, beliefs, 50);
            EXPECT_NEAR(region.bits(needs, beliefs), std::log2(ways[needs]), 2.5);
        }
    }
}

TEST(Forecast, ASurveyAgreesWithTheRouteAndWithTheLayers) {
    const Mover king = parse_compound("king");
    for (const Problem& problem :
         {closed_tours(7, 8), Problem{Board(5, 30)},
          Problem{.board = Board(6, 8), .from = Square{0, 0}},
          Problem{.board = Board(8, 12), .piece = king},
          Problem{.board = Board(4, 6, Surface::torus), .closure = Closure::closed}}) {
        SCOPED_TRACE(trace(problem));
        Runtime runtime({.threads = 2});
        const Instance instance = make_instance(problem);
        const SweepOrder order = choose_order(tour_graph(instance), *instance.graph, runtime);
        const SweepForecast forecast = forecast_sweep(
            Survey(order, {0, order.taken, widest_legs}, 16, runtime), machine_of(runtime));
        const std::shared_ptr<const Route> route =
            make_route({order, {first_layer()}, order.taken}, widest_legs, runtime);
        expect_within(1.3, forecast.size.counters, route->size().counters);
        expect_within(3, forecast.size.route, route->size().route);
        Storage storage(runtime, forecast.size);
        Pass pass(route, {first_layer()}, storage);
        Bytes largest = 0;
        for (std::size_t leg = 0; leg < route->legs().size(); ++leg) {
            pass.advance(Halt(), leg);
            largest = std::max(largest, pass.layer()->bytes());
        }
        expect_within(1.5, forecast.size.largest_layer, static_cast<double>(largest));
    }
}

/// One of a size that small budgets cannot hold.
Job random_sweep(Random& random) {
    const int side = between(random, 5, slow_build ? 6 : 7);
    constexpr std::array methods{Method::automatic, Method::sweep, Method::halves};
    constexpr std::array threads{1, 2, 5, 64};
    constexpr std::array longest{24, 9, 7};
    Job job{{Board(side, between(random, side, longest[side - 5]))},
            {.method = methods[random.below(3)], .threads = threads[random.below(4)]}};
    Problem& problem = job.problem;
    switch (random.below(7)) {
        case 0:
            problem.board = Board(side + 1, side + 2);
            problem.piece = parse_compound("king");
            break;
        case 1:
            problem.board = Board(side - 1, 6, Surface::cylinder);
            problem.closure = Closure::closed;
            break;
        case 2:
            problem.from = Square{0, 0};
            break;
        case 3:
            problem.convention = Convention::distinct;
            break;
        case 4:
            problem.breakdown = side == 5 ? Breakdown::by_start : Breakdown::none;
            break;
        default:
            problem.closure = Closure::closed;
    }
    return job;
}

TEST(Forecast, ABudgetThatARefusalNamesIsEnoughAndNoCountIsRefusedOnceItHasBegun) {
    constexpr std::string_view before_the_figure = "needs at least ";
    const Folder scratch;
    Random random(3);
    int refusals = 0;
    for (int round = 0; round < rounds(16); ++round) {
        Job job = random_sweep(random);
        Listener listener;
        job.options.observer = &listener;
        job.options.scratch = scratch.path();
        job.options.memory = Bytes{1} << between(random, 19, 23);
        SCOPED_TRACE(trace(job.problem) + " in " + std::to_string(*job.options.memory));
        std::optional<Answer> answer;
        try {
            answer = run_job(job).answer;
        } catch (const OutOfReach& refusal) {
            ++refusals;
            ASSERT_EQ(listener.heard, "") << refusal.what();
            const std::string words = refusal.what();
            const std::size_t at = words.find(before_the_figure);
            ASSERT_NE(at, std::string::npos) << words;
            const std::string figure = words.substr(at + before_the_figure.size());
            const bool is_tiny = contains(figure.substr(0, 9), " KiB");
            job.options.memory = static_cast<Bytes>(std::stod(figure) * (1 << (is_tiny ? 10 : 20)));
            answer = run_job(job).answer;
        }
        EXPECT_EQ(answer.value().count, count_by(job.problem, Method::sweep, 1));
    }
    EXPECT_GE(refusals, slow_build ? 0 : 1);
}

TEST(Forecast, ACountOpensWithTheFiguresOfItsEstimate) {
    const Problem problem = closed_tours(8, 20);
    Listener listener;
    Options options{.threads = 1, .memory = 256 << 20};
    const Estimate forecast = estimate(problem, options);
    std::stop_source stop;
    options.observer = &listener;
    options.stop = stop.get_token();
    options.on_progress = [&](const Progress& progress) {
        if (progress.remaining) stop.request_stop();
    };
    EXPECT_EQ(run_count(problem, options).outcome, Outcome::stopped);
    ASSERT_EQ(forecast.method, Method::halves);
    const HalvesEstimate& halves = forecast.halves.value();
    EXPECT_TRUE(listener.heard.starts_with("Forecast: about " + time_text(halves.time.count()) +
                                           "; 256 MiB of memory within a budget of 256 MiB, and " +
                                           size_text(halves.scratch) + " of scratch space"))
        << listener.heard;
}

TEST(Forecast, ADiskThatMayBeTooSmallIsWarnedOfAndOneThatIsTooSmallIsRefused) {
    const Folder scratch;
    const auto space = static_cast<double>(std::filesystem::space(scratch.path()).available);
    const Problem problem = closed_tours(6, 6);
    const Options options{.scratch = scratch.path()};
    Runtime runtime(options);
    for (const double part : {0.1, 1.0, 10.0}) {
        Listener listener;
        const Setting setting{problem, options, {}, runtime, listener};
        Forecast forecast;
        forecast.needs.scratch = part * space;
        announce_forecast(forecast, Seconds(1), Start::afresh, setting);
        EXPECT_EQ(contains(listener.heard, "warning: the disk may not be enough"), part >= 1);
        if (is_in_memory(scratch.path())) continue;
        EXPECT_EQ(refusal_of(forecast, setting.machine).has_value(), part > 1);
        EXPECT_FALSE(refusal_of(forecast, setting.machine, Start::resumed));
    }
}

}  // namespace
}  // namespace ktour::test
