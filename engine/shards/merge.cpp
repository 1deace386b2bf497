// Adds up the shards of one count, and only when they are exactly that.
#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <map>

#include "count/report_json.hpp"
#include "ktour/shards.hpp"
#include "ktour/system.hpp"
#include "ktour/text.hpp"
#include "terms/terms.hpp"

namespace ktour {
namespace {

/// Why a record cannot be added to `model`, if it cannot.
std::optional<std::string> fault_of(const ShardRecord& record, const ShardRecord& model) {
    if (!same_problem(record.problem, model.problem)) {
        return fmt::format("is of another problem than {}: {}", model.origin,
                           describe(record.problem));
    }
    if (record.shard.count != model.shard.count) {
        return fmt::format("is one of {} shards, and {} one of {}", record.shard.count,
                           model.origin, model.shard.count);
    }
    if (!record.complete) {
        return fmt::format("is unfinished: shard {} was stopped early, so leave this record out",
                           record.shard.index);
    }
    if (record.numbering != model.numbering) {
        return fmt::format(
            "is divided by numbering {}, and {} by numbering {}: leave it out, and count shard {} "
            "again with --numbering {}",
            static_cast<int>(record.numbering), model.origin, static_cast<int>(model.numbering),
            record.shard.index, static_cast<int>(model.numbering));
    }
    if (record.method != model.method) {
        return fmt::format("is by another method than {}: {}", model.origin, name(record.method));
    }
    // A whole count is the same however it was divided.
    if ((record.split != model.split && model.shard.count > 1) ||
        record.terms.size() != model.terms.size()) {
        return fmt::format(
            "has another split than {}, as from another split depth or other squares to slice on",
            model.origin);
    }
    return {};
}

}  // namespace

Merged merge(const std::vector<ShardRecord>& records) {
    if (records.empty()) throw Error("there are no records to merge");
    // The others must be like a finished record. One of the oldest numbering is taken, since this
    // program can make more of those, and the one that made them may know no other.
    const ShardRecord& model =
        *std::ranges::min_element(records, {}, [&](const ShardRecord& record) {
            const bool usable =
                record.complete && same_problem(record.problem, records.front().problem);
            return usable ? static_cast<int>(record.numbering) : INT_MAX;
        });
    Merged merged{.method = model.method, .numbering = model.numbering};
    std::vector<BigCount> sums(model.terms.size());
    std::map<int, const ShardRecord*> parts;
    for (const ShardRecord& record : records) {
        if (const std::optional<std::string> fault = fault_of(record, model)) {
            merged.faults.push_back(record.origin + " " + *fault);
            continue;
        }
        const auto [known, fresh] = parts.emplace(record.shard.index, &record);
        if (fresh) {
            for (std::size_t term = 0; term < sums.size(); ++term) sums[term] += record.terms[term];
            merged.tries += record.tries;
            merged.wall += record.wall;
            merged.cpu += record.cpu;
        } else if (known->second->terms == record.terms) {
            ++merged.repeats;
        } else {
            merged.faults.push_back(fmt::format("{} conflicts with {}: they differ on shard {}",
                                                record.origin, known->second->origin,
                                                record.shard.index));
        }
    }
    for (int index = 1; index <= model.shard.count; ++index) {
        if (!parts.contains(index)) merged.missing.push_back(index);
    }
    if (merged.faults.empty() && merged.missing.empty()) {
        merged.answer = Terms(model.problem, make_instance(model.problem), model.method,
                              division_of(model.numbering))
                            .combine(sums);
    }
    return merged;
}

std::string merged_json(const ShardRecord& first, const Merged& merged) {
    Json json{{"format", 1}, {"complete", merged.answer.has_value()}, {"count", nullptr}};
    if (merged.answer) add_answer(json, first.problem.board, *merged.answer);
    json["problem"] = to_json(first.problem);
    json["method"] = name(first.method);
    json["threads"] = 1;
    json["shards"] = first.shard.count;
    json["missing"] = ranges_text(merged.missing);
    json["numbering"] = static_cast<int>(merged.numbering);
    json["faults"] = merged.faults;
    if (merged.tries > 0) json["nodes"] = merged.tries.get_str();
    json["wall_seconds"] = seconds_json(merged.wall);
    json["cpu_seconds"] = seconds_json(merged.cpu);
    add_build(json, best_cpu_path());
    return json.dump();
}

std::string ranges_text(const std::vector<int>& ascending) {
    std::string text;
    for (auto first = ascending.begin(); first != ascending.end();) {
        auto last = first;
        while (last + 1 != ascending.end() && last[1] == *last + 1) ++last;
        text += fmt::format("{}{}", text.empty() ? "" : ",", *first);
        if (last != first) text += fmt::format("-{}", *last);
        first = last + 1;
    }
    return text;
}

}  // namespace ktour
