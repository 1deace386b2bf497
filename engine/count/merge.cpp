#include "count/merge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "count/describe.hpp"
#include "count/recipe.hpp"

namespace ktour {
namespace {

/// Why a record cannot be added to `model`, if it cannot.
std::optional<std::string> fault_of(const ShardRecord& record, const ShardRecord& model) {
    if (!same_subject(record.subject, model.subject)) {
        return fmt::format("is of another problem than {}: {}", model.origin,
                           describe(record.subject));
    }
    if (record.shard.count != model.shard.count) {
        return fmt::format("is one of {} shards, and {} one of {}", record.shard.count,
                           model.origin, model.shard.count);
    }
    if (record.method != model.method) {
        return fmt::format("is by another method than {}: {}", model.origin, name(record.method));
    }
    if (!record.complete) {
        return fmt::format("is unfinished: shard {} was stopped early, so leave this record out",
                           record.shard.index);
    }
    if (record.split != model.split || record.terms.size() != model.terms.size()) {
        return fmt::format("has another split than {}, as from another split depth", model.origin);
    }
    return {};
}

}  // namespace

Merged merge(const std::vector<ShardRecord>& records) {
    const auto finished = std::ranges::find_if(records, [&](const ShardRecord& record) {
        return record.complete && same_subject(record.subject, records.front().subject);
    });
    const ShardRecord& model = finished == records.end() ? records.front() : *finished;
    Merged merged;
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
        merged.answer =
            Recipe(model.subject, question_of(model.subject), model.method).combine(sums);
    }
    return merged;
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
