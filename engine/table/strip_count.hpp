// The counts of one width. Each of their terms, taken over the lengths, is a series with a sweep of
// its own.
#pragma once

#include "count/run.hpp"
#include "table/table_store.hpp"

namespace ktour {

/// Boards of a table that share their shorter side.
struct Width {
    int side = 0;
    /// Whether that side is the columns, so that the rows grow.
    bool is_cols = false;
    /// In ascending order, and all greater than `side`.
    std::vector<int> lengths{};

    [[nodiscard]] BoardSize size_at(int length) const {
        return is_cols ? BoardSize{length, side} : BoardSize{side, length};
    }
};

struct StripListener {
    /// Called for each length in turn. It may throw Halted.
    std::function<void(BoardSize, BigCount)> counted;
    /// Called for a board that the strip cannot give. It must count that board, or refuse it.
    std::function<void(BoardSize)> declined;
    /// Called many times a second with how far the width is, from 0 to 1.
    std::function<void(double)> progress;
};

/// Counts the lengths that the store does not know, and saves as it goes. Throws Halted, and
/// OutOfReach if one sweep cannot serve them.
void count_strip(Run& run, const Family& family, const Width& width, TableStore& store,
                 const StripListener& listener);

}  // namespace ktour
