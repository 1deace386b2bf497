#include "stored/checkpoint.hpp"

#include "stored/archive.hpp"
#include "stored/released.hpp"

namespace ktour {

Checkpoint::Checkpoint(const Options& options)
    : path_(options.checkpoint), interval_(options.checkpoint_every) {
    if (path_.empty()) return;
    file_.emplace(path_);
    if (!has_a_file()) file_->check_writable();
}

void Checkpoint::open(Runtime& runtime) {
    if (!has_a_file()) return;
    const std::optional<int> format = format_of(*file_->file());
    if (!format) throw Error(name() + " is not a ktour checkpoint");
    units_ = format == archive_format ? read_archive(file_->file())
                                      : read_released_checkpoint(file_->file(), runtime);
}

void Checkpoint::verify(Runtime& runtime) const {
    for (const auto& [name, unit] : units_) {
        for (const SavedLayer& layer : unit.layers) read_through({layer.blocks}, nullptr, runtime);
    }
}

const SavedUnit* Checkpoint::find(const std::string& name) const {
    const auto unit = units_.find(name);
    return unit == units_.end() ? nullptr : &unit->second;
}

void Checkpoint::put(const std::string& name, SavedUnit unit) {
    units_.insert_or_assign(name, std::move(unit));
}

void Checkpoint::drop_all_named(const std::string& start) {
    std::erase_if(units_, [&](const auto& entry) { return entry.first.starts_with(start); });
}

bool Checkpoint::is_due(Bytes bytes) const {
    constexpr Seconds usual_interval = std::chrono::minutes(1);
    // Unless the user gives an interval, saving takes under a tenth of the time.
    constexpr double work_per_save = 12;
    const std::lock_guard lock(timer_mutex_);
    const Seconds affordable(work_per_save * static_cast<double>(bytes + carried_) /
                             bytes_per_second_);
    return is_kept() &&
           since_save_.elapsed() >= interval_.value_or(std::max(usual_interval, affordable));
}

Bytes Checkpoint::save(SavedUnits fresh, Arena& arena) {
    // A smaller save says nothing about the disk's speed.
    constexpr Bytes large_save = 64 << 20;
    Bytes carried = 0;
    for (const auto& [name, unit] : units_) {
        if (!fresh.try_emplace(name, unit).second) continue;
        for (const SavedLayer& layer : unit.layers) carried += layer.blocks->bytes();
    }
    const Stopwatch clock;
    const auto restart_timer = [&](Bytes written) {
        const std::lock_guard lock(timer_mutex_);
        if (written > large_save)
            bytes_per_second_ = static_cast<double>(written) / clock.elapsed().count();
        carried_ = carried;
        since_save_ = {};
    };
    try {
        file_->replace([&](const File& draft) { write_archive(draft, fresh, arena); });
    } catch (const Error&) {
        restart_timer(0);
        throw;
    }
    fresh.clear();
    units_ = read_archive(file_->file());
    std::error_code ignored;
    for (const auto& file : std::exchange(spent_files_, {})) std::filesystem::remove(file, ignored);
    restart_timer(file_->file()->size());
    return file_->file()->size();
}

}  // namespace ktour
