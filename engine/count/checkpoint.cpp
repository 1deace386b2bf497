#include "count/checkpoint.hpp"

#include <fmt/format.h>

#include "count/describe.hpp"
#include "runtime/digest.hpp"

namespace ktour {
namespace {

constexpr Seconds usual_interval = std::chrono::minutes(1);
/// Unless the user gives an interval, the time between saves is at least so many times a save's.
constexpr double work_per_save = 12;
/// A smaller save says nothing about the disk's speed.
constexpr Bytes large_save = 64 << 20;

Json to_json(const TermResult& term) {
    Json json;
    json["value"] = term.value.get_str();
    json["tries"] = term.tries.get_str();
    json["tasks"] = term.tasks;
    json["split_depth"] = term.split_depth;
    json["plan"] = hex(term.fingerprint);
    if (term.check) json["residue"] = *term.check;
    if (!term.slices.empty()) json.update(slices_json(term));
    return json;
}

TermResult term_result_from(const Json& json) {
    TermResult term{count_from(json.at("value")), count_from(json.at("tries")),
                    number_from(json.at("tasks")), int_from(json.at("split_depth")),
                    digest_from(json.at("plan"))};
    if (!json.contains("slices")) {
        if (json.contains("residue")) term.check = number_from(json.at("residue"));
        return term;
    }
    for (const Json& square : json.at("sliced_on")) term.sliced_on.push_back(square_from(square));
    for (const Json& slice : json.at("slices")) {
        term.slices.push_back({slice.at("pattern").get<std::string>(), int_from(slice.at("times")),
                               count_from(slice.at("count")), slice.value("rechecked", false)});
    }
    return term;
}

Checkpoint checkpoint_from(const Json& json) {
    if (json.contains("kind")) throw Error("it is of a table, not of one count");
    const Numbering numbering = numbering_from(json.at("numbering"));
    Checkpoint checkpoint{problem_from(json.at("problem")), method_from(json.at("method")),
                          shard_from(json.at("shard")), numbering};
    if (json.contains("split_depth")) checkpoint.split_depth = int_from(json.at("split_depth"));
    checkpoint.wall = Seconds(json.at("wall_seconds").get<double>());
    checkpoint.cpu = Seconds(json.at("cpu_seconds").get<double>());
    checkpoint.fraction = json.value("fraction", 0.0);
    for (const Json& term : json.at("finished")) {
        checkpoint.finished.push_back(term_result_from(term));
    }
    if (json.contains("current")) checkpoint.current.emplace(json.at("current"));
    return checkpoint;
}

std::string shard_words(Shard shard) {
    return shard.count == 1 ? "the whole count"
                            : fmt::format("shard {}/{}", shard.index, shard.count);
}

}  // namespace

Checkpoint checkpoint_from_text(const std::string& text, const std::string& name) {
    try {
        return checkpoint_from(Json::parse(text));
    } catch (const std::exception& error) {
        throw Error(fmt::format("{} cannot be read: {}", name, error.what()));
    }
}

CheckpointKeeper::CheckpointKeeper(const Problem& problem, const Options& options)
    : stored_{problem, options.method, options.shard, options.numbering.value_or(Numbering::latest),
              options.split_depth},
      timer_(options.checkpoint_every) {
    if (options.checkpoint.empty()) return;
    file_.emplace(options.checkpoint);
    if (is_new()) {
        check_writable();
        return;
    }
    const Checkpoint asked =
        std::exchange(stored_, checkpoint_from_text(*file_->found(), file_->name()));
    check_against(problem, options);
    // A shard that has done nothing yet must still be divided as the others of its set.
    if (!stored_.holds_work() && (options.numbering || options.shard.count == 1))
        stored_.numbering = asked.numbering;
}

void CheckpointKeeper::check_against(const Problem& problem, const Options& options) const {
    if (!same_problem(stored_.problem, problem)) {
        refuse("is of another problem: " + describe(stored_.problem));
    }
    if (stored_.shard != options.shard) {
        refuse("is of " + shard_words(stored_.shard) + ", not of " + shard_words(options.shard));
    }
    if (stored_.method == Method::automatic) return;
    if (stored_.holds_work() &&
        options.numbering.value_or(stored_.numbering) != stored_.numbering) {
        refuse(fmt::format("is of another numbering: {}", static_cast<int>(stored_.numbering)));
    }
    if ((options.method != Method::automatic && options.method != stored_.method) ||
        (options.split_depth && !is_search(stored_.method)) ||
        (options.rechecks > 0 && stored_.method != Method::halves)) {
        refuse(fmt::format("is of another method: {}", name(stored_.method)));
    }
    if (!options.split_depth || options.split_depth == stored_.split_depth) return;
    // The automatic depth may also be named.
    const int used = stored_.current        ? stored_.current->value("split_depth", 0)
                     : stored_.holds_work() ? stored_.finished.back().split_depth
                                            : -1;
    if (options.split_depth == used) return;
    refuse("is of another split depth: " +
           (stored_.split_depth ? std::to_string(*stored_.split_depth) : "the automatic one"));
}

void CheckpointKeeper::withdraw_if_empty() {
    if (is_new() && !saved_work_) file_->remove();
}

void CheckpointKeeper::refuse(const std::string& clause) const {
    throw Error(file_->name() + " " + clause);
}

void CheckpointKeeper::check_fingerprint(std::uint64_t stored, std::uint64_t own) const {
    if (stored != own) refuse("divides the count otherwise than this program does");
}

bool CheckpointKeeper::resume(std::uint64_t fingerprint,
                              const std::function<void(const Json&)>& load) {
    if (!stored_.current) return false;
    try {
        check_fingerprint(digest_from(stored_.current->at("plan")), fingerprint);
        load(*stored_.current);
    } catch (const Json::exception& error) {
        refuse(fmt::format("cannot be read: {}", error.what()));
    }
    return true;
}

Bytes CheckpointKeeper::write(const Report& report, const Tasks* tasks) {
    Json json;
    json["numbering"] = static_cast<int>(stored_.numbering);
    json["version"] = version();
    json["problem"] = to_json(stored_.problem);
    json["method"] = name(report.method);
    json["shard"] = to_json(stored_.shard);
    if (stored_.split_depth) json["split_depth"] = *stored_.split_depth;
    json["wall_seconds"] = seconds_json(report.wall);
    json["cpu_seconds"] = seconds_json(report.cpu);
    json["fraction"] = report.status.progress.fraction;
    json["finished"] = Json::array();
    for (const TermResult& term : report.terms) json["finished"].push_back(to_json(term));
    if (tasks != nullptr) {
        json["current"]["plan"] = hex(tasks->fingerprint());
        json["current"].update(tasks->save());
    }
    saved_work_ = saved_work_ || tasks != nullptr || !report.terms.empty();
    return file_->save(json.dump(), [&](const CheckpointFile::Sink& sink) {
        if (tasks != nullptr) tasks->save_payload(sink);
    });
}

void CheckpointKeeper::save(const Report& report, const Tasks* tasks, Observer& observer) {
    timer_.save(observer, [&] { return write(report, tasks); });
}

bool CheckpointKeeper::try_to_save(const Report& report, const Tasks* tasks, Observer& observer) {
    return !file_ || timer_.try_to_save(observer, [&] { return write(report, tasks); });
}

bool SaveTimer::is_due(Bytes bytes) const {
    const Seconds affordable(work_per_save * static_cast<double>(bytes) / bytes_per_second_);
    return since_save_.elapsed() >= interval_.value_or(std::max(usual_interval, affordable));
}

void SaveTimer::save(Observer& observer, const std::function<Bytes()>& write) {
    const Stopwatch clock;
    const Bytes size = write();
    if (size > large_save) bytes_per_second_ = static_cast<double>(size) / clock.elapsed().count();
    observer.saved(size, clock.elapsed());
}

bool SaveTimer::try_to_save(Observer& observer, const std::function<Bytes()>& write) {
    bool saved = true;
    try {
        save(observer, write);
    } catch (const Error& error) {
        saved = false;
        observer.save_failed(error.what());
    }
    restart();
    return saved;
}

}  // namespace ktour
