#include "count/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sweep/store/budget.hpp"

namespace ktour {
namespace {

/// The time between two progress reports.
constexpr Seconds tick = std::chrono::milliseconds(20);

void check(const Options& options) {
    const auto check_range = [](const char* what, std::optional<int> value, int least, int most) {
        if (!value || (*value >= least && *value <= most)) return;
        throw Error(fmt::format("{} must be from {} to {}, not {}", what, least, most, *value));
    };
    check_range("the number of threads", options.threads, 1, Options::max_threads);
    check_range("the split depth", options.split_depth, 0, Options::max_split_depth);
    check_range("the number of shards", options.shard.count, 1, Shard::max_count);
    check_range("the shard's index", options.shard.index, 1, options.shard.count);
    check_range("the numbering", static_cast<int>(options.numbering.value_or(Numbering::latest)), 1,
                static_cast<int>(Numbering::latest));
    if (options.split_depth && options.method != Method::automatic && !is_search(options.method)) {
        throw Error("a sweep has no split depth");
    }
    if (options.cpu && std::ranges::count(supported_cpu_paths(), *options.cpu) == 0) {
        throw Error("this processor cannot run the CPU path that was asked for");
    }
    const bool for_halves = options.method == Method::halves ||
                            (options.method == Method::automatic && !options.split_depth);
    if (selects_halves(options) && !for_halves) {
        throw Error("only a count by halves has slices, a base folder and rechecks");
    }
    if (options.slice && (!options.checkpoint.empty() || options.shard.count != 1)) {
        throw Error("one slice has no checkpoint and no shards: a base folder keeps its base");
    }
    if (options.numbering == Numbering::first &&
        (options.method == Method::halves || selects_halves(options))) {
        throw Error("numbering 1 has no count by halves");
    }
    if (!options.base_folder.empty() && !std::filesystem::is_directory(options.base_folder)) {
        throw Error("the base folder '" + options.base_folder.string() + "' is not a folder");
    }
    if (!options.scratch.empty()) scratch_space(options.scratch);
}

/// Checks the options too, before anything is made from them.
Observer& observer_of(const Options& options) {
    check(options);
    // It has no state, so all runs can share it.
    static Observer nobody;
    return options.observer != nullptr ? *options.observer : nobody;
}

}  // namespace

bool selects_halves(const Options& options) {
    return options.slice_on || !options.base_folder.empty() || options.rechecks > 0 ||
           options.slice;
}

Run::Run(const Problem& asked, const Options& given, const Tuning& switches)
    : problem(asked),
      options(given),
      tuning(switches),
      observer(observer_of(given)),
      supervisor(given.stop, given.time_limit),
      instance(make_instance(asked)),
      arena(given.threads ? *given.threads : default_threads(), switches.sharing),
      checkpoint(asked, given),
      cpu_at_start_(cpu_seconds()),
      earlier_wall_(checkpoint.stored().wall),
      earlier_cpu_(checkpoint.stored().cpu) {
    const Checkpoint& stored = checkpoint.stored();
    report.method = stored.method;
    report.threads = arena.threads();
    report.cpu_path = options.cpu.value_or(best_cpu_path());
    report.shard = options.shard;
    report.slice = options.slice;
    report.numbering = stored.numbering;
    report.status.phase = Status::Phase::planning;
    report.status.progress.fraction = stored.fraction;
}

Bytes Run::budget() const {
    if (forecast_threads && options.memory) return *options.memory;
    // A budget beyond what is there would leave the kernel to enforce the limit.
    return options.memory ? std::min(*options.memory, available_memory()) : default_memory();
}

void Run::plan(const std::function<void()>& work) {
    planned = 0;
    supervisor.run(
        work, [&] { show({.phase = Status::Phase::planning, .planned = planned}); }, tick);
}

void Run::work(const std::function<void()>& work, const std::function<Status()>& status) {
    ProgressMeter meter(std::vector<double>{1});
    const auto show_status = [&] {
        Status now = status();
        meter.complete(now, 0, supervisor.elapsed(), Pace::steady);
        tell(std::move(now));
    };
    supervisor.run(work, show_status, tick);
    show_status();
}

void Run::keep_planning() {
    show({.phase = Status::Phase::planning});
    if (supervisor.poll()) throw Halted();
}

void Run::begin(Method method, const Terms& terms) {
    report.method = method;
    meter_ = ProgressMeter(terms);
    if (checkpoint.is_new()) {
        update_times();
        checkpoint.save(report, nullptr, observer);
    }
    report.terms.clear();
    if (!checkpoint.was_found()) return;
    const Checkpoint& stored = checkpoint.stored();
    const std::size_t all = terms.all().size();
    if (stored.finished.size() > all) checkpoint.refuse("does not fit this count");
    if (stored.finished.size() < all) checkpoint.check_writable();
    report.terms = stored.finished;
    report.status.progress.fraction =
        std::max(stored.fraction, meter_.share_before(report.terms.size()));
    observer.resumed(earlier_wall_, stored.finished.size() == all);
}

void Run::execute(Tasks& tasks) {
    tasks.announce();
    show(tasks.status(), tasks.pace());
    Stopwatch since_shown;
    const auto show_in_time = [&] {
        if (since_shown.elapsed() < tick / 2) return;
        show(tasks.status(), tasks.pace());
        since_shown = {};
    };
    const auto serve = [&] {
        do {
            show_in_time();
        } while (!supervisor.poll() && tasks.serve());
    };
    for (;;) {
        Halt pause(&halt());
        const auto supervise = [&] {
            serve();
            if (checkpoint.save_is_due(tasks.bytes_to_save())) pause.request();
        };
        supervisor.run([&] { tasks.run(pause); }, supervise, tasks.patience());
        // Judged before the next poll, so that work which is done counts however late it is.
        std::optional<TermResult> result = tasks.result();
        if (!result) {
            serve();
            result = tasks.result();
        }
        tasks.tell();
        show(tasks.status(), tasks.pace());
        if (result || halt().requested()) tasks.add_costs(report);
        if (result) {
            std::ranges::copy(tasks.own_files(), std::back_inserter(spent_files_));
            return finish_term(std::move(*result));
        }
        if (pause.requested()) save(&tasks);
        halt().check();
    }
}

void Run::finish_term(TermResult result) {
    report.terms.push_back(std::move(result));
    report.status.progress.fraction = meter_.share_before(report.terms.size());
    checkpoint.forget_current_term();
    unsaved_terms_ = true;
    if (checkpoint.save_is_due(0)) save(nullptr);
}

void Run::recheck(std::size_t term, Tasks& tasks) {
    while (!tasks.result()) {
        halt().check();
        work([&] { tasks.run(halt()); }, [&] { return tasks.status(); });
        tasks.tell();
    }
    std::ranges::copy(tasks.own_files(), std::back_inserter(spent_files_));
    report.terms[term] = tasks.result().value();
    unsaved_terms_ = true;
}

Report Run::end(const Terms* terms) {
    if (unsaved_terms_) save(nullptr);
    std::vector<BigCount> values;
    for (const TermResult& term : report.terms) {
        values.push_back(term.value);
        report.tries += term.tries;
        report.tasks += term.tasks;
        report.split_depth = std::max(report.split_depth, term.split_depth);
    }
    report.outcome = supervisor.cause();
    if (terms != nullptr && values.size() == terms->all().size()) {
        report.outcome = Outcome::complete;
        if (options.shard.count == 1) report.answer = terms->combine(values);
    }
    update_times();
    report.status.progress.elapsed = report.wall;
    report.loads = arena.loads();
    report.longest_chain = supervisor.elapsed() - arena.time_in_use() + arena.longest_chain();
    return std::move(report);
}

void Run::show(Status status, Pace pace) {
    for (const TermResult& finished : report.terms) status.tries += finished.tries;
    if (status.phase == Status::Phase::planning) {
        status.progress.fraction = report.status.progress.fraction;
    } else {
        meter_.complete(status, report.terms.size(), supervisor.elapsed(), pace);
    }
    tell(std::move(status));
}

void Run::tell(Status status) {
    status.progress.elapsed = earlier_wall_ + supervisor.elapsed();
    report.status = std::move(status);
    observer.progress(report.status);
    if (options.on_progress) options.on_progress(report.status.progress);
}

void Run::save(const Tasks* tasks) {
    update_times();
    if (!checkpoint.try_to_save(report, tasks, observer)) return;
    unsaved_terms_ = false;
    std::error_code ignored;
    for (const auto& file : std::exchange(spent_files_, {})) std::filesystem::remove(file, ignored);
}

void Run::update_times() {
    report.wall = earlier_wall_ + supervisor.elapsed();
    report.cpu = earlier_cpu_ + Seconds(cpu_seconds() - cpu_at_start_);
}

}  // namespace ktour
