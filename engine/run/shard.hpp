#pragma once

namespace ktour {

/// Part `index` of `count`, from 1. A whole count is part 1 of 1.
struct Shard {
    static constexpr int max_count = 1'000'000;

    int index = 1;
    int count = 1;
    friend bool operator==(const Shard&, const Shard&) = default;
};

}  // namespace ktour
