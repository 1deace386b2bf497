// One tour, by the quickest way that applies: splicing, rerouting, the way back through a sweep, or
// the search.
#include <algorithm>

#include "count/sweep_method.hpp"
#include "ktour/tours.hpp"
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
bool suits_a_sweep(Run& run) {
    constexpr int quickly_searched = 64;
    constexpr Seconds quick = std::chrono::milliseconds(300);
    const MoveGraph& graph = *run.instance.graph;
    if (graph.size() <= quickly_searched ||
        sweep_obstacle(run.problem, run.instance, Numbering::latest))
        return false;
    if (!is_searchable(graph)) return true;
    double work = 0;
    run.plan([&] { work = choose_order(tour_graph(run.instance), graph, run.halt()).cost.work(); });
    return work * time_per_counter < quick;
}

/// False if the search must be left to find it.
bool find_without_a_search(Run& run, const TourVisitor& visit) {
    if (const std::optional<Proof> proof = prove(run.problem, run.instance)) {
        if (proof->tours > 0) return false;
        run.observer.proved(*proof);
        return true;
    }
    std::optional<std::vector<Square>> tour;
    run.plan([&] {
        tour = by_splicing(run.problem, run.halt());
        if (!tour) tour = by_rerouting(run.instance, run.halt());
    });
    if (tour) {
        visit(*tour);
    } else if (suits_a_sweep(run)) {
        run.report.method = Method::sweep;
        draw_tours(run, 1, 1, visit);
    }
    return tour || run.report.method == Method::sweep;
}

}  // namespace

Report find_tour(const Problem& problem, const std::function<void(Tour)>& visit,
                 const Options& options) {
    bool found = false;
    const auto take = [&](Tour tour) {
        visit(tour);
        found = true;
        return false;
    };
    check_listing(problem, options);
    if (options.method == Method::automatic && !options.split_depth) {
        Run run(problem, options, {});
        run.report.method = Method::search;
        try {
            if (find_without_a_search(run, take)) {
                Report report = run.end(nullptr);
                if (!found) report.outcome = Outcome::complete;
                if (!found) report.answer = Answer{0};
                return report;
            }
        } catch (const Halted&) {
            return run.end(nullptr);
        }
    }
    return run_listing(problem, take, options);
}

}  // namespace ktour
