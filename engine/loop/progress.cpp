#include "loop/progress.hpp"

#include <algorithm>

namespace ktour {
namespace {

/// Each reading is taken this much later than the last.
constexpr double reading_ratio = 1.05;
/// Caches start cold, so a speed is measured from this far into the run so far.
constexpr double recent = 0.4;
/// A forecast counts as if such a part of the work had been seen to go at its speed. That of fitful
/// work is less sure.
constexpr double weight_of_forecast = 0.1;
constexpr double weight_of_guess = 0.02;

}  // namespace

void ProgressMeter::complete(Status& status, Seconds now, Pace pace) {
    const double fraction = status.progress.fraction;
    if (status.phase == Status::Phase::planning && readings_.empty()) {
        if (expected_) status.progress.remaining = *expected_ * (1 - fraction);
        return;
    }
    // A sample goes through its sweep again for each batch, and a recurrence for each table.
    if (!readings_.empty() && fraction < readings_.back().fraction / 2) readings_.clear();
    const Reading reading{now, fraction, status.tries.get_d()};
    if (readings_.empty()) readings_.push_back(reading);
    const Reading before = readings_[reading_at(recent, reading)];
    if (const Seconds spent = now - before.time; spent > Seconds(0))
        status.tries_per_second = (reading.tries - before.tries) / spent.count();
    const Reading from = pace == Pace::steady ? before : readings_.front();
    const double weight = !expected_             ? 0
                          : pace == Pace::steady ? weight_of_forecast
                                                 : weight_of_guess;
    if (const double gained = fraction - from.fraction + weight; gained > 0) {
        status.progress.remaining =
            (now - from.time + weight * expected_.value_or(Seconds(0))) * (1 - fraction) / gained;
    }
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

}  // namespace ktour
