// A problem means one thing, whichever command is given it.
#include <gtest/gtest.h>

#include <sstream>

#include "ktour/tours.hpp"
#include "problem/geometry.hpp"
#include "support/problems.hpp"
#include "table/family.hpp"

namespace ktour::test {
namespace {

/// Nothing if the problem is refused.
std::optional<BigCount> count_of(const Problem& problem) {
    try {
        return run_count(problem, {.threads = 1}).answer.value().count;
    } catch (const Error&) {
        return {};
    }
}

Table random_table(Random& random) {
    const std::vector<std::pair<const char*, int>> widest{
        {"knight", 3}, {"wazir", 4},         {"wazir", 2},   {"king", 2},    {"knight+wazir", 2},
        {"rook", 1},   {"wazir+dabbaba", 2}, {"dabbaba", 1}, {"0,1+0,3", 1}, {"ferz+dabbaba", 2}};
    const auto [piece, most] = widest[random.below(widest.size())];
    const auto surface = static_cast<Surface>(random.below(3) == 0 ? random.below(4) : 0);
    const bool is_small = surface != Surface::plane || piece == std::string_view("rook");
    const int side = between(random, 1, is_small ? std::min(most, 2) : most);
    const int first = between(random, 1, 4);
    const int longest = is_small ? 5 : random.below(8) == 0 ? 32 : 9;
    SideRange lengths{first, between(random, first, longest), between(random, 1, 2)};
    const SideRange widths{side, side + (!is_small && side < most ? between(random, 0, 1) : 0)};
    const bool rows_grow = random.below(2) == 0;
    Problem problem{.board = rows_grow ? Board(first, side, surface) : Board(side, first, surface),
                    .piece = parse_compound(piece),
                    .closure = static_cast<Closure>(random.below(3))};
    add_ends_or_convention(problem, random);
    if (random.below(4) == 0) problem.symmetry = static_cast<NamedSymmetry>(random.below(4));
    // Only the search counts these, and it cannot count a long strip.
    if (problem.symmetry && problem.from && problem.to) lengths.last = std::min(lengths.last, 7);
    const auto origin = [&] { return static_cast<RowOrigin>(random.below(2)); };
    return {
        {problem, origin(), origin()}, rows_grow ? lengths : widths, rows_grow ? widths : lengths};
}

TEST(Meaning, EachEntryOfATableIsTheCountOfItsBoard) {
    Random random(180);
    int entries = 0;
    for (int round = 0; round < rounds(400); ++round) {
        const Table table = random_table(random);
        SCOPED_TRACE(trace(table.family.problem));
        try {
            check_table(table);
        } catch (const Error&) {
            continue;
        }
        const auto check = [&](const TableEntry& entry) {
            EXPECT_EQ(entry.count, count_of(problem_at(table.family, entry.size)))
                << entry.size.rows << 'x' << entry.size.cols << " in round " << round;
            ++entries;
            return !HasFailure();
        };
        ASSERT_EQ(count_table(table, check, {.threads = 1}), Outcome::complete);
    }
    EXPECT_GT(entries, rounds(800));
}

/// With holes along the edges that are not joined.
Problem with_margins(const Problem& problem, Random& random) {
    const Board& board = problem.board;
    const Surface surface = board.surface();
    const Extent::Triple sides = whole_of(board).sides;
    const std::array grows{board.is_box(), surface != Surface::torus, surface == Surface::plane};
    Extent::Triple before{};
    Extent::Triple larger = sides;
    for (int axis = 0; axis < 3; ++axis) {
        if (!grows[axis]) continue;
        before[axis] = between(random, 0, 2);
        larger[axis] +=
            before[axis] + (surface == Surface::moebius ? before[axis] : between(random, 0, 2));
    }
    const auto moved = [&](Square square) {
        return Square{
            (square.row / sides[1] + before[0]) * larger[1] + square.row % sides[1] + before[1],
            square.col + before[2]};
    };
    Problem other = problem;
    other.board = board.is_box() ? Board::box(larger[0], larger[1], larger[2])
                                 : Board(larger[1], larger[2], surface);
    std::set<Square> squares;
    for (int cell = 0; cell < board.rows() * board.cols(); ++cell) {
        const Square square{cell / board.cols(), cell % board.cols()};
        if (!board.is_hole(square)) squares.insert(moved(square));
        if (const auto clue = board.clue(square)) other.board.add_clue(moved(square), *clue);
    }
    for (int cell = 0; cell < other.board.rows() * larger[2]; ++cell) {
        const Square square{cell / larger[2], cell % larger[2]};
        if (!squares.contains(square)) other.board.add_hole(square);
    }
    for (std::optional<Square>* const end : {&other.from, &other.to}) {
        if (*end) *end = moved(**end);
    }
    for (std::vector<Move>* const moves : {&other.required, &other.forbidden}) {
        for (Move& move : *moves) move = {moved(move.a), moved(move.b)};
    }
    return other;
}

TEST(Meaning, HolesAlongEdgesThatAreNotJoinedChangeNothing) {
    Random random(181);
    for (int round = 0; round < rounds(500); ++round) {
        Problem problem = random_general_problem(random);
        if (problem.board.graph()) continue;
        // Perhaps one that the board lacks, for the refusal must be the same too.
        if (round % 4 == 0) problem.symmetry = static_cast<NamedSymmetry>(random.below(6));
        const Problem larger = with_margins(problem, random);
        ASSERT_EQ(count_of(larger), count_of(problem)) << trace(larger) << '\n' << trace(problem);
    }
}

TEST(Meaning, NoConditionRaisesACount) {
    Random random(182);
    int lowered = 0;
    for (int round = 0; round < rounds(400); ++round) {
        const Problem problem = random_general_problem(random);
        const BigCount count = count_of(problem).value();
        std::array<Problem, 3> freer{problem, problem, problem};
        freer[0].symmetry.reset();
        if (!problem.required.empty()) freer[1].required.pop_back();
        if (!problem.forbidden.empty()) freer[2].forbidden.pop_back();
        // Given moves take symmetries from the board, and so may part one shape into several.
        const std::size_t comparable = problem.convention == Convention::distinct ? 1 : 3;
        for (const Problem& other : std::span(freer).first(comparable)) {
            if (other == problem) continue;
            const BigCount more = count_of(other).value();
            ASSERT_LE(count, more) << trace(problem) << '\n' << trace(other);
            lowered += count < more ? 1 : 0;
        }
    }
    EXPECT_GT(lowered, rounds(40));
}

TEST(Meaning, AListingHasTheCountedToursAndVerifyReadsThem) {
    Random random(183);
    int verified = 0;
    for (int round = 0; round < rounds(400); ++round) {
        const Problem problem = random_general_problem(random);
        const BigCount count = count_of(problem).value();
        if (count > 3000) continue;
        const auto format =
            is_rectangle(problem.board)
                ? std::array{TourFormat::grid, TourFormat::boxed, TourFormat::moves,
                             TourFormat::csv,  TourFormat::jsonl, TourFormat::json}[random.below(6)]
                : std::array{TourFormat::moves, TourFormat::jsonl,
                             TourFormat::json}[random.below(3)];
        std::string text;
        const auto keep = [&](std::string_view piece) { return !text.append(piece).empty(); };
        const Listed listed = write_tours(problem, format, UINT64_MAX, keep, {.threads = 1});
        SCOPED_TRACE(trace(problem) + "\n" + text.substr(0, 400));
        ASSERT_EQ(listed.tours, count);
        if (count == 0) continue;
        // A list of squares does not show holes, nor the size of a box or a graph.
        const bool needs_board = !is_rectangle(problem.board) ||
                                 (format == TourFormat::moves && problem.board.has_holes());
        const VerifyOptions options{
            .board = needs_board || round % 2 == 0 ? std::optional(problem.board) : std::nullopt,
            .piece = problem.piece,
            .must_close = problem.closure == Closure::closed,
            .surface = problem.board.surface()};
        std::istringstream in(text);
        std::uint64_t good = 0;
        verify_tours(in, "listing", options, [&](const Verdict& verdict) {
            EXPECT_TRUE(verdict.is_tour) << verdict.text;
            good += std::ssize(verdict.drawing.path) == problem.board.squares() ? 1 : 0;
            return verdict.is_tour;
        });
        ASSERT_EQ(good, listed.tours);
        ++verified;
    }
    EXPECT_GT(verified, rounds(100));
}

TEST(Meaning, APieceIsTheSameHoweverItIsWritten) {
    EXPECT_EQ(Mover(2, 1), Mover());
    EXPECT_EQ(Mover(parse_compound("ferz+wazir+1,0")), Mover(parse_compound("king")));
    EXPECT_EQ(count({.board = Board(2, 2), .piece = parse_compound("king")}).count, "24");
    EXPECT_EQ(count({.board = Board(2, 2), .piece = {1, 0}}).count, "8");
}

}  // namespace
}  // namespace ktour::test
