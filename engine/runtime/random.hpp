// Random numbers that are the same on every machine, which <random>'s distributions are not.
// The division into shards and the order of tasks rest on them.
#pragma once

#include <cstdint>
#include <random>
#include <utility>
#include <vector>

#include "runtime/big_count.hpp"

namespace ktour {

class Random {
public:
    explicit Random(std::uint64_t seed) : engine_(seed) {}

    /// A number from 0 to `bound` - 1.
    std::size_t below(std::size_t bound) { return engine_() % bound; }

    /// A number from 0 up to 1.
    double fraction() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }

    template <class Item>
    void shuffle(std::vector<Item>& items) {
        for (std::size_t left = items.size(); left > 1; --left) {
            std::swap(items[left - 1], items[below(left)]);
        }
    }

private:
    std::mt19937_64 engine_;
};

/// An endless row of random numbers, of which any can be had at once. Work that is shared among
/// threads thus gets the same numbers however it is shared.
class Noise {
public:
    // Near seeds must not give rows that overlap.
    explicit Noise(std::uint64_t seed) : start_(mixed(mixed(seed + step) + step)) {}

    [[nodiscard]] std::uint64_t at(std::uint64_t place) const {
        return mixed(start_ + place * step);
    }
    /// A number from 0 up to 1.
    [[nodiscard]] double fraction(std::uint64_t place) const {
        return static_cast<double>(at(place) >> 11) * 0x1p-53;
    }

private:
    /// The golden ratio's fraction: its multiples are as evenly spread as any can be.
    static constexpr std::uint64_t step = 0x9e37'79b9'7f4a'7c15;

    /// The two halves of a product, each of which depends on many of the number's bits.
    static constexpr std::uint64_t mixed(std::uint64_t number) {
        const Wide product = Wide{number} * (number ^ 0xd6e8'feb8'6659'fd93);
        return static_cast<std::uint64_t>(product >> 64) ^ static_cast<std::uint64_t>(product);
    }

    std::uint64_t start_;
};

}  // namespace ktour
