#include "count/search_method.hpp"

#include <cmath>

#include "legacy/numbering_1.hpp"

namespace ktour {
namespace {

constexpr Seconds time_per_try = std::chrono::nanoseconds(6);
/// For each word of a bitboard.
constexpr Seconds time_to_settle_a_square = std::chrono::nanoseconds(2);
constexpr Seconds time_per_ending = std::chrono::nanoseconds(300);

constexpr std::size_t small_population = 8;

/// Narrow boards are cheap to sample, and are the ones that a search can finish.
std::size_t sample_population(const Instance& instance) {
    return instance.graph->size() <= 128 ? 256 : 32;
}

/// Bitboards have 1, 2, 4 or 16 words.
double bitboard_words(const Instance& instance) {
    const auto words = std::bit_ceil(static_cast<unsigned>(instance.graph->size() + 63) / 64);
    return words > 4 ? max_search_squares / 64 : words;
}

class SearchPlan final : public TermPlan {
public:
    SearchPlan(Run& run, const Term& term, Method method)
        : run_(run), tree_(sample_term(run, term, method, TreeUse::counting)) {}

    [[nodiscard]] std::optional<Forecast> forecast() const override {
        const TreeSample& sample = tree_.sample;
        Seconds time = sample.tries * time_per_try +
                       sample.settled * bitboard_words(tree_.instance) * time_to_settle_a_square;
        if (tree_.reuses_endings) {
            // Rounded, as the last digit of a power may differ between machines.
            time =
                std::min(time, std::round(endings_in(sample.tries) / 1e3) * 1e3 * time_per_ending);
        }
        if (run_.report.numbering == Numbering::first) time = legacy::search_time(sample);
        return Forecast{time, !sample.exact && sample.tours == 0};
    }

    void estimate(double terms, Effort /*effort*/, Estimate& result) override {
        estimate_search(run_, tree_, terms, result);
    }

    [[nodiscard]] std::unique_ptr<Tasks> make_tasks() override {
        const Checkpoint& stored = run_.checkpoint.stored();
        SplitOptions options{stored.split_depth, run_.options.shard};
        if (stored.current) options.split_depth = stored.current->value("split_depth", 0);
        if (tree_.kind == TreeKind::pruned) options.order = TaskOrder::spread;
        const auto split =
            run_.report.numbering == Numbering::first ? legacy::split_tree : split_tree;
        return make_search_tasks(run_, tree_,
                                 split(*tree_.tree, tree_.sample, options, run_.halt()), nullptr);
    }

private:
    Run& run_;
    SampledTree tree_;
};

}  // namespace

double endings_in(double tries) { return 30 * std::pow(tries, 0.55); }

SampledTree sample_term(Run& run, const Term& term, Method method, TreeUse use) {
    const Instance& instance = term.instance;
    check_searchable(instance);
    const TreeKind kind = method == Method::naive ? TreeKind::naive : TreeKind::pruned;
    const bool reuses = use == TreeUse::counting && has_endings(instance, kind) &&
                        !instance.distinct && instance.wanted_symmetry() == nullptr &&
                        run.report.numbering != Numbering::first;
    std::vector<RootCase> roots = kind == TreeKind::naive ? naive_root_cases(instance)
                                  : reuses                ? reusing_root_cases(instance)
                                           : symmetric_root_cases(instance, run.halt());
    auto tree =
        make_tree(instance, kind, std::move(roots), run.report.cpu_path, run.report.numbering);
    const std::size_t population =
        use == TreeUse::listing_a_few ? small_population : sample_population(instance);
    TreeSample sample = sample_tree(*tree, instance, kind, population, 1, run.halt());
    return {instance, kind, std::move(tree), std::move(sample), reuses};
}

// The sample goes down the tree's whole depth, and each root case may be one long forced line.
Seconds time_to_plan_search(Run& run, const Term& term) {
    if (run.report.numbering == Numbering::first) return Seconds(0);
    const Instance& instance = term.instance;
    const double squares = instance.graph->size();
    const bool free_ends = instance.shape == Shape::paths && instance.clues.empty();
    const double lines = static_cast<double>(sample_population(instance)) +
                         (free_ends ? squares * squares / 16 : squares);
    return lines * squares * (time_per_try + bitboard_words(instance) * time_to_settle_a_square);
}

std::unique_ptr<TermPlan> plan_search(Run& run, const Term& term, Method method) {
    return std::make_unique<SearchPlan>(run, term, method);
}

}  // namespace ktour
