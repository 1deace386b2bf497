#include "count/checkpoint.hpp"

#include <fmt/core.h>

#include "count/json.hpp"
#include "run/digest.hpp"

namespace ktour {
namespace {

std::uint64_t digest_from(const Json& json) {
    return std::stoull(json.get<std::string>(), nullptr, 16);
}

Json to_json(const TermResult& term) {
    Json json;
    json["value"] = term.value.get_str();
    json["tries"] = term.tries.get_str();
    json["tasks"] = term.tasks;
    json["split_depth"] = term.split_depth;
    json["plan"] = hex(term.fingerprint);
    if (term.check) json["residue"] = *term.check;
    return json;
}

TermResult term_result_from(const Json& json) {
    TermResult term{count_from(json.at("value")), count_from(json.at("tries")),
                    number_from(json.at("tasks")), int_from(json.at("split_depth")),
                    digest_from(json.at("plan"))};
    if (json.contains("residue")) term.check = number_from(json.at("residue"));
    return term;
}

Json to_json(const SearchState& state) {
    Json json;
    json["tours"] = state.tours.get_str();
    json["tries"] = state.tries.get_str();
    json["tasks"] = state.tasks;
    json["done"] = state.done;
    json["begun"] = Json::array();
    for (const auto& [stem, bookmark] : state.begun) {
        json["begun"].push_back(
            {{"stem", stem}, {"path", bookmark.path}, {"share", bookmark.share}});
    }
    return json;
}

SearchState search_state_from(const Json& json) {
    SearchState state;
    state.tours = count_from(json.at("tours"));
    state.tries = count_from(json.at("tries"));
    state.tasks = number_from(json.at("tasks"));
    for (const Json& range : json.at("done")) {
        state.done.emplace_back(number_from(range.at(0)), number_from(range.at(1)));
    }
    for (const Json& entry : json.at("begun")) {
        Bookmark& bookmark = state.begun[number_from(entry.at("stem"))];
        bookmark.share = entry.at("share").get<double>();
        for (const Json& choice : entry.at("path")) {
            bookmark.path.push_back(static_cast<std::uint8_t>(number_from(choice, UINT8_MAX)));
        }
    }
    return state;
}

Json to_json(const TermState& term) {
    Json json;
    json["plan"] = hex(term.fingerprint);
    if (const auto* const search = std::get_if<SearchState>(&term.state)) {
        json["split_depth"] = term.split_depth;
        json["search"] = to_json(*search);
    } else {
        const auto& sweep = std::get<SweepState>(term.state);
        json["sweep"] = {
            {"leg", sweep.leg}, {"waiting", sweep.waiting}, {"arrived", sweep.arrived}};
    }
    return json;
}

TermState term_state_from(const Json& json, Method method) {
    const std::uint64_t plan = digest_from(json.at("plan"));
    if (method != Method::sweep) {
        return {plan, int_from(json.at("split_depth")), search_state_from(json.at("search"))};
    }
    const Json& sweep = json.at("sweep");
    return {plan, 0,
            SweepState{number_from(sweep.at("leg")), number_from(sweep.at("waiting")),
                       number_from(sweep.at("arrived"))}};
}

Checkpoint checkpoint_from(const Json& json) {
    if (const int found = int_from(json.at("numbering")); found != numbering) {
        throw Error(fmt::format(
            "it numbers its tasks in way {}, which is newer than this program's", found));
    }
    Checkpoint checkpoint{subject_from(json.at("problem")), method_from(json.at("method")),
                          shard_from(json.at("shard"))};
    if (json.contains("split_depth")) checkpoint.split_depth = int_from(json.at("split_depth"));
    checkpoint.wall = Seconds(json.at("wall_seconds").get<double>());
    checkpoint.cpu = Seconds(json.at("cpu_seconds").get<double>());
    checkpoint.fraction = json.value("fraction", 0.0);
    for (const Json& term : json.at("finished"))
        checkpoint.finished.push_back(term_result_from(term));
    if (json.contains("current")) {
        checkpoint.current = term_state_from(json.at("current"), checkpoint.method);
    }
    return checkpoint;
}

}  // namespace

std::string to_text(const Checkpoint& checkpoint) {
    Json json;
    json["numbering"] = numbering;
    json["version"] = version();
    json["problem"] = to_json(checkpoint.subject);
    json["method"] = name(checkpoint.method);
    json["shard"] = to_json(checkpoint.shard);
    if (checkpoint.split_depth) json["split_depth"] = *checkpoint.split_depth;
    json["wall_seconds"] = seconds_json(checkpoint.wall);
    json["cpu_seconds"] = seconds_json(checkpoint.cpu);
    json["fraction"] = checkpoint.fraction;
    json["finished"] = Json::array();
    for (const TermResult& term : checkpoint.finished) json["finished"].push_back(to_json(term));
    if (checkpoint.current) json["current"] = to_json(*checkpoint.current);
    return json.dump();
}

Checkpoint checkpoint_from_text(const std::string& text, const std::string& name) {
    try {
        return checkpoint_from(Json::parse(text));
    } catch (const std::exception& error) {
        throw Error(fmt::format("{} cannot be read: {}", name, error.what()));
    }
}

}  // namespace ktour
