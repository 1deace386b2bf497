#include "loop/progress.hpp"

#include <algorithm>
#include <cmath>

namespace ktour {
namespace {

/// Each reading is taken this much later than the last.
constexpr double reading_ratio = 1.05;
/// Caches start cold, so a speed is measured from this far into the run so far.
constexpr double recent = 0.4;
/// A quickening is fitted from this far on, and is never taken to be steeper than this power.
constexpr double fitted = 0.03;
constexpr double least_power = 0.25;
/// The slope falls as a run goes on, so the rest is taken to have the slope so far to this power.
constexpr double decline = 1.4;

}  // namespace

void ProgressMeter::complete(Status& status, Seconds now, Pace pace) {
    const double fraction = status.progress.fraction;
    // A sample goes through its sweep again for each batch, and a recurrence for each table.
    if (!readings_.empty() && fraction < readings_.back().fraction / 2) readings_.clear();
    const Reading reading{now, fraction, status.tries.get_d()};
    if (readings_.empty()) readings_.push_back(reading);
    const Reading before = readings_[reading_at(recent, reading)];
    if (const Seconds spent = now - before.time; spent > Seconds(0)) {
        status.tries_per_second = (reading.tries - before.tries) / spent.count();
        const double gained = fraction - before.fraction;
        if (gained > 0) status.progress.remaining = spent * (1 - fraction) / gained;
    }
    if (pace == Pace::quickening) status.progress.remaining = time_left_if_quickening(reading);
    if (fraction >= 1) status.progress.remaining = Seconds(0);
    const Seconds first = readings_.front().time;
    if (now - first > reading_ratio * (readings_.back().time - first)) readings_.push_back(reading);
}

std::size_t ProgressMeter::reading_at(double part, const Reading& now) const {
    const Seconds time = readings_.front().time + part * (now.time - readings_.front().time);
    return std::lower_bound(readings_.begin(), readings_.end() - 1, time,
                            [](const Reading& a, Seconds b) { return a.time < b; }) -
           readings_.begin();
}

// Such a search has used a time of about T * f^p when it has done a fraction f of what it began
// with. The power p is near a half while the table has room, and nears 1 once it has none. It is
// found as the slope of log time against log f.
std::optional<Seconds> ProgressMeter::time_left_if_quickening(const Reading& now) const {
    const Reading& first = readings_.front();
    const auto done = [&](const Reading& at) {
        return (at.fraction - first.fraction) / (1 - first.fraction);
    };
    const Reading& before = readings_[reading_at(fitted, now)];
    if (!(done(before) > 0 && done(now) > done(before))) return {};
    const Seconds spent = now.time - first.time;
    const double slope =
        std::log(spent / (before.time - first.time)) / std::log(done(now) / done(before));
    const double power = std::clamp(std::pow(slope, decline), least_power, 1.0);
    return spent * (std::pow(done(now), -power) - 1);
}

}  // namespace ktour
