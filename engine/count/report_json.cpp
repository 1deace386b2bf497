#include "count/report_json.hpp"

#include "ktour/system.hpp"
#include "ktour/text.hpp"
#include "loop/options.hpp"
#include "problem/names.hpp"

namespace ktour {

Json slices_json(const TermResult& term) {
    Json json{{"sliced_on", to_json(term.sliced_on)}, {"slices", Json::array()}};
    for (const SliceCount& slice : term.slices) {
        json["slices"].push_back({{"pattern", slice.pattern},
                                  {"times", slice.times},
                                  {"count", slice.count.get_str()},
                                  {"rechecked", slice.rechecked}});
    }
    return json;
}

void add_build(Json& object, CpuPath cpu) {
    object["version"] = version();
    object["commit"] = build_commit();
    object["compiler"] = build_compiler();
    object["cpu_path"] = name(cpu);
}

void add_answer(Json& object, const Board& board, const Answer& answer) {
    object["count"] = answer.count.get_str();
    for (const auto& [move, count] : answer.by_move) {
        object["by_move"].push_back({{"from", square_name(move.a, board)},
                                     {"to", square_name(move.b, board)},
                                     {"count", count.get_str()}});
    }
    for (const ShapeCount& shape : answer.shapes) {
        object["shapes"].push_back({{"symmetries", shape.symmetries},
                                    {"order", shape.order},
                                    {"count", shape.count.get_str()}});
    }
    if (answer.by_start.empty()) return;
    Json& grid = object["by_start"];
    for (int row = 0; row < board.rows(); ++row) {
        for (int col = 0; col < board.cols(); ++col) {
            const BigCount& count = answer.by_start[row * board.cols() + col];
            grid[row][col] = board.is_hole({row, col}) ? Json() : Json(count.get_str());
        }
    }
}

Json result_json(const Problem& problem, const Report& report) {
    Json json;
    json["format"] = 1;
    json["complete"] = report.outcome == Outcome::complete;
    json["count"] = nullptr;
    if (report.answer) add_answer(json, problem.board, *report.answer);
    if (report.outcome != Outcome::complete) json["fraction"] = report.status.progress.fraction;
    json["problem"] = to_json(problem);
    if (report.slice) json["slice"] = *report.slice;
    json["method"] = name(report.method);
    json["threads"] = report.threads;
    if (is_search(report.method)) {
        json["split_depth"] = report.split_depth;
        json["tasks"] = report.tasks;
        json["nodes"] = report.tries.get_str();
    }
    for (const TermResult& term : report.terms) {
        if (term.check) json["residues"].push_back(std::to_string(*term.check));
        if (report.method == Method::halves) json["halves"].push_back(slices_json(term));
    }
    json["wall_seconds"] = seconds_json(report.wall);
    json["cpu_seconds"] = seconds_json(report.cpu);
    add_build(json, report.cpu_path);
    return json;
}

std::string problem_json(const Problem& problem) { return to_json(problem).dump(); }

std::string build_json() {
    Json json;
    add_build(json, best_cpu_path());
    return json.dump();
}

std::string report_json(const Problem& problem, const Report& report) {
    return result_json(problem, report).dump();
}

}  // namespace ktour
