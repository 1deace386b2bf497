#include "count/outlook.hpp"

#include <fmt/format.h>

#include "ktour/text.hpp"
#include "methods/sweeping.hpp"
#include "runtime/scratch.hpp"

namespace ktour {
namespace {

/// A forecast of the disk is good to this factor.
constexpr double disk_margin = 1.5;

void warn_of_little_space(double needed, const std::filesystem::path& folder, std::string_view use,
                          Observer& observer) {
    std::error_code error;
    const auto space = static_cast<double>(std::filesystem::space(folder, error).available);
    if (error || disk_margin * needed <= space) return;
    observer.warned(
        fmt::format("the disk may not be enough: {} may take up to {}, and '{}' has {} free", use,
                    size_text(disk_margin * needed), folder.string(), size_text(space)));
}

}  // namespace

Refusal refusal_of(const Forecast& forecast, const Machine& machine, Start start) {
    if (forecast.obstacle) return forecast.obstacle;
    SweepNeeds needs = forecast.needs;
    needs.scratch = start == Start::resumed ? 0 : needs.scratch / disk_margin;
    return shortfall(needs, machine) ? shortfall(forecast.needs, machine) : Refusal();
}

void announce_forecast(const Forecast& forecast, Seconds left, Start start,
                       const Setting& setting) {
    const SweepNeeds& needs = forecast.needs;
    const Machine& machine = setting.machine;
    Observer& observer = setting.observer;
    const std::string time = forecast.is_lower_bound ? "a time that cannot be told yet"
                             : left < Seconds(1)     ? "less than a second"
                                                     : "about " + time_text(left.count());
    observer.noted(fmt::format("Forecast{}: {}; {}", start == Start::resumed ? " for the rest" : "",
                               time, needs_text(needs, machine)));
    if (needs.scratch > 0) {
        warn_of_tmpfs(setting.runtime, observer);
        warn_of_little_space(needs.scratch, machine.scratch, "the scratch files", observer);
    }
    // A save writes the new checkpoint before it removes the old.
    if (!setting.files.empty()) {
        warn_of_little_space(2 * forecast.largest_save,
                             std::filesystem::absolute(setting.files).parent_path(),
                             "the checkpoint", observer);
    }
}

}  // namespace ktour
