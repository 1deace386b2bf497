#include "count/merge.hpp"

#include <fmt/core.h>

#include "commands.hpp"
#include "count/describe.hpp"
#include "count/json.hpp"
#include "formats/line_reader.hpp"
#include "input.hpp"
#include "output.hpp"
#include "reporter.hpp"
#include "run/units.hpp"
#include "summary.hpp"

namespace ktour::cli {
namespace {

constexpr std::size_t largest_record_file = 1 << 30;

/// A job that was killed leaves a file with no record. Its shard is then simply missing.
std::vector<ShardRecord> read_records(const std::vector<std::string>& paths, Log& log) {
    std::vector<ShardRecord> records;
    std::vector<std::string> without_record;
    for (const std::string& path : paths) {
        Input input(path);
        std::string text;
        if (input.stream().peek() != EOF) {
            LineReader lines(input.stream(), input.name());
            while (const std::optional<std::string_view> line = lines.next()) {
                text.append(*line) += '\n';
                if (text.size() > largest_record_file) throw Error(input.name() + " is over 1 GiB");
            }
        }
        std::vector<ShardRecord> found = read_shard_records(text, input.name());
        if (found.empty()) without_record.push_back(input.name());
        std::ranges::move(found, std::back_inserter(records));
    }
    if (records.empty()) {
        throw Error(fmt::format("{}{} holds no shard record", without_record.front(),
                                paths.size() > 1 ? ", like every other file," : ""));
    }
    for (const std::string& name : without_record) log.warn(name + " holds no shard record");
    return records;
}

Json merged_json(const ShardRecord& first, const Merged& merged) {
    Json json{{"format", 1}, {"complete", merged.answer.has_value()}, {"count", nullptr}};
    if (merged.answer) add_answer(json, first.subject.problem.board, *merged.answer);
    json["problem"] = to_json(first.subject);
    json["method"] = name(first.method);
    json["threads"] = 1;
    json["shards"] = first.shard.count;
    json["missing"] = ranges_text(merged.missing);
    json["faults"] = merged.faults;
    if (merged.tries > 0) json["nodes"] = merged.tries.get_str();
    json["wall_seconds"] = seconds_json(merged.wall);
    json["cpu_seconds"] = seconds_json(merged.cpu);
    add_build(json, best_cpu_path());
    return json;
}

}  // namespace

ExitCode merge_command(const Arguments& arguments, Log& log) {
    if (arguments.operands().empty())
        throw Error("merge needs the files that hold the shards' records");
    const std::vector<ShardRecord> records = read_records(arguments.operands(), log);
    const ShardRecord& first = records.front();
    const GridFormat format = grid_format(arguments, first.subject);
    const Merged merged = merge(records);

    log.info(fmt::format("Merging {} of {}", counted(first.shard.count, "shard"),
                         describe(first.subject)));
    if (merged.repeats > 0) {
        log.info(fmt::format("Counted once: {} that only confirm another",
                             counted(merged.repeats, "repeated record")));
    }
    for (const std::string& fault : merged.faults) log.error(fault);
    if (!merged.missing.empty()) {
        log.error(fmt::format("no total, with {} of {} shards missing: --array={}",
                              merged.missing.size(), first.shard.count,
                              ranges_text(merged.missing)));
    }
    if (merged.answer) {
        log_answer(log, first.subject, *merged.answer);
        if (merged.tries > 0) log.info("Tries: " + grouped(merged.tries));
        log.info(fmt::format("Time over all shards: {} wall, {} CPU",
                             time_text(merged.wall.count()), time_text(merged.cpu.count())));
    }
    if (arguments.has("json")) {
        print(merged_json(first, merged).dump() + "\n");
    } else if (merged.answer) {
        print(answer_text(first.subject, *merged.answer, format));
    }
    return merged.answer ? ExitCode::done : ExitCode::check_failed;
}

}  // namespace ktour::cli
