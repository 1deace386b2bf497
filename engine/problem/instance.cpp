#include "problem/instance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "problem/names.hpp"

namespace ktour {
namespace {

void check_piece(Piece piece) {
    const Piece leap = normalised(piece);
    if (leap.a < 0 || leap.b < 1 || leap.b > Board::max_area) {
        throw Error(fmt::format("{},{} is no leap: both legs must be from 0 to {}, and not both 0",
                                piece.a, piece.b, Board::max_area));
    }
}

void check_end(const Board& board, const std::optional<Square>& end, const char* role) {
    if (end && board.is_hole(*end)) {
        throw Error(fmt::format("a tour cannot {} on {}: it is a hole", role,
                                both_names(*end, board.rows())));
    }
}

void check_by_start(const Problem& problem) {
    // Each start is a term of its own, with a plan of its own.
    constexpr int most_starts = 4096;
    if (problem.from) throw Error("a count by start cannot also have a given start");
    if (convention_in_effect(problem) != Convention::directed) {
        throw Error("a count by start is of numberings, which have a direction");
    }
    if (problem.board.squares() > most_starts) {
        throw Error(fmt::format("the board has {} squares, and a count by start takes at most {}",
                                problem.board.squares(), most_starts));
    }
}

std::vector<Clue> board_clues(const Board& board, const MoveGraph& graph) {
    std::vector<Clue> clues;
    for (SquareId square = 0; square < graph.size(); ++square) {
        const std::optional<int> step = board.clue(graph.place(square));
        if (!step) continue;
        if (*step > graph.size()) {
            throw Error(fmt::format("clue {} is beyond the last step, {}", *step, graph.size()));
        }
        clues.push_back({*step - 1, square});
    }
    std::ranges::sort(clues, {}, &Clue::step);
    const auto repeated = std::ranges::adjacent_find(clues, {}, &Clue::step);
    if (repeated != clues.end()) {
        throw Error(fmt::format("clue {} appears twice", repeated->step + 1));
    }
    return clues;
}

}  // namespace

bool Instance::may_end_on(SquareId first, SquareId last) const {
    const auto sign = [&](SquareId end) { return graph->colour(end) == Colour::light ? 1 : -1; };
    return first != last && sign(first) + sign(last) == 2 * graph->light_surplus();
}

bool Instance::is_kept_by(const Symmetry& symmetry) const {
    return std::ranges::all_of(clues,
                               [&](Clue clue) { return symmetry[clue.square] == clue.square; });
}

void check_problem(const Problem& problem) { (void)make_instance(problem); }

bool fixes_a_step(const Problem& problem) {
    return problem.from || problem.to || problem.board.has_clues();
}

Convention convention_in_effect(const Problem& problem) {
    if (problem.convention != Convention::standard) return problem.convention;
    const bool cycles = problem.closure == Closure::closed && !fixes_a_step(problem) &&
                        problem.breakdown == Breakdown::none;
    return cycles ? Convention::undirected : Convention::directed;
}

Instance make_instance(const Problem& problem) {
    check_piece(problem.piece);
    if (problem.breakdown == Breakdown::by_start) check_by_start(problem);
    return make_instance(problem, std::make_shared<const MoveGraph>(problem.board, problem.piece));
}

Instance make_instance(const Problem& problem, std::shared_ptr<const MoveGraph> graph) {
    check_end(problem.board, problem.from, "start");
    check_end(problem.board, problem.to, "end");
    const Convention convention = convention_in_effect(problem);
    if (fixes_a_step(problem) && convention != Convention::directed) {
        throw Error(fmt::format("{} tours have no direction, but {} gives them one",
                                convention == Convention::distinct ? "distinct" : "undirected",
                                problem.board.has_clues() ? "a clue" : "a given end"));
    }

    Instance instance{.graph = std::move(graph), .closure = problem.closure};
    instance.distinct = convention == Convention::distinct;
    std::vector<Clue>& clues = instance.clues = board_clues(problem.board, *instance.graph);
    const int last = instance.graph->size() - 1;
    if (problem.from) clues.push_back({0, instance.graph->id(*problem.from)});
    if (problem.to) clues.push_back({last, instance.graph->id(*problem.to)});
    const auto key = [](const Clue& clue) { return std::tuple(clue.step, clue.square); };
    std::ranges::sort(clues, {}, key);
    clues.erase(std::ranges::unique(clues, {}, key).begin(), clues.end());

    if (!clues.empty() && clues.front().step == 0) instance.from = clues.front().square;
    if (!clues.empty() && clues.back().step == last) instance.to = clues.back().square;
    const std::size_t ends = (instance.from ? 1 : 0) + (instance.to ? 1 : 0);
    if (clues.size() > ends) {
        instance.shape = Shape::numberings;
    } else if (problem.closure == Closure::closed && ends < 2) {
        instance.shape = Shape::cycles;
    }
    instance.both_directions = convention == Convention::directed && last > 0 &&
                               (instance.shape == Shape::cycles || clues.empty());
    return instance;
}

}  // namespace ktour
