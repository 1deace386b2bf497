// How long a leg takes on one core of the machine in docs/performance.md. The speeds are fitted to
// the legs of counts by knights, kings, queens and wazirs.
#pragma once

#include <algorithm>

#include "ktour/ktour.hpp"

namespace ktour {

/// Some profiles, and the counters of their blocks.
struct Amount {
    double profiles = 0;
    double counters = 0;

    Amount& operator+=(Amount other) {
        return *this = {profiles + other.profiles, counters + other.counters};
    }
    /// Each figure by its own factor.
    friend Amount operator*(Amount a, Amount b) {
        return {a.profiles * b.profiles, a.counters * b.counters};
    }
    friend Amount operator*(double factor, Amount a) { return Amount{factor, factor} * a; }
    /// What a part is of a whole; 0 if that is empty.
    friend Amount operator/(Amount part, Amount whole) {
        if (whole.profiles == 0) return {};
        return {part.profiles / whole.profiles, part.counters / whole.counters};
    }
};

using Nanoseconds = std::chrono::duration<double, std::nano>;

/// Counters that usually have more bits than this take several words at work.
inline constexpr double bits_in_one_word = 42;

/// The bytes that a counter takes at work, on average, if most have so many bits.
constexpr double word_bytes(double bits) {
    return bits < bits_in_one_word ? 3.6 + bits / 7 : 4.8 + bits / 5;
}

struct LegWork {
    /// Over the layers after each step.
    Amount stepped;
    /// The edges that a step decides.
    double exits = 0;
    /// The layers before and after it together, and their bytes as they are stored.
    Amount stored;
    double bytes = 0;
    double bits = 0;
    /// In counters.
    double largest_chunk = 0;
};

[[nodiscard]] inline Seconds time_of(const LegWork& leg) {
    // Chunks of so many bytes get nothing from the cache.
    constexpr double uncached = 200e6;
    const double word = word_bytes(leg.bits);
    const Nanoseconds per_byte(0.025 + 0.105 * std::min(1.0, leg.largest_chunk * word / uncached) +
                               (leg.bits < bits_in_one_word ? 0 : 0.033 * leg.exits));
    // A step takes each pair of its exits, which tells for a piece such as the queen.
    const double many_exits = std::max(0.0, leg.exits - 5);
    const Nanoseconds per_counter(0.4 + 0.2 * leg.exits + 0.6 * many_exits * many_exits);
    const Seconds steps = leg.stepped.counters * (per_counter + word * per_byte) +
                          leg.stepped.profiles * leg.exits * Nanoseconds(11);
    const Seconds packing = leg.stored.counters * Nanoseconds(0.23 + 0.015 * word) +
                            leg.stored.profiles * Nanoseconds(190) + leg.bytes * Nanoseconds(0.27);
    return std::chrono::microseconds(150) + steps + packing;
}

}  // namespace ktour
