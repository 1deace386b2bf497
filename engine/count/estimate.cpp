#include "count/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "count/method_choice.hpp"
#include "count/terms.hpp"
#include "run/units.hpp"

namespace ktour {
namespace {

constexpr double program_memory = 10 << 20;

/// Independent samples of the search tree for about a second.
std::vector<TreeSample> take_samples(Session& session, const Question& question) {
    constexpr std::size_t most_samples = 400;
    constexpr std::size_t fewest_samples = 8;
    const auto tree = make_tree(question, {});
    const std::size_t population = question.graph->size() <= 256 ? 2048 : 128;
    std::vector<std::optional<TreeSample>> slots(most_samples);
    const Stopwatch clock;
    const auto take = [&](std::size_t seed, int) {
        if (session.supervisor.halt().requested()) return;
        if (seed >= fewest_samples && clock.elapsed() > Seconds(1)) return;
        slots[seed] = sample_tree(*tree, question, TreeKind::pruned, population, seed);
    };
    constexpr int most_workers = 16;
    session.supervisor.run([&] { session.arena.for_each(most_samples, most_workers, take); },
                           [] {});
    std::vector<TreeSample> samples;
    for (auto& slot : slots) {
        if (slot) samples.push_back(std::move(*slot));
    }
    return samples;
}

SampledCount mean_of(const std::vector<TreeSample>& samples, double TreeSample::* figure) {
    const auto count = static_cast<double>(samples.size());
    SampledCount result{.samples = samples.size()};
    for (const TreeSample& sample : samples) result.mean += sample.*figure / count;
    for (const TreeSample& sample : samples) {
        // Squares of counts this large would overflow.
        result.standard_error = std::hypot(result.standard_error, sample.*figure - result.mean);
    }
    result.standard_error /= std::sqrt(count * std::max(1.0, count - 1));
    return result;
}

/// Runs a count for a moment, with the job's threads.
Report trial(const Job& job, const Subject& subject, Method method, Seconds limit) {
    Observer unwatched;
    Job short_job{subject};
    short_job.options = {.method = method, .threads = job.options.threads};
    short_job.options.time_limit = limit;
    short_job.options.stop = job.options.stop;
    return run_count(short_job, unwatched);
}

SearchEstimate estimate_search(const Session& session, double tries) {
    const Job& job = session.job;
    const Report report = trial(job, job.subject, Method::search, Seconds(0.7));
    const double table = static_cast<double>(tree_options(job, Method::search).endings_table);
    const double speed = std::max(report.status.tries_per_second, 1e5);
    return {tries, report.outcome == Outcome::complete ? report.wall : Seconds(tries / speed),
            program_memory + table};
}

/// Times a small sweep of known size.
Seconds time_per_unit_of_work(const Session& session) {
    class Meter final : public Observer {
    public:
        void sweep_begins(const SweepSetup& setup) override {
            work = setup.work;
            clock = {};
        }
        double work = 1;
        Stopwatch clock;
    } meter;
    Job small{{{.board = Board(7, 8), .closure = Closure::closed}}};
    small.options = {.method = Method::sweep, .threads = session.job.options.threads};
    [[maybe_unused]] const Report report = run_count(small, meter);
    return meter.clock.elapsed() / meter.work;
}

/// The sizes that boards of this rough cost have tended to have.
SweepSize guess_size(const RoughCost& cost) {
    const double counters = 0.6 * cost.counters;
    return {counters,
            0.25 * cost.profiles,
            1.6 * counters,
            5 * cost.peak_counters,
            0.5 * cost.peak_counters,
            0.1 * cost.profiles};
}

SweepEstimate estimate_sweep(Session& session, const Question& question, double terms,
                             Effort effort) {
    const SweepLimits limits = sweep_limits(session.job.options, session.arena.threads());
    const CycleGraph graph = tour_graph(question);
    const Itinerary itinerary = choose_itinerary(graph, *question.graph);
    SweepEstimate result;
    result.frontier = itinerary.cost.frontier;
    result.budget = static_cast<double>(limits.memory);
    SweepSize size = guess_size(itinerary.cost);
    const Stopwatch planning;
    constexpr double quick_profiles = 2e7;
    try {
        if (too_large_to_plan(itinerary.cost)) check_rough_cost(itinerary.cost, limits);
        if (!obvious_cycles(graph) &&
            (effort == Effort::thorough || itinerary.cost.peak_profiles < quick_profiles)) {
            SweepPlan plan(make_route(itinerary), {{}, default_memory(), false});
            result.planned = make_plan(session, plan);
            if (result.planned) size = plan.size();
        }
        check_needs(divide_budget(size, limits).needs, limits);
    } catch (const OutOfReach& error) {
        result.refusal = error.what();
    }
    result.counters = terms * size.counters;
    if (!std::isfinite(size.work)) return result;
    result.needs = divide_budget(size, limits).needs;
    result.time = planning.elapsed();

    // What spills is written and read in each leg where the layer is near its largest.
    constexpr double disk_speed = 400e6;
    const double large_legs = size.counters / std::max(1.0, itinerary.cost.peak_counters) / 5;
    result.time += size.work * time_per_unit_of_work(session) +
                   Seconds(2 * result.needs.scratch * large_legs / disk_speed);
    result.time *= terms;
    return result;
}

}  // namespace

Estimate estimate(const Job& job, Effort effort, Observer& observer) {
    const Question question = question_of(job.subject);
    Session session(job, observer);
    const Recipe recipe(job.subject, question, Method::search);
    session.begin(Method::automatic, recipe);
    Estimate result;
    result.threads = session.arena.threads();
    result.proof = prove(job.subject.problem, question);
    if (result.proof) return result;

    result.method =
        choose_method(question, forecast(job.subject, question, TreeKind::pruned)).method;
    // A count by start costs about a plain count for each start that is not ruled out.
    const auto terms = static_cast<double>(
        std::ranges::count_if(recipe.terms(), [](const Term& term) { return !term.proof; }));
    if (question.graph->size() <= max_search_squares) {
        const std::vector<TreeSample> samples = take_samples(session, question);
        result.count = mean_of(samples, &TreeSample::tours);
        if (job.subject.by_start && question.shape == Shape::cycles && question.clues.empty()) {
            const double numberings = question.graph->size() * 2.0 / question.directions();
            result.count->mean *= numberings;
            result.count->standard_error *= numberings;
        }
        const double both_ends = job.subject.by_start && question.clues.empty() ? 2 : 1;
        result.search =
            estimate_search(session, both_ends * mean_of(samples, &TreeSample::tries).mean);
    }
    if (question.shape != Shape::numberings && !session.supervisor.poll()) {
        result.sweep = estimate_sweep(session, question, terms, effort);
    }
    if (session.supervisor.poll()) result.outcome = session.supervisor.cause();
    return result;
}

}  // namespace ktour
