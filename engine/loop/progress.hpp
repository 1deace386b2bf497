// From the fraction that is done to the speed and the ETA.
#pragma once

#include <vector>

#include "ktour/report.hpp"

namespace ktour {

/// How work advances with time.
enum class Pace {
    steady,
    /// In fits and starts, so that only the mean speed of the whole run tells anything.
    fitful,
};

class ProgressMeter {
public:
    /// The time that all the work is forecast to take. It gives the ETA until the run has shown its
    /// own speed.
    void expect(Seconds time) { expected_ = time; }

    /// Adds them to a status. `now` is the time since this run began.
    void complete(Status& status, Seconds now, Pace pace);

private:
    struct Reading {
        Seconds time{0};
        double fraction = 0;
        double tries = 0;
    };

    /// The earliest reading that is at least this far from the first towards `now`, or the last.
    [[nodiscard]] std::size_t reading_at(double part, const Reading& now) const;

    /// Of this run alone, since an earlier one may have had other threads or another machine. They
    /// are taken at ever longer intervals.
    std::vector<Reading> readings_;
    std::optional<Seconds> expected_;
};

}  // namespace ktour
