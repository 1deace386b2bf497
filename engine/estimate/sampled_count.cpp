#include "estimate/sampled_count.hpp"

#include <algorithm>
#include <cmath>
#include <variant>

#include "ktour/system.hpp"
#include "methods/search_method.hpp"

namespace ktour {
namespace {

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

SampledCount mean_of(const std::vector<TreeSample>& samples) {
    const auto count = static_cast<double>(samples.size());
    SampledCount result{.samples = samples.size()};
    for (const TreeSample& sample : samples) result.mean += sample.tours / count;
    for (const TreeSample& sample : samples) {
        // Squares of counts this large would overflow.
        result.standard_error = std::hypot(result.standard_error, sample.tours - result.mean);
    }
    result.standard_error /= std::sqrt(count * std::max(1.0, count - 1));
    // On long, narrow boards nearly all tours lie where hardly any sample goes.
    constexpr double most_from_one = 0.25;
    const double largest = std::ranges::max(samples, {}, &TreeSample::tours).tours;
    result.is_reliable = samples.front().exact || largest <= most_from_one * count * result.mean;
    return result;
}

}  // namespace

SampledCount sample_count(const Setting& setting, const Instance& whole, const Instance& term) {
    const bool has_parts = setting.problem.breakdown != Breakdown::none;
    const Instance& instance = has_parts ? whole : term;
    const SampledTree tree =
        sample_tree(instance, Method::search, TreeUse::counting, setting.division, setting.runtime);
    SampledCount count = mean_of(take_samples(tree, instance, setting.runtime));
    if (has_parts && whole.shape == Shape::cycles && whole.clues.empty()) {
        count.mean *= whole.graph->size();
        count.standard_error *= whole.graph->size();
    }
    return count;
}

}  // namespace ktour
