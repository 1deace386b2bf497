// One tour, by the quickest way that applies: splicing, rerouting, the way back through a sweep, or
// the search.
#include <algorithm>

#include "ktour/tours.hpp"
#include "methods/method.hpp"
#include "search/rerouting.hpp"
#include "search/splice.hpp"
#include "search/tree.hpp"
#include "tours/sample.hpp"

namespace ktour {
namespace {

std::optional<std::vector<Square>> by_splicing(const Problem& problem, const Halt& halt) {
    const Board& board = problem.board;
    const bool plain = is_flat_knight(problem) && !board.has_holes() && !board.has_clues() &&
                       !problem.symmetry && problem.required.empty() && problem.forbidden.empty();
    if (!plain || problem.closure == Closure::strictly_open || (problem.from && problem.to))
        return {};
    const bool closed = problem.closure == Closure::closed;
    const Square end = problem.from.value_or(problem.to.value_or(Square{}));
    auto tour = spliced_tour({board.rows(), board.cols()},
                             closed ? std::nullopt : std::optional(end), halt);
    if (!tour) return {};
    std::ranges::rotate(*tour, std::ranges::find(*tour, end));
    if (problem.to) std::ranges::reverse(*tour);
    return tour;
}

/// The search solves a small puzzle, or one with many clues, at once.
std::optional<std::vector<Square>> by_rerouting(const Instance& instance, const Halt& halt) {
    constexpr int least_squares = 100;
    constexpr int squares_per_clue = 8;
    constexpr std::size_t most_moves = 8;
    const MoveGraph& graph = *instance.graph;
    const bool suits = instance.shape == Shape::numberings && instance.closure == Closure::open &&
                       graph.required().empty() && instance.wanted_symmetry() == nullptr &&
                       graph.most_moves() <= most_moves && is_searchable(graph) &&
                       graph.size() >= least_squares &&
                       graph.size() >= squares_per_clue * std::ssize(instance.clues);
    const std::vector<SquareId> tour =
        suits ? rerouted_tour(instance, halt) : std::vector<SquareId>();
    if (tour.empty()) return {};
    return graph.places_of(tour);
}

/// On a long, narrow board a search that errs early never recovers, and a sweep is cheap.
bool suits_a_sweep(const Problem& problem, const Instance& instance, Runtime& runtime) {
    constexpr int quickly_searched = 64;
    constexpr Seconds quick = std::chrono::milliseconds(300);
    const MoveGraph& graph = *instance.graph;
    if (graph.size() <= quickly_searched || sweep_obstacle(problem, instance, {})) return false;
    return !is_searchable(graph) ||
           choose_order(tour_graph(instance), graph, runtime).cost.work() * time_per_counter <
               quick;
}

/// False if the search must be left to find it. `visit` stops the run.
bool find_without_a_search(Run& run, const Problem& problem, const TourVisitor& visit,
                           Report& report) {
    const Halt& halt = run.runtime().halt;
    const Instance instance = make_instance(problem, &run.runtime());
    if (const std::optional<Proof> proof = prove(problem, instance)) {
        if (proof->tours > 0) return false;
        run.observer().proved(*proof);
        report.answer = Answer{0};
        return true;
    }
    std::optional<std::vector<Square>> tour = by_splicing(problem, halt);
    if (!tour) tour = by_rerouting(instance, halt);
    if (tour) run.ask([&] { return visit(*tour); });
    if (!suits_a_sweep(problem, instance, run.runtime())) return false;
    sample_within(run, problem, instance, 1, 1, visit, Uniformity::exact, report);
    return true;
}

}  // namespace

Report find_tour(const Problem& problem, const std::function<void(Tour)>& visit,
                 const Options& options) {
    const auto take = [&](Tour tour) {
        visit(tour);
        return false;
    };
    check_listing(problem, options);
    Run run(options);
    return run.perform([&](Report& report) {
        report.method = Method::search;
        const bool is_free = options.method == Method::automatic && !options.split_depth;
        if (!is_free || !find_without_a_search(run, problem, take, report))
            list_within(run, problem, take, run.observer(), report);
    });
}

}  // namespace ktour
