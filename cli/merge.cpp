#include "ktour/shards.hpp"

#include <fmt/format.h>

#include "commands.hpp"
#include "input.hpp"
#include "ktour/text.hpp"
#include "output.hpp"
#include "reporter.hpp"
#include "summary.hpp"

namespace ktour::cli {
namespace {

/// A job that was killed leaves a file with no record. Its shard is then simply missing.
std::vector<ShardRecord> read_records(const std::vector<std::string>& paths, Log& log) {
    std::vector<ShardRecord> records;
    std::vector<std::string> without_record;
    for (const std::string& path : paths) {
        Input input(path);
        std::vector<ShardRecord> found = read_shard_records(input.stream(), input.name());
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

}  // namespace

ExitCode merge_command(const Arguments& arguments, Log& log) {
    if (arguments.operands().empty())
        throw Error("merge needs the files that hold the shards' records");
    const std::vector<ShardRecord> records = read_records(arguments.operands(), log);
    const ShardRecord& first = records.front();
    const GridFormat format = grid_format(arguments, first.problem);
    const Merged merged = merge(records);

    log.info(fmt::format("Merging {} of {}", counted(first.shard.count, "shard"),
                         describe(first.problem)));
    if (merged.repeats > 0) {
        log.info(fmt::format("Counted once: {} that only confirm another",
                             counted(merged.repeats, "repeated record")));
    }
    for (const std::string& fault : merged.faults) log.error(fault);
    if (!merged.missing.empty()) {
        log.error(fmt::format("no total, with {} of {} shards missing: --array={}",
                              merged.missing.size(), first.shard.count,
                              ranges_text(merged.missing)));
        if (merged.numbering != Numbering::latest) {
            log.error(fmt::format(
                "an earlier release divided this count: give the missing shards the options that "
                "the others had, and --numbering {} --method {}",
                static_cast<int>(merged.numbering), name(merged.method)));
        }
    }
    if (merged.answer) {
        log_answer(log, first.problem, *merged.answer);
        if (merged.tries > 0) log.info("Tries: " + grouped(merged.tries));
        log.info(fmt::format("Time over all shards: {} wall, {} CPU",
                             time_text(merged.wall.count()), time_text(merged.cpu.count())));
    }
    if (arguments.has("json")) {
        print(merged_json(first, merged) + "\n");
    } else if (merged.answer) {
        print(answer_text(first.problem, *merged.answer, format));
    }
    return merged.answer ? ExitCode::done : ExitCode::check_failed;
}

}  // namespace ktour::cli
