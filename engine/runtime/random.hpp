// Random numbers that are the same on every machine, which <random>'s distributions are not.
// The division into shards and the order of tasks rest on them.
#pragma once

#include <cstdint>
#include <random>
#include <utility>
#include <vector>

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

}  // namespace ktour
