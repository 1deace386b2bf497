// One tour, by the quickest way that applies. Splicing and rerouting have their own kinds of board.
// On any other large one the finders go first, and then take turns with what can prove that there
// is none: a sweep or the search.
#include <algorithm>

#include "ktour/tours.hpp"
#include "search/rerouting.hpp"
#include "search/splice.hpp"
#include "search/tree.hpp"
#include "sweep/backward/rewind.hpp"
#include "terms/terms.hpp"
#include "tours/finders.hpp"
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

class Quest {
public:
    /// `visit` stops the run.
    Quest(Run& run, const Problem& problem, const TourVisitor& visit, Report& report)
        : run_(run),
          runtime_(run.runtime()),
          problem_(problem),
          instance_(make_instance(problem, &runtime_)),
          visit_(visit),
          report_(report) {}

    void go() {
        constexpr int quickly_searched = 64;
        const std::optional<Proof> proof = prove(problem_, instance_);
        if (proof && proof->tours == 0) return give_up(*proof);
        if (proof) return search();
        hand_over(by_splicing(problem_, runtime_.halt));
        hand_over(by_rerouting(instance_, runtime_.halt));
        if (instance_.graph->size() <= quickly_searched || sweep_obstacle(problem_, instance_, {}))
            return search();
        const Pools pools(problem_, instance_, runtime_);
        Finders finders(pools, runtime_);
        if (finders.is_hopeless()) return give_up({0, "forced moves rule them all out"});
        take_turns([&] { hand_over(finders.take_a_turn()); });
    }

private:
    void hand_over(const std::optional<std::vector<Square>>& tour) {
        if (tour) run_.ask([&] { return visit_(*tour); });
    }

    void give_up(const Proof& proof) {
        run_.observer().proved(proof);
        report_.answer = Answer{0};
    }

    void search(const Rival& rival = {}) {
        list_within(run_, problem_, visit_, run_.observer(), report_, rival);
    }

    // On a long, narrow board a search that errs early never recovers, and a sweep is cheap.
    void take_turns(const Rival& finders) {
        constexpr int turns_before_any_plan = 4;
        constexpr Seconds quick_sweep = std::chrono::seconds(1);
        for (int turn = 0; turn < turns_before_any_plan; ++turn) finders();
        const Machine machine = machine_of(runtime_);
        std::optional<SweepForecast> sweep = Rewind::forecast(instance_, machine, 1, runtime_);
        if (sweep && shortfall(sweep->needs, machine)) sweep.reset();
        if (is_searchable(*instance_.graph) && (!sweep || sweep->cost.work > quick_sweep))
            return search(finders);
        if (!sweep) {
            run_.observer().warned(
                "the board is too large to prove that it has no tour: if it has none, only a stop "
                "or --time-limit ends this");
        }
        while (!sweep || run_.elapsed() + quick_sweep < sweep->cost.wall) finders();
        sample_within(run_, problem_, instance_, 1, 1, visit_, Uniformity::exact, report_);
    }

    Run& run_;
    Runtime& runtime_;
    const Problem& problem_;
    const Instance instance_;
    const TourVisitor& visit_;
    Report& report_;
};

}  // namespace

Report find_tour(const Problem& problem, const std::function<void(Tour)>& visit,
                 const Options& options) {
    // The search and its rival may both have found one.
    bool is_found = false;
    const TourVisitor take = [&](Tour tour) {
        if (!std::exchange(is_found, true)) visit(tour);
        return false;
    };
    check_listing(problem, options);
    Run run(options);
    return run.perform([&](Report& report) {
        report.method = Method::search;
        if (options.method == Method::automatic && !options.split_depth)
            return Quest(run, problem, take, report).go();
        list_within(run, problem, take, run.observer(), report);
    });
}

}  // namespace ktour
