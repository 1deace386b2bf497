// A problem as results, checkpoints and shard records state it.
#include <set>

#include "ktour/text.hpp"
#include "problem/geometry.hpp"
#include "stored/problem_json.hpp"

namespace ktour {
namespace {

constexpr std::array<std::string_view, 4> convention_names{"standard", "directed", "undirected",
                                                           "distinct"};

Json end_json(const std::optional<Square>& end) {
    return end ? Json::array({end->row, end->col}) : Json();
}

std::optional<Square> end_from(const Json& json) {
    return json.is_null() ? std::nullopt : std::optional(square_from(json));
}

Json leaps_json(const std::vector<Piece>& leaps) {
    Json json = Json::array();
    for (const Piece leap : leaps) json.push_back({leap.a, leap.b});
    return json;
}

std::vector<Piece> leaps_from(const Json& json) {
    std::vector<Piece> leaps;
    for (const Json& leap : json) leaps.push_back({int_from(leap.at(0)), int_from(leap.at(1))});
    return leaps;
}

/// Each once, and in one order however they were given.
Json moves_json(const std::vector<Move>& moves) {
    std::set<std::pair<Square, Square>> sorted;
    for (const Move& move : moves) sorted.insert(std::minmax(move.a, move.b));
    Json json = Json::array();
    for (const auto& [a, b] : sorted) json.push_back(Json::array({end_json(a), end_json(b)}));
    return json;
}

std::vector<Move> moves_from(const Json& json) {
    std::vector<Move> moves;
    for (const Json& move : json)
        moves.push_back({square_from(move.at(0)), square_from(move.at(1))});
    return moves;
}

/// The value, up to `last`, that has this name.
template <class Enum>
Enum named(const Json& json, Enum last) {
    for (int value = 0; value <= static_cast<int>(last); ++value) {
        if (json == name(static_cast<Enum>(value))) return static_cast<Enum>(value);
    }
    throw Error("it names a surface or a symmetry that this program does not know");
}

/// Each is there only if it matters.
void add_later_keys(Json& json, const Problem& problem) {
    const Board& board = problem.board;
    const Compound piece = piece_in_effect(problem);
    if (!single_leap(piece))
        json["compound"] = {{"leaps", leaps_json(piece.leaps)}, {"rides", leaps_json(piece.rides)}};
    if (board.surface() != Surface::plane) json["surface"] = name(board.surface());
    if (board.is_box()) json["layers"] = board.layers();
    if (const auto& graph = board.graph())
        json["graph"] = {{"names", graph->names}, {"edges", graph->edges}};
    if (problem.closure == Closure::strictly_open) json["strictly_open"] = true;
    if (problem.symmetry) json["symmetry"] = name(*problem.symmetry);
    if (!problem.required.empty()) json["required"] = moves_json(problem.required);
    if (!problem.forbidden.empty()) json["forbidden"] = moves_json(problem.forbidden);
    if (problem.breakdown == Breakdown::by_move) json["by_move"] = true;
}

void read_later_keys(const Json& json, Problem& problem) {
    if (json.contains("compound"))
        problem.piece = Compound{leaps_from(json["compound"].at("leaps")),
                                 leaps_from(json["compound"].at("rides"))};
    if (json.value("strictly_open", false)) problem.closure = Closure::strictly_open;
    if (json.contains("symmetry"))
        problem.symmetry = named(json["symmetry"], NamedSymmetry::antidiagonal);
    problem.required = moves_from(json.value("required", Json::array()));
    problem.forbidden = moves_from(json.value("forbidden", Json::array()));
    if (json.value("by_move", false)) problem.breakdown = Breakdown::by_move;
}

Board empty_board_from(const Json& json) {
    if (json.contains("graph")) {
        Graph graph{json["graph"].at("names").get<std::vector<std::string>>()};
        for (const Json& edge : json["graph"].at("edges"))
            graph.edges.emplace_back(int_from(edge.at(0)), int_from(edge.at(1)));
        return Board::of_graph(std::move(graph));
    }
    const int rows = int_from(json.at("rows"));
    const int cols = int_from(json.at("cols"));
    if (!json.contains("layers"))
        return {rows, cols, named(json.value("surface", Json("plane")), Surface::moebius)};
    const int layers = int_from(json["layers"]);
    return Board::box(layers, rows / std::max(layers, 1), cols);
}

}  // namespace

Json to_json(const Problem& problem) {
    const Board& board = problem.board;
    Json holes = Json::array();
    Json clues = Json::array();
    for (int row = 0; row < board.rows(); ++row) {
        for (int col = 0; col < board.cols(); ++col) {
            if (board.is_hole({row, col})) holes.push_back({row, col});
            if (const auto step = board.clue({row, col})) clues.push_back({row, col, *step});
        }
    }
    const std::optional<Piece> leap = single_leap(piece_in_effect(problem));
    const Convention convention = convention_in_effect(problem);
    Json json;
    json["rows"] = board.rows();
    json["cols"] = board.cols();
    json["holes"] = holes;
    json["clues"] = clues;
    json["piece"] = leap && !board.graph() ? Json{leap->a, leap->b} : Json();
    json["closed"] = problem.closure == Closure::closed;
    json["convention"] = convention_names[static_cast<std::size_t>(convention)];
    json["from"] = end_json(problem.from);
    json["to"] = end_json(problem.to);
    json["by_start"] = problem.breakdown == Breakdown::by_start;
    add_later_keys(json, problem);
    return json;
}

Problem problem_from(const Json& json) {
    Problem problem{empty_board_from(json)};
    for (const Json& hole : json.at("holes")) problem.board.add_hole(square_from(hole));
    for (const Json& clue : json.at("clues")) {
        problem.board.add_clue(square_from(clue), int_from(clue.at(2)));
    }
    if (const Json& leap = json.at("piece"); !leap.is_null())
        problem.piece = {int_from(leap.at(0)), int_from(leap.at(1))};
    problem.closure = json.at("closed").get<bool>() ? Closure::closed : Closure::open;
    const auto* const convention =
        std::ranges::find(convention_names, json.at("convention").get<std::string>());
    if (convention == convention_names.end()) throw Error("its convention is unknown");
    problem.convention = static_cast<Convention>(convention - convention_names.begin());
    problem.from = end_from(json.at("from"));
    problem.to = end_from(json.at("to"));
    if (json.at("by_start").get<bool>()) problem.breakdown = Breakdown::by_start;
    read_later_keys(json, problem);
    return problem;
}

bool same_problem(const Problem& a, const Problem& b) { return to_json(a) == to_json(b); }

Square square_from(const Json& json) { return {int_from(json.at(0)), int_from(json.at(1))}; }

Json to_json(const std::vector<Square>& squares) {
    Json json = Json::array();
    for (const Square square : squares) json.push_back({square.row, square.col});
    return json;
}

std::vector<Square> squares_from(const Json& json) {
    std::vector<Square> squares;
    for (const Json& square : json) squares.push_back(square_from(square));
    return squares;
}

Json to_json(Shard shard) { return {{"index", shard.index}, {"count", shard.count}}; }

Shard shard_from(const Json& json) {
    const Shard shard{int_from(json.at("index")), int_from(json.at("count"))};
    if (shard.index < 1 || shard.index > shard.count || shard.count > Shard::max_count) {
        throw Error("its shard is out of range");
    }
    return shard;
}

Numbering numbering_from(const Json& json) {
    const int number = int_from(json);
    if (number < 1 || number > static_cast<int>(Numbering::latest)) {
        throw Error("it has numbering " + std::to_string(number) +
                    ", which is newer than this program knows");
    }
    return static_cast<Numbering>(number);
}

}  // namespace ktour
