// A set of small numbers that is emptied in constant time, once for each of millions of tours.
#pragma once

#include <cstdint>
#include <vector>

namespace ktour {

class SeenSet {
public:
    /// Keys are folded into this range, which holds every step of the largest board.
    static constexpr std::size_t range = std::size_t{1} << 20;

    void clear() { ++epoch_; }

    [[nodiscard]] bool contains(std::size_t key) const {
        key %= range;
        return key < stamps_.size() && stamps_[key] == epoch_;
    }

    /// Returns whether the key is new.
    bool insert(std::size_t key) {
        key %= range;
        if (key >= stamps_.size()) stamps_.resize(key + 1);
        const bool is_new = stamps_[key] != epoch_;
        stamps_[key] = epoch_;
        return is_new;
    }

private:
    std::vector<std::uint64_t> stamps_;
    std::uint64_t epoch_ = 1;
};

}  // namespace ktour
