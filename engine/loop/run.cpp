#include "loop/run.hpp"

#include <ranges>

#include "loop/options.hpp"
#include "runtime/machine.hpp"

namespace ktour {
namespace {

/// The time between two progress reports, and so the longest that a stop goes unnoticed.
constexpr Seconds period = std::chrono::milliseconds(20);

const Options* checked(const Options* options) {
    check_options(*options);
    return options;
}

/// Does `work`, and then `after` however that ends.
void and_then(const std::function<void()>& work, const std::function<void()>& after) {
    try {
        work();
    } catch (...) {
        after();
        throw;
    }
    after();
}

}  // namespace

Run::Run(const Options& options, const Tuning& tuning)
    : options_(*checked(&options)),
      runtime_(options, tuning),
      supervisor_(runtime_.halt, options.stop, options.time_limit),
      relay_(supervisor_, options.observer),
      checkpoint_(options),
      cpu_at_start_(cpu_seconds()) {}

Seconds Run::cpu_time() const { return Seconds(cpu_seconds() - cpu_at_start_); }

Report Run::perform(const std::function<void(Report&)>& command) {
    Report report{.threads = runtime_.arena.threads(),
                  .cpu_path = runtime_.cpu,
                  .shard = options_.shard,
                  .numbering = options_.numbering.value_or(Numbering::latest),
                  .slice = options_.slice};
    bool is_complete = false;
    const auto work = [&] {
        try {
            checkpoint_.open(runtime_);
            command(report);
            is_complete = true;
        } catch (const Halted&) {
            report.answer.reset();
        } catch (const OutOfReach&) {
            save_changes();
            throw;
        } catch (const Unfit& unfit) {
            throw Error(checkpoint_.name() + " " + unfit.what());
        } catch (const Json::exception& error) {
            throw Error(checkpoint_.name() + " cannot be read: " + error.what());
        }
        save_changes();
    };
    supervisor_.run(work, [this] { return tick(); });

    report.outcome = is_complete ? Outcome::complete : supervisor_.cause();
    for (const TermResult& term : report.terms) {
        report.tries += term.tries;
        report.tasks += term.tasks;
        report.split_depth = std::max(report.split_depth, term.split_depth);
    }
    report.wall += elapsed();
    report.cpu += cpu_time();
    report.status = shown_;
    report.status.progress.elapsed = report.wall;
    if (is_complete) report.status.progress.fraction = 1;
    const Arena& arena = runtime_.arena;
    report.loads = arena.loads();
    report.longest_chain = elapsed() - arena.time_in_use() + arena.longest_chain();
    return report;
}

void Run::work_on(Unit& unit, const std::string& name) {
    const auto work = [&] {
        if (checkpoint_.is_kept()) records_[name] = [&] { return unit.saved(); };
        supervisor_.call([&] {
            unit_ = &unit;
            show();
        });
        try {
            advance_to_the_end(unit);
        } catch (const Halted&) {
            save_changes();
            throw;
        } catch (const OutOfReach&) {
            if (unit.salvage()) save_changes();
            throw;
        }
        checkpoint_.drop(name);
    };
    and_then(work, [&] {
        records_.erase(name);
        supervisor_.call([&] { and_then([&] { show(); }, [&] { unit_ = nullptr; }); });
    });
}

// Work that is done counts, however late it is.
void Run::advance_to_the_end(Unit& unit) {
    while (!unit.is_finished()) {
        runtime_.halt.check();
        if (checkpoint_.is_due(unit.bytes_to_save())) save_changes();
        has_changed_ = true;
        pause_.withdraw();
        unit.advance(pause_);
    }
}

void Run::recording(const std::string& name, const std::function<SavedUnit()>& record,
                    const std::function<void()>& work) {
    if (!checkpoint_.is_kept()) return work();
    records_[name] = record;
    and_then(work, [&] {
        records_.erase(name);
        checkpoint_.put(name, record());
    });
}

void Run::framing(const std::function<void(Status&)>& frame, const std::function<void()>& work) {
    supervisor_.call([&] {
        frames_.push_back(&frame);
        // A run that stops before its first tick still says where it stands.
        if (shown_.phase == Status::Phase::planning)
            frame(shown_ = {.phase = Status::Phase::planning});
    });
    and_then(work, [&] { supervisor_.call([&] { frames_.pop_back(); }); });
}

void Run::expect(Seconds time) {
    supervisor_.call([&] { meter_.expect(time); });
}

void Run::note_progress() {
    has_changed_ = true;
    if (checkpoint_.is_due(0)) save_changes();
}

Bytes Run::write() {
    has_changed_ = false;
    SavedUnits fresh;
    for (const auto& [name, record] : records_) fresh.emplace(name, record());
    return checkpoint_.save(std::move(fresh), runtime_.arena);
}

void Run::save() {
    const Stopwatch clock;
    const Bytes size = write();
    relay_.saved(size, clock.elapsed());
}

void Run::save_changes() {
    if (!checkpoint_.is_kept() || !has_changed_) return;
    const Stopwatch clock;
    Bytes size = 0;
    try {
        size = write();
    } catch (const Error& error) {
        has_changed_ = !runtime_.halt.requested();
        return relay_.save_failed(error.what());
    }
    relay_.saved(size, clock.elapsed());
}

void Run::ask(const std::function<bool()>& callback) {
    bool goes_on = true;
    supervisor_.call([&] { goes_on = callback(); });
    if (goes_on) return;
    runtime_.halt.request();
    throw Halted();
}

Seconds Run::tick() {
    if (since_shown_.elapsed() >= period / 2) show();
    if (unit_ == nullptr || runtime_.halt.requested()) return period;
    if (checkpoint_.is_due(unit_->bytes_to_save())) pause_.request();
    return std::min(period, unit_->serve());
}

void Run::show() {
    const Seconds gone_by = std::exchange(since_shown_, {}).elapsed();
    Status status = unit_ != nullptr ? unit_->status() : Status{.phase = Status::Phase::planning};
    status.progress.elapsed = elapsed();
    for (const auto* const frame : std::views::reverse(frames_)) (*frame)(status);
    const bool is_over = shown_.progress.fraction >= 1 ||
                         (runtime_.halt.requested() && shown_.phase != Status::Phase::planning);
    if (status.phase == Status::Phase::planning && is_over) {
        // After the last unit nothing is planned: its memory is being given back.
        status = shown_;
        status.progress.elapsed += gone_by;
    } else {
        if (status.phase == Status::Phase::planning)
            status.progress.fraction = std::max(status.progress.fraction, shown_.progress.fraction);
        const bool is_alone = unit_ != nullptr && status.phase != Status::Phase::tabulating;
        meter_.complete(status, elapsed(), is_alone ? unit_->pace() : Pace::steady);
    }
    status.on_disk = runtime_.memory.on_disk;
    shown_ = std::move(status);
    if (options_.observer != nullptr) options_.observer->progress(shown_);
    if (options_.on_progress) options_.on_progress(shown_.progress);
}

}  // namespace ktour
