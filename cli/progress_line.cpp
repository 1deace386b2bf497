#include "progress_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "ktour/system.hpp"
#include "ktour/text.hpp"

namespace ktour::cli {
namespace {

/// Empty parts are left out.
std::string joined(std::string_view gap, std::initializer_list<std::string> parts) {
    std::string line;
    for (const std::string& part : parts) {
        if (!part.empty()) line.append(line.empty() ? "" : gap).append(part);
    }
    return line;
}

// Rounded down, so that 100% means done.
std::string percent_words(const Status& status) {
    return fmt::format("{:.1f}%", std::floor(1000 * status.progress.fraction) / 10);
}

std::string phase_words(const Status& status) {
    const std::string part = fmt::format("{} of {}", status.done, status.total);
    const std::string square =
        fmt::format("square {} of {}", std::min(status.done + 1, status.total), status.total);
    switch (status.phase) {
        case Status::Phase::planning:
            return "planning";
        case Status::Phase::searching:
            return "search, " + part + " tasks";
        case Status::Phase::sweeping:
            return "sweep, " + square;
        case Status::Phase::making_a_base:
            return "base, " + square;
        case Status::Phase::slicing:
            return "slices, " + part + " done";
        case Status::Phase::sampling:
            return status.total == 0 ? "sampling, first runs" : "sampling, " + part + " runs";
        case Status::Phase::drawing:
            return "drawing, " + part + " tours";
        default:
            return "table, " + part + " boards";
    }
}

std::string use_words(const Status& status) {
    std::string memory = size_text(static_cast<double>(resident_memory()));
    if (status.on_disk == 0) return memory;
    return fmt::format("{}, {} on disk", memory, size_text(static_cast<double>(status.on_disk)));
}

std::string eta_words(const Status& status) {
    const std::optional<Seconds>& remaining = status.progress.remaining;
    return remaining ? "ETA " + time_text(remaining->count()) : "";
}

}  // namespace

std::string progress_line(const Status& status, Use use) {
    const bool searches = status.phase == Status::Phase::searching;
    return joined(
        " | ",
        {percent_words(status), phase_words(status), searches ? counted(status.tours, "tour") : "",
         searches ? short_number(status.tries_per_second) + " tries/s" : "",
         use == Use::shown ? use_words(status) : "",
         time_text(status.progress.elapsed.count()) + " elapsed", eta_words(status)});
}

std::vector<std::string> bar_captions(const Status& status) {
    constexpr std::string_view gap = "  ";
    const std::string percent = percent_words(status);
    const std::string phase = phase_words(status);
    const std::string phase_alone = phase.substr(0, phase.find(','));
    const std::string tours = status.phase == Status::Phase::searching
                                  ? short_number(status.tours.get_d()) + " tours"
                                  : "";
    const std::string use = use_words(status);
    const std::string elapsed = time_text(status.progress.elapsed.count());
    const std::string eta = eta_words(status);
    return {joined(gap, {percent, phase, tours, use, elapsed, eta}),
            joined(gap, {percent, phase, use, eta}), joined(gap, {percent, phase_alone, use, eta}),
            joined(gap, {percent, phase_alone, eta}), joined(gap, {percent, eta})};
}

}  // namespace ktour::cli
