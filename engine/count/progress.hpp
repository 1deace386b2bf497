// From the fraction of one term to the whole count's percentage, speed and ETA.
#pragma once

#include <optional>
#include <vector>

#include "count/terms.hpp"

namespace ktour {

/// How work advances with time.
enum class Pace {
    steady,
    /// Ever faster, as a search does while its table of endings fills.
    quickening,
};

class ProgressMeter {
public:
    ProgressMeter() = default;
    explicit ProgressMeter(const Terms& terms);
    /// For terms of these rough costs.
    explicit ProgressMeter(const std::vector<double>& costs);

    /// The share of all the work that lies in the terms before this one.
    [[nodiscard]] double share_before(std::size_t term) const { return shares_[term]; }

    /// Turns a term's status into the count's. `now` is the time since this run began.
    void complete(Status& status, std::size_t term, Seconds now, Pace pace);

private:
    struct Reading {
        Seconds time{0};
        double fraction = 0;
        double tries = 0;
    };

    /// The earliest reading that is at least this far from the first towards `now`, or the last.
    [[nodiscard]] std::size_t reading_at(double part, const Reading& now) const;
    [[nodiscard]] std::optional<Seconds> time_left_if_quickening(const Reading& now) const;

    std::vector<double> shares_;
    /// Of this run alone, since an earlier one may have had other threads or another machine. They
    /// are taken at ever longer intervals.
    std::vector<Reading> readings_;
};

}  // namespace ktour
