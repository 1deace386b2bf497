#include "stored/position_json.hpp"

namespace ktour {
namespace {

Json cell_json(Cell cell) {
    if (cell == no_cell) return nullptr;
    return cell >= 0 ? Json(cell) : Json(cell == hub_cell ? "hub" : "parity");
}

Cell cell_from(const Json& json) {
    if (json.is_null()) return no_cell;
    if (json == "hub") return hub_cell;
    return json == "parity" ? parity_cell : static_cast<Cell>(number_from(json, Board::max_area));
}

}  // namespace

Json to_json(const Position& position) {
    Json json{{"finished", Json::array()}, {"moves", Json::array()}, {"slots", Json::array()}};
    const std::vector<Cell>& finished = position.finished;
    for (auto first = finished.begin(); first != finished.end();) {
        auto last = first;
        while (last + 1 != finished.end() && last[1] == *last + 1) ++last;
        json["finished"].push_back({*first, *last});
        first = last + 1;
    }
    for (const auto& [a, b] : position.moves)
        json["moves"].push_back(Json::array({cell_json(a), cell_json(b)}));
    for (const Cell cell : position.slots) json["slots"].push_back(cell_json(cell));
    return json;
}

Position position_from(const Json& json) {
    Position position;
    for (const Json& run : json.at("finished")) {
        for (Cell cell = cell_from(run.at(0)), last = cell_from(run.at(1)); cell <= last; ++cell)
            position.finished.push_back(cell);
    }
    for (const Json& move : json.at("moves"))
        position.moves.emplace_back(cell_from(move.at(0)), cell_from(move.at(1)));
    for (const Json& cell : json.at("slots")) position.slots.push_back(cell_from(cell));
    return position;
}

}  // namespace ktour
