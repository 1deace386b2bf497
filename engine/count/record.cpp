#include "count/record.hpp"

#include <fmt/format.h>

#include "count/report_json.hpp"
#include "ktour/text.hpp"
#include "methods/method.hpp"
#include "runtime/digest.hpp"

namespace ktour {
namespace {

Json to_json(const TermResult& term) {
    Json json;
    json["value"] = term.value.get_str();
    json["tries"] = term.tries.get_str();
    json["tasks"] = term.tasks;
    json["split_depth"] = term.split_depth;
    json["division"] = hex(term.division);
    if (term.check) json["residue"] = *term.check;
    if (!term.slices.empty()) json.update(slices_json(term));
    return json;
}

TermResult term_result_from(const Json& json) {
    TermResult term{count_from(json.at("value")), count_from(json.at("tries")),
                    number_from(json.at("tasks")), int_from(json.at("split_depth")),
                    digest_from(json.at("division"))};
    if (!json.contains("slices")) {
        if (json.contains("residue")) term.check = number_from(json.at("residue"));
        return term;
    }
    term.sliced_on = squares_from(json.at("sliced_on"));
    for (const Json& slice : json.at("slices")) {
        term.slices.push_back({slice.at("pattern").get<std::string>(), int_from(slice.at("times")),
                               count_from(slice.at("count")), slice.value("rechecked", false)});
    }
    return term;
}

std::string shard_words(Shard shard) {
    return shard.count == 1 ? "the whole count"
                            : fmt::format("shard {}/{}", shard.index, shard.count);
}

/// `in_hand` is the term after the finished ones, or null.
void check_against(const CountRecord& record, const SavedUnit* in_hand, const Problem& problem,
                   const Options& options) {
    if (!same_problem(record.problem, problem))
        throw Unfit("is of another problem: " + describe(record.problem));
    if (record.shard != options.shard)
        throw Unfit("is of " + shard_words(record.shard) + ", not of " +
                    shard_words(options.shard));
    if (record.method == Method::automatic) return;
    if (record.holds_work && options.numbering.value_or(record.numbering) != record.numbering)
        throw Unfit(fmt::format("is of another numbering: {}", static_cast<int>(record.numbering)));
    if ((options.method != Method::automatic && options.method != record.method) ||
        (options.split_depth && !is_search(record.method)) ||
        (options.rechecks > 0 && record.method != Method::halves)) {
        throw Unfit(fmt::format("is of another method: {}", name(record.method)));
    }
    if (!options.split_depth || options.split_depth == record.split_depth) return;
    // The automatic depth may also be named.
    const int used = in_hand != nullptr  ? in_hand->state.value("split_depth", 0)
                     : record.holds_work ? record.finished.back().split_depth
                                         : -1;
    if (options.split_depth == used) return;
    throw Unfit("is of another split depth: " +
                (record.split_depth ? std::to_string(*record.split_depth) : "the automatic one"));
}

}  // namespace

Json to_json(const CountRecord& record) {
    Json json;
    json["numbering"] = static_cast<int>(record.numbering);
    json["problem"] = to_json(record.problem);
    json["method"] = name(record.method);
    json["shard"] = to_json(record.shard);
    if (record.split_depth) json["split_depth"] = *record.split_depth;
    json["wall_seconds"] = seconds_json(record.wall);
    json["cpu_seconds"] = seconds_json(record.cpu);
    json["fraction"] = record.fraction;
    json["finished"] = Json::array();
    for (const TermResult& term : record.finished) json["finished"].push_back(to_json(term));
    return json;
}

CountRecord count_record_from(const Json& json) try {
    const Numbering numbering = numbering_from(json.at("numbering"));
    CountRecord record{problem_from(json.at("problem")), method_from(json.at("method")),
                       shard_from(json.at("shard")), numbering};
    if (json.contains("split_depth")) record.split_depth = int_from(json.at("split_depth"));
    record.wall = Seconds(json.at("wall_seconds").get<double>());
    record.cpu = Seconds(json.at("cpu_seconds").get<double>());
    record.fraction = json.value("fraction", 0.0);
    for (const Json& term : json.at("finished")) record.finished.push_back(term_result_from(term));
    return record;
} catch (const Error& error) {
    throw Unfit(fmt::format("cannot be read: {}", error.what()));
}

CountRecord record_for(const Problem& problem, const Options& options, const Checkpoint& checkpoint,
                       const std::string& prefix) {
    CountRecord asked{problem, options.method, options.shard,
                      options.numbering.value_or(Numbering::latest), options.split_depth};
    const SavedUnit* const unit = checkpoint.find(name_of_count(prefix));
    if (unit == nullptr && prefix.empty() && checkpoint.has_a_file())
        throw Unfit(checkpoint.find("table") != nullptr ? "is of a table, not of one count"
                                                        : "is of no count");
    if (unit == nullptr) return asked;
    CountRecord record = count_record_from(unit->state);
    const SavedUnit* const in_hand = checkpoint.find(name_of_term(prefix, record.finished.size()));
    record.was_found = true;
    record.holds_work = in_hand != nullptr || !record.finished.empty();
    check_against(record, in_hand, problem, options);
    if (record.holds_work) return record;
    // A shard that has done nothing yet must still be divided as the others of its set.
    if (options.numbering || options.shard.count == 1) record.numbering = asked.numbering;
    if (record.method == Method::automatic &&
        (asked.method != Method::automatic || asked.split_depth)) {
        record.method = asked.method;
        record.split_depth = asked.split_depth;
    }
    return record;
}

}  // namespace ktour
