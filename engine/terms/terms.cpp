#include "terms/terms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "ktour/system.hpp"
#include "loop/options.hpp"
#include "problem/names.hpp"
#include "problem/symmetric_tours.hpp"
#include "search/emitter.hpp"

namespace ktour {
namespace {

/// A larger board, folded, has the three vertices that a search needs.
constexpr int most_squares_unfolded = 12;

bool can_be_folded(const Instance& instance) {
    return instance.shape == Shape::cycles ||
           (instance.shape == Shape::paths && instance.closure != Closure::closed);
}

/// Another problem with the same moves.
Instance instance_like(const Instance& instance, const Problem& problem) {
    Instance other = make_instance(problem, instance.graph);
    other.is_model = instance.is_model;
    return other;
}

}  // namespace

std::optional<Proof> proof_for(const Problem& problem, const Instance& instance, Method method) {
    constexpr int small_board = 30;
    if (instance.is_model || (method == Method::naive && instance.graph->size() <= small_board))
        return {};
    return prove(problem, instance);
}

std::optional<std::string> sweep_obstacle(const Problem& problem, const Instance& instance,
                                          const Division& division) {
    const MoveGraph& graph = *instance.graph;
    if (instance.shape == Shape::numberings) {
        // Each start is one more clue, which may leave a gap before the others.
        const bool converts =
            division.turns_clues_into_moves && problem.breakdown != Breakdown::by_start;
        const std::optional<Problem> moves =
            converts ? clues_as_moves(problem, instance) : std::nullopt;
        if (!moves) return "use clues in mid-tour";
        return sweep_obstacle(*moves, make_instance(*moves, instance.graph), division);
    }
    const bool two_ends =
        !can_be_folded(instance) || (instance.shape == Shape::cycles && instance.to &&
                                     problem.breakdown == Breakdown::by_start);
    if (instance.wanted_symmetry() != nullptr && two_ends)
        return "fix both ends of symmetric closed tours";
    if (instance.distinct && !is_flat(problem.board) &&
        (graph.symmetries().size() > graph.flips().size() || graph.size() > max_search_squares)) {
        return "tell distinct tours of a surface, a box or a graph apart";
    }
    return {};
}

Terms::Terms(const Problem& problem, const Instance& instance, Method method,
             const Division& division, Runtime* runtime, Values values)
    : instance_(instance),
      method_(method),
      division_(division),
      runtime_(runtime),
      grant_(runtime != nullptr ? &runtime->memory : nullptr) {
    if (problem.breakdown == Breakdown::by_start) {
        add_starts(problem);
        return;
    }
    Problem whole = problem;
    whole.breakdown = Breakdown::none;
    parts_.emplace_back();
    add_count(whole, instance, "all tours");
    if (method == Method::naive && values == Values::counted && to_count() > 0)
        divisor_ = Emitter(instance, TreeKind::naive).repeats();
    if (problem.breakdown == Breakdown::by_move) add_moves(whole);
}

void Terms::add_starts(const Problem& problem) {
    const MoveGraph& graph = *instance_.graph;
    const int cols = problem.board.cols();
    part_of_cell_.assign(static_cast<std::size_t>(problem.board.rows()) * cols, -1);
    const auto part_of = [&](SquareId square) -> int& {
        return part_of_cell_[graph.place(square).row * cols + graph.place(square).col];
    };
    // Every cycle can be opened on any square.
    const bool all_alike = instance_.shape == Shape::cycles && instance_.clues.empty();
    for (SquareId start = 0; start < graph.size(); ++start) {
        if (part_of(start) < 0)
            part_of(start) = all_alike && start > 0 ? 0 : static_cast<int>(parts_.size());
        if (part_of(start) == std::ssize(parts_)) {
            Problem from = problem;
            from.breakdown = Breakdown::none;
            from.from = graph.place(start);
            parts_.push_back({Link(start, start), 0});
            add_count(from, instance_like(instance_, from),
                      "from " + full_name(*from.from, problem.board));
        }
        ++parts_[part_of(start)].times;
        for (const Symmetry& symmetry : graph.symmetries()) {
            if (method_ != Method::naive && instance_.is_kept_by(symmetry) &&
                instance_.keeps_its_kind(symmetry))
                part_of(symmetry[start]) = part_of(start);
        }
    }
}

void Terms::add_moves(const Problem& problem) {
    const MoveGraph& graph = *instance_.graph;
    std::map<Link, std::size_t> known;
    for (const Link& link : graph.links()) {
        const auto [a, b] = std::pair<Square, Square>(
            std::minmax(graph.place(link.first), graph.place(link.second)));
        if (known.emplace(link, parts_.size()).second) {
            for (const Symmetry& symmetry : graph.symmetries()) {
                if (method_ != Method::naive && instance_.is_kept_by(symmetry) &&
                    instance_.keeps_its_kind(symmetry))
                    known.emplace(image_of(link, symmetry), parts_.size());
            }
            Problem through = problem;
            through.required.push_back({a, b});
            parts_.push_back({link, 0});
            add_count(through, make_instance(through, runtime_),
                      "through " + move_name({a, b}, problem.board));
        }
        part_of_move_.emplace_back(Move{a, b}, known[link]);
    }
    std::ranges::sort(part_of_move_);
}

Term& Terms::add(const Problem& problem, const Instance& instance, std::string label) {
    if (runtime_ != nullptr) runtime_->spend_on_setup(instance.graph->link_count());
    return terms_.emplace_back(Term{.label = std::move(label),
                                    .instance = instance,
                                    .proof = proof_for(problem, instance, method_),
                                    .part = parts_.size() - 1});
}

void Terms::add_count(const Problem& problem, const Instance& instance, const std::string& label) {
    if (add(problem, instance, label).proof) return;
    const bool sweeps = method_ != Method::automatic && !is_search(method_);
    const Symmetry* const symmetry = instance.wanted_symmetry();
    const bool folds = symmetry != nullptr && method_ != Method::naive && can_be_folded(instance) &&
                       (sweeps || instance.graph->size() > most_squares_unfolded);
    if (!sweeps && !folds) return;
    terms_.pop_back();
    const std::size_t before = terms_.size();
    if (sweeps && instance.shape == Shape::numberings) {
        const Problem moves = clues_as_moves(problem, instance).value();
        add_count(moves, make_instance(moves, runtime_), label);
    } else if (sweeps && instance.distinct) {
        add_shapes(problem, instance);
    } else if (folds) {
        const std::string tours = parts_.back().of ? label + ", tours" : "tours";
        add_folded(instance, symmetric_tour_graphs(instance, *symmetry),
                   tours + " that the symmetry");
    } else {
        add_all_tours(problem, instance, label);
    }
    if (terms_.size() == before)
        add(problem, instance, label).proof =
            Proof{0, "the symmetry cannot take such a tour to itself"};
}

// A sweep cannot tell whether two free ends are a move apart, so those paths are taken off: a cycle
// without any one move that is not required, and a path that a forbidden move would close.
void Terms::add_all_tours(const Problem& problem, const Instance& instance,
                          const std::string& label) {
    if (instance.closure != Closure::strictly_open || !instance.clues.empty()) {
        add(problem, instance, label);
        return;
    }
    const MoveGraph& graph = *instance.graph;
    Problem other = problem;
    other.convention = instance.both_directions ? Convention::directed : Convention::undirected;
    other.closure = Closure::open;
    add(other, instance_like(instance, other), label + ", closable or not");
    other.closure = Closure::closed;
    Term& cycles = add(other, instance_like(instance, other), label + ", closed");
    cycles.times = static_cast<int>(graph.required().size());
    cycles.times_per_square = -1;
    other.closure = Closure::open;
    other.convention = Convention::directed;
    for (const auto& [a, b] : graph.forbidden()) {
        other.from = graph.place(a);
        other.to = graph.place(b);
        add(other, instance_like(instance, other),
            label + ", closed by " + move_name({*other.from, *other.to}, problem.board))
            .times = -static_cast<int>(instance.directions());
    }
}

void Terms::add_folded(const Instance& instance, std::vector<CycleGraph> graphs,
                       const std::string& label) {
    int hinges = 0;
    for (CycleGraph& graph : graphs) {
        const Bytes bytes =
            graph.edges.capacity() * sizeof(Edge) + 4 * graph.vertex_of.size() * sizeof(Vertex);
        if (runtime_ != nullptr && runtime_->spend_on_setup(bytes / sizeof(Vertex)))
            grant_.grow(bytes, "folding the board");
        std::string kind = graph.has_hub ? " reverses" : " shifts";
        if (graph.has_hub && ++hinges > 1) kind += fmt::format(", way {}", hinges);
        Term& term = terms_.emplace_back(
            Term{.label = label + kind, .instance = instance, .part = parts_.size() - 1});
        term.instance.folded = std::make_shared<const CycleGraph>(std::move(graph));
    }
}

void Terms::add_shapes(const Problem& problem, const Instance& instance) {
    const std::span<const Symmetry> flips = instance.graph->flips();
    const Subgroups groups(*instance.graph);
    const std::size_t wanted = instance.graph->wanted_flip();
    divisor_ = static_cast<unsigned>(flips.size());
    gives_shapes_ = wanted == 0 && division_.counts_shapes;
    const auto add_group = [&](Subgroup group, const auto& add_its_terms) {
        const int weight = groups.weight(group, wanted) / std::max(1, groups.generators(group));
        if (weight == 0 && !gives_shapes_) return;
        const std::size_t before = terms_.size();
        add_its_terms();
        for (Term& term : std::span(terms_).subspan(before)) {
            term.times *= weight;
            term.kept_by = group;
        }
    };
    add_group(1, [&] { add_all_tours(problem, instance, "all tours"); });
    for (std::size_t g = 1; g < flips.size(); ++g) {
        add_group(groups.generated_by(g), [&] {
            add_folded(instance, symmetric_tour_graphs(instance, flips[g]),
                       fmt::format("tours that symmetry {} of {}", g + 1, flips.size()));
        });
    }
    int number = 0;
    for (const Subgroup group : groups.all()) {
        if (groups.generators(group) > 0 || instance.shape != Shape::cycles) continue;
        add_group(group, [&] {
            add_folded(instance, dihedral_tour_graphs(instance, groups.members(group)),
                       fmt::format("tours that group {} of {} symmetries", ++number,
                                   std::popcount(group)));
        });
    }
}

const Term* Terms::first_to_count() const {
    const auto term = std::ranges::find_if(terms_, [](const Term& each) { return !each.proof; });
    return term == terms_.end() ? nullptr : &*term;
}

std::size_t Terms::to_count() const {
    return std::ranges::count_if(terms_, [](const Term& term) { return !term.proof; });
}

}  // namespace ktour
