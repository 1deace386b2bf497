#include "problem/instance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "problem/names.hpp"

namespace ktour {
namespace {

void check_piece(const Compound& piece) {
    if (piece.leaps.empty() && piece.rides.empty()) throw Error("the piece has no moves");
    for (const std::vector<Piece>* const leaps : {&piece.leaps, &piece.rides}) {
        for (const Piece leap : *leaps) {
            if (leap.a >= 0 && leap.b >= 1 && leap.b <= Board::max_area) continue;
            throw Error(
                fmt::format("{},{} is no leap: both legs must be from 0 to {}, and not both 0",
                            leap.a, leap.b, Board::max_area));
        }
    }
}

void check_end(const Board& board, const std::optional<Square>& end, const char* role) {
    if (end && board.is_hole(*end))
        throw Error(
            fmt::format("a tour cannot {} on {}: it is a hole", role, full_name(*end, board)));
}

void check_by_move(const Problem& problem) {
    // Each move may be a term of its own, with a graph of its own.
    constexpr int most_squares = 1024;
    if (problem.convention == Convention::distinct)
        throw Error("a count by move cannot be of distinct tours, whose moves have no fixed place");
    if (problem.board.squares() > most_squares) {
        throw Error(fmt::format("the board has {} squares, and a count by move takes at most {}",
                                problem.board.squares(), most_squares));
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
    if (first == last) return false;
    if (closure == Closure::closed && !graph->adjacent(first, last)) return false;
    if (closure == Closure::strictly_open && graph->is_move(first, last)) return false;
    if (is_model || !graph->has_two_colours()) return true;
    const auto sign = [&](SquareId end) { return graph->colour(end) == Colour::light ? 1 : -1; };
    return sign(first) + sign(last) == 2 * graph->light_surplus();
}

bool Instance::accepts(std::span<const SquareId> path) const {
    const bool closed = closure == Closure::closed;
    if (closed && (path.size() < 3 || !graph->adjacent(path.front(), path.back()))) return false;
    if (closure == Closure::strictly_open && graph->is_move(path.front(), path.back()))
        return false;
    if (!std::ranges::all_of(clues, [&](Clue clue) { return path[clue.step] == clue.square; }))
        return false;
    if (graph->required().empty()) return true;
    std::size_t used = closed && graph->is_required(path.front(), path.back()) ? 1 : 0;
    for (std::size_t step = 1; step < path.size(); ++step)
        used += graph->is_required(path[step - 1], path[step]) ? 1 : 0;
    return used == graph->required().size();
}

bool Instance::keeps_its_kind(const Symmetry& symmetry) const {
    const Symmetry* const wanted = wanted_symmetry();
    return wanted == nullptr || product(symmetry, *wanted) == product(*wanted, symmetry);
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
                        problem.breakdown != Breakdown::by_start;
    return cycles ? Convention::undirected : Convention::directed;
}

Instance make_instance(const Problem& problem, Runtime* runtime) {
    check_piece(piece_in_effect(problem));
    if (problem.breakdown == Breakdown::by_start) check_by_start(problem);
    if (problem.breakdown == Breakdown::by_move) check_by_move(problem);
    return make_instance(problem, std::make_shared<const MoveGraph>(problem, runtime));
}

std::optional<Problem> clues_as_moves(const Problem& problem, const Instance& instance) {
    const MoveGraph& graph = *instance.graph;
    const std::vector<Clue>& clues = instance.clues;
    const auto count = static_cast<int>(clues.size());
    int leading = 0;
    while (leading < count && clues[leading].step == leading) ++leading;
    for (int i = leading; i < count; ++i) {
        if (clues[i].step != graph.size() - count + i) return {};
    }
    Problem moves = problem;
    moves.board.clear_clues();
    for (int i = 1; i < count; ++i) {
        if (clues[i].step != clues[i - 1].step + 1) continue;
        if (!graph.is_move(clues[i - 1].square, clues[i].square)) return {};
        moves.required.push_back({graph.place(clues[i - 1].square), graph.place(clues[i].square)});
    }
    const auto place = [&](std::optional<SquareId> end) {
        return end ? std::optional(graph.place(*end)) : std::nullopt;
    };
    moves.from = place(instance.from);
    moves.to = place(instance.to);
    // A cycle through the run has just one numbering that fits it.
    if (problem.closure == Closure::closed && !(moves.from && moves.to)) {
        moves.from = moves.to = std::nullopt;
        moves.convention = Convention::undirected;
    }
    return moves;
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
