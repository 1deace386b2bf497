// The JSON record that a shard prints. docs/formats.md gives the format.
#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "count/report_json.hpp"
#include "ktour/shards.hpp"
#include "methods/method.hpp"
#include "read/line_reader.hpp"
#include "runtime/digest.hpp"
#include "terms/terms.hpp"

namespace ktour {
namespace {

constexpr int record_format = 2;
constexpr std::string_view record_kind = "ktour shard";

/// Sorted keys, no spaces and every number as a whole count of thousandths, so that the checksum
/// survives tools that lay JSON out afresh.
std::string canonical(const Json& json) {
    if (json.is_number()) return fmt::format("{:.0f}", json.get<double>() * 1000);
    if (!json.is_structured()) return json.dump();
    std::vector<std::string> parts;
    for (const auto& item : json.items()) {
        parts.push_back((json.is_object() ? item.key() + ":" : "") + canonical(item.value()));
    }
    if (json.is_object()) std::ranges::sort(parts);
    std::string text;
    for (const std::string& part : parts) text += part + ",";
    return "(" + text + ")";
}

std::string checksum_of(Json json) {
    json.erase("checksum");
    const std::string text = canonical(json);
    return hex(digest_of(std::as_bytes(std::span(text))));
}

ShardRecord record_from(const Json& json) {
    if (json.value("kind", "") != record_kind) {
        throw Error("this JSON is not a shard record; `count --shard I/N` prints those");
    }
    if (int_from(json.at("format")) > record_format) {
        throw Error("the record has a newer format than this program knows");
    }
    if (json.at("checksum").get<std::string>() != checksum_of(json)) {
        throw Error("the record is damaged: its checksum does not match");
    }
    ShardRecord record{problem_from(json.at("problem")), method_from(json.at("method")),
                       shard_from(json.at("shard")), numbering_from(json.at("numbering")),
                       json.at("complete").get<bool>()};
    record.wall = Seconds(json.at("wall_seconds").get<double>());
    record.cpu = Seconds(json.at("cpu_seconds").get<double>());
    if (json.contains("nodes")) record.tries = count_from(json.at("nodes"));
    if (!record.complete) return record;
    record.split = json.at("split").get<std::string>();
    for (const Json& term : json.at("terms")) record.terms.push_back(count_from(term));
    return record;
}

bool is_shallow(const Json& json, int levels) {
    return !json.is_structured() || (levels > 0 && std::ranges::all_of(json, [&](const Json& part) {
                                         return is_shallow(part, levels - 1);
                                     }));
}

ShardRecord read_record(std::istream& in) {
    // A record is three levels deep. The limit keeps the recursions above within the stack.
    constexpr int deepest = 16;
    try {
        Json json;
        in >> json;
        if (!is_shallow(json, deepest)) throw Error("this JSON is not a shard record");
        return record_from(json);
    } catch (const Json::exception&) {
        throw Error("the record is cut short or damaged");
    }
}

std::string text_of(std::istream& file, std::string_view name) {
    constexpr std::size_t largest_file = 1 << 30;
    std::string text;
    // A job that was killed leaves an empty file. Its shard is then simply missing.
    if (file.peek() == EOF) return text;
    LineReader lines(file, name);
    while (const std::optional<std::string_view> line = lines.next()) {
        text.append(*line) += '\n';
        if (text.size() > largest_file) lines.fail("it is over 1 GiB");
    }
    return text;
}

}  // namespace

std::string shard_record_text(const Problem& problem, const Report& report) {
    Json json = result_json(problem, report);
    json["count"] = nullptr;
    for (const char* const key : {"by_start", "by_move", "shapes"}) json.erase(key);
    json["format"] = record_format;
    json["kind"] = record_kind;
    json["numbering"] = static_cast<int>(report.numbering);
    json["shard"] = to_json(report.shard);
    if (report.outcome == Outcome::complete) {
        const Terms terms(problem, make_instance(problem), report.method,
                          division_of(report.numbering));
        Digest split;
        std::vector<BigCount> values;
        for (const TermResult& term : report.terms) {
            split.add_number(term.division);
            values.push_back(term.value);
            json["terms"].push_back(term.value.get_str());
        }
        json["subtotal"] = terms.subtotal(values).get_str();
        json["divisor"] = terms.divisor();
        json["split"] = hex(split.value());
    }
    json["checksum"] = checksum_of(json);
    return json.dump();
}

std::vector<ShardRecord> read_shard_records(std::istream& file, std::string_view name) {
    const std::string whole = text_of(file, name);
    const std::string_view text = whole;
    std::vector<ShardRecord> records;
    std::istringstream in(whole);
    std::size_t counted = 0;
    std::ptrdiff_t line = 1;
    for (std::string skipped; in >> std::ws && !in.eof();) {
        if (in.peek() != '{') {
            std::getline(in, skipped);
            continue;
        }
        const auto at = static_cast<std::size_t>(in.tellg());
        line += std::ranges::count(text.substr(counted, at - counted), '\n');
        counted = at;
        const std::string origin = fmt::format("{}, line {}", name, line);
        try {
            records.push_back(read_record(in));
        } catch (const Error& error) {
            throw Error(fmt::format("{}: {}", origin, error.what()));
        }
        records.back().origin = origin;
    }
    return records;
}

}  // namespace ktour
