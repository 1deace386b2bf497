#include "problem/names.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "ktour/text.hpp"
#include "problem/geometry.hpp"

namespace ktour {
namespace {

std::string several(int count, const char* thing) {
    return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

std::string board_words(const Board& board) {
    int clues = 0;
    for (int row = 0; row < board.rows(); ++row) {
        for (int col = 0; col < board.cols(); ++col) clues += board.clue({row, col}) ? 1 : 0;
    }
    std::string words = board_name(board);
    const int holes = board.rows() * board.cols() - board.squares();
    if (holes > 0) words += " with " + several(holes, "hole");
    if (clues > 0) words += (holes > 0 ? " and " : " with ") + several(clues, "clue");
    return words;
}

std::string moves_words(const char* lead, const std::vector<Move>& moves, const Board& board) {
    constexpr std::size_t most_named = 8;
    if (moves.size() > most_named) return fmt::format(" {} {} given moves", lead, moves.size());
    std::string words;
    for (const Move move : moves) words += " " + move_name(move, board);
    return words.empty() ? words : fmt::format(" {}{}", lead, words);
}

}  // namespace

Piece normalised(Piece piece) { return {std::min(piece.a, piece.b), std::max(piece.a, piece.b)}; }

std::string piece_name(Piece piece) {
    const Piece leap = normalised(piece);
    for (const NamedPiece& named : named_pieces) {
        if (named.piece == leap) return std::string(named.name);
    }
    return fmt::format("({},{})-leaper", leap.a, leap.b);
}

const std::vector<std::pair<std::string_view, Compound>>& named_compounds() {
    static const std::vector<std::pair<std::string_view, Compound>> pieces{
        {"king", {.leaps = {{0, 1}, {1, 1}}}},
        {"rook", {.rides = {{0, 1}}}},
        {"bishop", {.rides = {{1, 1}}}},
        {"queen", {.rides = {{0, 1}, {1, 1}}}},
        {"nightrider", {.rides = {{1, 2}}}}};
    return pieces;
}

Mover::Mover(Compound piece) : moves_(std::move(piece)) {
    for (std::vector<Piece>* const leaps : {&moves_.leaps, &moves_.rides}) {
        for (Piece& leap : *leaps) leap = normalised(leap);
        std::ranges::sort(*leaps, {}, [](Piece leap) { return std::pair(leap.a, leap.b); });
        leaps->erase(std::ranges::unique(*leaps).begin(), leaps->end());
    }
    std::erase_if(moves_.leaps,
                  [&](Piece leap) { return std::ranges::count(moves_.rides, leap) > 0; });
}

Compound piece_in_effect(const Problem& problem) {
    if (problem.board.graph()) return {.leaps = {Piece{}}};
    return problem.piece.moves();
}

std::string compound_name(const Compound& piece) {
    const auto known = [](const Compound& whole) -> std::optional<std::string> {
        for (const auto& [name, named] : named_compounds()) {
            if (named == whole) return std::string(name);
        }
        return {};
    };
    const Compound sorted = Mover(piece).moves();
    if (const auto name = known(sorted)) return *name;
    std::string name;
    for (const Piece leap : sorted.leaps) name += "+" + piece_name(leap);
    for (const Piece leap : sorted.rides)
        name +=
            "+" + known({.rides = {leap}}).value_or(fmt::format("({},{})-rider", leap.a, leap.b));
    return name.erase(0, 1);
}

std::string move_noun(const Board& board, const Compound& piece) {
    return board.graph() ? "edge of the graph" : compound_name(piece) + "'s move";
}

std::string_view name(Surface surface) {
    constexpr std::array<std::string_view, 4> names{"plane", "cylinder", "torus", "moebius"};
    return names.at(static_cast<std::size_t>(surface));
}

std::string_view name(NamedSymmetry symmetry) {
    constexpr std::array<std::string_view, 6> names{"half-turn",  "quarter-turn", "left-right",
                                                    "top-bottom", "diagonal",     "antidiagonal"};
    return names.at(static_cast<std::size_t>(symmetry));
}

std::string board_name(const Board& board) {
    if (board.graph())
        return fmt::format("a graph of {} {}", board.cols(),
                           board.cols() == 1 ? "vertex" : "vertices");
    const std::string size = fmt::format("{}x{}", board.rows() / board.layers(), board.cols());
    if (board.is_box()) return fmt::format("a {}x{} box", board.layers(), size);
    if (board.surface() == Surface::moebius) return fmt::format("a {} Moebius strip", size);
    return is_flat(board) ? size : fmt::format("a {} {}", size, name(board.surface()));
}

std::string board_and_conditions(const Problem& problem) {
    const Board& board = problem.board;
    std::string words = board_words(board);
    if (problem.symmetry) words += fmt::format(" with {} symmetry", name(*problem.symmetry));
    if (problem.from) words += " from " + full_name(*problem.from, board);
    if (problem.to) words += " to " + full_name(*problem.to, board);
    return words + moves_words("through", problem.required, board) +
           moves_words("avoiding", problem.forbidden, board);
}

std::string square_name(Square square, const Board& board) {
    if (const std::optional<Graph>& graph = board.graph()) return graph->names.at(square.col);
    if (!board.is_box()) return chess_name(square, board.rows());
    const int rows = board.rows() / board.layers();
    return fmt::format("{},{},{}", square.row / rows, square.row % rows, square.col);
}

std::string move_name(Move move, const Board& board) {
    return square_name(move.a, board) + "-" + square_name(move.b, board);
}

std::string full_name(Square square, const Board& board) {
    return is_rectangle(board) ? both_names(square, board.rows()) : square_name(square, board);
}

std::string file_name(int col) {
    constexpr int letters = 26;
    std::string name;
    for (int rest = col; rest >= 0; rest = rest / letters - 1) {
        name.insert(name.begin(), static_cast<char>('a' + rest % letters));
    }
    return name;
}

std::string chess_name(Square square, int rows) {
    return fmt::format("{}{}", file_name(square.col), rows - square.row);
}

std::string both_names(Square square, int rows) {
    return fmt::format("{} ({},{})", chess_name(square, rows), square.row, square.col);
}

}  // namespace ktour
