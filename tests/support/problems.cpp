#include "support/problems.hpp"

#include <algorithm>
#include <fstream>
#include <set>
#include <sstream>

#include "count/count.hpp"
#include "problem/names.hpp"
#include "stored/problem_json.hpp"
#include "tours/listing.hpp"

namespace ktour::test {
namespace {

Square random_square(const Board& board, Random& random) {
    for (;;) {
        const Square square{between(random, 0, board.rows() - 1),
                            between(random, 0, board.cols() - 1)};
        if (!board.is_hole(square)) return square;
    }
}

/// The images of a square under one of several groups of symmetries.
std::vector<Square> orbit(Square square, const Board& board, int group) {
    const Square opposite{board.rows() - 1 - square.row, board.cols() - 1 - square.col};
    const Square beside{square.row, opposite.col};
    const bool square_board = board.rows() == board.cols();
    if (group == 1) return {square, opposite};
    if (group == 2) return {square, beside};
    if (group == 3) return {square, opposite, beside, {opposite.row, square.col}};
    if (group == 4 && square_board) return {square, {square.col, square.row}};
    if (group == 5 && square_board)
        return {square, opposite, {square.col, opposite.row}, {opposite.col, square.row}};
    return {square};
}

Problem random_candidate(Random& random) {
    const std::vector<Piece> pieces{{1, 2}, {1, 2}, {1, 2}, {0, 1}, {0, 1},
                                    {1, 1}, {1, 3}, {2, 3}, {0, 2}};
    const Piece piece = pieces[random.below(pieces.size())];
    const int longest = piece == Piece{0, 1} ? 5 : 7;
    const int rows = between(random, 1, longest);
    Board board(rows, random.below(3) == 0 ? rows : between(random, 1, longest));
    // A leaper that keeps its chessboard colour gets only the squares that it can reach.
    for (int row = 0; row < board.rows() && (piece.a + piece.b) % 2 == 0; ++row) {
        for (int col = 0; col < board.cols(); ++col) {
            const bool reached = piece.a == 0 ? row % 2 == 0 && col % 2 == 0 : (row + col) % 2 == 0;
            if (!reached) board.add_hole({row, col});
        }
    }
    const int group = between(random, 0, 5);
    for (int holes = between(random, 0, 3);
         (holes > 0 || board.squares() > 22) && board.squares() > 4; --holes) {
        for (const Square hole : orbit(random_square(board, random), board, group))
            board.add_hole(hole);
    }
    return {board, piece, random.below(3) == 0 ? Closure::closed : Closure::open};
}

}  // namespace

int rounds(int full) {
    const char* const scale = std::getenv("KTOUR_TEST_SCALE");
    return (slow_build ? full / 5 : full) * (scale == nullptr ? 1 : std::stoi(scale));
}

const std::vector<Published>& published_counts() {
    static const std::vector<Published> counts = [] {
        std::vector<Published> rows;
        std::ifstream in(KTOUR_DATA "/published-counts.tsv");
        std::string line;
        std::getline(in, line);
        while (std::getline(in, line)) {
            int height = 0;
            int width = 0;
            std::string piece, quantity, value;
            std::istringstream(line) >> height >> width >> piece >> quantity >> value;
            Problem problem{Board(height, width), piece == "wazir" ? Piece{0, 1} : Piece{}};
            if (quantity.find("cycles") != std::string::npos) problem.closure = Closure::closed;
            if (quantity.starts_with("paths-from:")) {
                problem.from = Square{quantity[11] - '0', quantity[13] - '0'};
            } else {
                problem.convention = quantity.starts_with("distinct") ? Convention::distinct
                                                                      : Convention::undirected;
            }
            rows.push_back({problem, parse_count(value).value()});
        }
        return rows;
    }();
    return counts;
}

Problem closed_tours(int rows, int cols) {
    return {.board = Board(rows, cols), .closure = Closure::closed};
}

Problem transposed(const Problem& problem) {
    Problem other = problem;
    other.board = Board(problem.board.cols(), problem.board.rows());
    if (problem.from) other.from = Square{problem.from->col, problem.from->row};
    return other;
}

std::string trace(const Problem& problem) { return to_json(problem).dump(); }

Report run_job(const Job& job) { return run_count(job.problem, job.options, job.tuning); }

Problem by_start(Problem problem) {
    problem.breakdown = Breakdown::by_start;
    return problem;
}

BigCount count_by(const Problem& problem, Method method, int threads) {
    Job job{problem, {.method = method, .threads = threads}};
    job.tuning.sizes = threads % 2 == 0 ? Sizes::tiny : Sizes::usual;
    return run_job(job).answer.value().count;
}

Tours list_by(const Problem& problem, const Options& options, const Tuning& tuning) {
    Tours tours;
    const auto keep = [&](Tour tour) {
        tours.emplace_back(tour.begin(), tour.end());
        return true;
    };
    const Report report = run_listing(problem, keep, options, tuning);
    if (report.answer.value().count != tours.size()) {
        throw Error("a listing's count is not the number of its tours");
    }
    std::ranges::sort(tours);
    return tours;
}

std::set<Move> moves_of(const Problem& problem, const std::vector<Square>& tour) {
    std::set<Move> moves;
    for (std::size_t step = problem.closure == Closure::closed ? 0 : 1; step < tour.size();
         ++step) {
        const auto [a, b] = std::minmax(tour[(step + tour.size() - 1) % tour.size()], tour[step]);
        moves.insert({a, b});
    }
    return moves;
}

bool is_wanted_tour(const Problem& problem, const std::vector<Square>& tour) {
    const Board& board = problem.board;
    const MoveRule rule(board, piece_in_effect(problem));
    const auto is_move = [&](Square a, Square b) { return rule.has({a, b}); };
    const std::set<Move> moves = moves_of(problem, tour);
    const auto is_used = [&](Move move) {
        return moves.contains(move) || moves.contains({move.b, move.a});
    };
    if (!std::ranges::all_of(problem.required, is_used) ||
        std::ranges::any_of(problem.forbidden, is_used))
        return false;
    if (std::ssize(tour) != board.squares() ||
        std::set(tour.begin(), tour.end()).size() != tour.size())
        return false;
    for (int step = 0; step < std::ssize(tour); ++step) {
        if (board.is_hole(tour[step]) || board.clue(tour[step]).value_or(step + 1) != step + 1)
            return false;
        if (step > 0 && !is_move(tour[step - 1], tour[step])) return false;
    }
    return problem.from.value_or(tour.front()) == tour.front() &&
           problem.to.value_or(tour.back()) == tour.back() &&
           (problem.closure == Closure::open ||
            is_move(tour.back(), tour.front()) == (problem.closure == Closure::closed));
}

int between(Random& random, int least, int most) {
    return least + static_cast<int>(random.below(most - least + 1));
}

Problem random_board_problem(Random& random) {
    // Most random boards have no tour. Some are kept, to test the proofs that say so.
    const bool may_have_none = random.below(5) == 0;
    const int least_squares = random.below(4) == 0 ? 1 : 10;
    for (;;) {
        Problem problem = random_candidate(random);
        if (problem.board.squares() < least_squares) continue;
        if (may_have_none) return problem;
        if (!prove(problem, make_instance(problem)) && count_by(problem, Method::search, 1) > 0)
            return problem;
    }
}

void add_ends_or_convention(Problem& problem, Random& random) {
    const int kind = between(random, 0, 7);
    if (kind == 0 || kind == 2) problem.from = random_square(problem.board, random);
    if (kind == 1 || kind == 2) problem.to = random_square(problem.board, random);
    if (kind > 2) problem.convention = static_cast<Convention>(std::min(kind - 3, 3));
}

}  // namespace ktour::test
