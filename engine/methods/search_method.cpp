#include "methods/search_method.hpp"

namespace ktour {

SampledTree sample_tree(const Instance& instance, Method method, TreeUse use,
                        const Division& division, Runtime& runtime) {
    constexpr std::size_t small_population = 8;
    check_searchable(instance);
    const TreeKind kind = method == Method::naive ? TreeKind::naive : TreeKind::pruned;
    const bool shares = use == TreeUse::counting && has_endings(instance, kind) &&
                        !instance.distinct && instance.wanted_symmetry() == nullptr &&
                        division.shares_endings;
    std::vector<RootCase> roots = kind == TreeKind::naive ? naive_root_cases(instance)
                                  : shares                ? reusing_root_cases(instance)
                                           : symmetric_root_cases(instance, runtime.halt);
    auto tree = make_tree(instance, kind, std::move(roots), runtime.cpu, division.clue_distances);
    const std::size_t population =
        use == TreeUse::listing_a_few ? small_population : sample_population(instance);
    TreeSample sample = sample_tree(*tree, instance, kind, population, 1, runtime.halt);
    return {kind, std::move(tree), std::move(sample), shares};
}

TaskList tasks_to_count(const SampledTree& tree, std::optional<int> split_depth, Shard shard,
                        const Division& division, const Halt& halt) {
    const TaskOrder order = tree.kind == TreeKind::pruned ? TaskOrder::spread : TaskOrder::in_turn;
    return division.split(*tree.tree, tree.sample, {split_depth, shard, order}, halt);
}

}  // namespace ktour
