// The count and the search's cost, from samples of the tree and a moment of the search itself.
#include <algorithm>
#include <cmath>
#include <variant>

#include "estimate/estimator.hpp"
#include "ktour/system.hpp"
#include "methods/search_method.hpp"
#include "search/ending_table.hpp"

namespace ktour {
namespace {

constexpr double program_memory = 10 << 20;

/// Independent samples of the search tree for about a second.
std::vector<TreeSample> take_samples(const SampledTree& tree, const Instance& instance,
                                     Runtime& runtime) {
    constexpr std::size_t most_samples = 400;
    constexpr std::size_t fewest_samples = 8;
    const std::size_t population = instance.graph->size() <= 256 ? 2048 : 128;
    // A sample holds two cursors for each member of its population, and a cursor has a few
    // bitboards and a few bytes for each square.
    constexpr Bytes cursor_per_square = 32;
    Seats<std::monostate> samplers(runtime);
    samplers.insist_on(2 * population * cursor_per_square * instance.graph->size());
    std::vector<std::optional<TreeSample>> slots(most_samples);
    const Stopwatch clock;
    samplers.for_each(most_samples, [&](std::size_t seed, std::size_t) {
        if (seed >= fewest_samples && clock.elapsed() > Seconds(1)) return;
        slots[seed] = sample_tree(*tree.tree, instance, tree.kind, population, seed, runtime.halt);
    });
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

SampledTree tree_of(const Instance& instance, const Setting& setting) {
    return sample_tree(instance, Method::search, TreeUse::counting, setting.division,
                       setting.runtime);
}

/// The tours of the whole problem, which may have other terms than the first.
SampledCount sampled_count(const Setting& setting, const Instance& whole,
                           const std::vector<TreeSample>& of_first_term) {
    if (setting.problem.breakdown == Breakdown::none)
        return mean_of(of_first_term, &TreeSample::tours);
    SampledCount count =
        mean_of(take_samples(tree_of(whole, setting), whole, setting.runtime), &TreeSample::tours);
    if (whole.shape == Shape::cycles && whole.clues.empty()) {
        count.mean *= whole.graph->size();
        count.standard_error *= whole.graph->size();
    }
    return count;
}

}  // namespace

void estimate_search(const Estimator& estimator, const Instance& whole, const Instance& term,
                     Estimate& result) {
    constexpr Seconds moment(0.7);
    constexpr double least_tries_per_second = 1e5;
    const SampledTree tree = tree_of(term, estimator.setting);
    const std::vector<TreeSample> samples = take_samples(tree, term, estimator.setting.runtime);
    result.count = sampled_count(estimator.setting, whole, samples);
    return_free_memory();
    const double tries = estimator.terms * mean_of(samples, &TreeSample::tries).mean;
    const Report report = estimator.trial(Method::search, moment);
    const double speed = std::max(report.status.tries_per_second, least_tries_per_second);
    SearchEstimate& search =
        result.search.emplace(SearchEstimate{tries, Seconds(tries / speed), program_memory});
    if (has_endings(term, tree.kind)) {
        // The table grows to between two and four entries for each ending.
        const double table = 3 * sizeof(EndingTable::Entry) * endings_in(tries);
        search.memory =
            std::min(search.memory + table, static_cast<double>(estimator.machine.memory));
        const double tries_done = std::max(report.tries.get_d(), 1.0);
        if (tree.shares_endings)
            search.time = report.wall * endings_in(tries) / endings_in(tries_done);
    }
    if (report.outcome == Outcome::complete) search.time = report.wall;
    // Every thread needs a millisecond or so of work to be worth waking.
    search.time /= estimator.speed_up(search.time / std::chrono::milliseconds(1));
}

}  // namespace ktour
