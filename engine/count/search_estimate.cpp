// The count and the search's cost, from samples of the tree and a moment of the search itself.
#include <algorithm>
#include <cmath>

#include "count/search_method.hpp"
#include "count/trial.hpp"
#include "search/ending_table.hpp"

namespace ktour {
namespace {

constexpr double program_memory = 10 << 20;

/// Independent samples of the search tree for about a second.
std::vector<TreeSample> take_samples(Run& run, const SampledTree& tree) {
    constexpr std::size_t most_samples = 400;
    constexpr std::size_t fewest_samples = 8;
    // Each sample holds two nodes for each member of its population.
    constexpr int most_at_once = 16;
    const std::size_t population = tree.instance.graph->size() <= 256 ? 2048 : 128;
    std::vector<std::optional<TreeSample>> slots(most_samples);
    const Stopwatch clock;
    const auto take = [&](std::size_t seed, Arena::Context&) {
        if (seed >= fewest_samples && clock.elapsed() > Seconds(1)) return;
        slots[seed] =
            sample_tree(*tree.tree, tree.instance, tree.kind, population, seed, run.halt());
    };
    run.plan(
        [&] { Arena(std::min(run.arena.threads(), most_at_once)).for_each(most_samples, take); });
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
    // On long, narrow boards nearly all tours lie where hardly any sample goes.
    constexpr double most_from_one = 0.25;
    const double largest = std::ranges::max(samples, {}, figure).*figure;
    result.is_reliable = samples.front().exact || largest <= most_from_one * count * result.mean;
    return result;
}

/// The tours of the whole problem, of which `tree` may be only the first term's.
SampledCount sampled_count(Run& run, const std::vector<TreeSample>& of_first_term) {
    if (run.problem.breakdown == Breakdown::none) return mean_of(of_first_term, &TreeSample::tours);
    const Instance& whole = run.instance;
    SampledTree tree;
    run.plan([&] { tree = sample_term(run, {"", whole}, Method::search, TreeUse::counting); });
    SampledCount count = mean_of(take_samples(run, tree), &TreeSample::tours);
    if (whole.shape == Shape::cycles && whole.clues.empty()) {
        count.mean *= whole.graph->size();
        count.standard_error *= whole.graph->size();
    }
    return count;
}

}  // namespace

void estimate_search(Run& run, const SampledTree& tree, double terms, Estimate& result) {
    constexpr Seconds moment(0.7);
    constexpr double least_tries_per_second = 1e5;
    const std::vector<TreeSample> samples = take_samples(run, tree);
    result.count = sampled_count(run, samples);
    const double tries = terms * mean_of(samples, &TreeSample::tries).mean;
    const Report report = trial(run, run.problem, Method::search, moment);
    const double speed = std::max(report.status.tries_per_second, least_tries_per_second);
    SearchEstimate& search =
        result.search.emplace(SearchEstimate{tries, Seconds(tries / speed), program_memory});
    if (has_endings(tree.instance, tree.kind)) {
        // The table grows to between two and four entries for each ending.
        const double table = 3 * sizeof(EndingTable::Entry) * endings_in(tries);
        search.memory = std::min(search.memory + table, static_cast<double>(run.budget()));
        const double tries_done = std::max(report.tries.get_d(), 1.0);
        if (tree.reuses_endings)
            search.time = report.wall * endings_in(tries) / endings_in(tries_done);
    }
    if (report.outcome == Outcome::complete) search.time = report.wall;
    // Every thread needs a millisecond or so of work to be worth waking.
    search.time /= forecast_speed_up(run, search.time / std::chrono::milliseconds(1));
}

}  // namespace ktour
