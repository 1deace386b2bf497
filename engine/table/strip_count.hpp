// The counts of one width. Each of their terms, taken over the lengths, is a series with a sweep of
// its own.
#pragma once

#include "loop/run.hpp"
#include "table/record.hpp"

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

/// Both may throw Halted.
struct StripListener {
    /// Called for each length in turn.
    std::function<void(BoardSize, BigCount)> counted;
    /// Called for a board that the strip cannot give. It must count that board, or refuse it.
    std::function<void(BoardSize)> declined;
};

/// Counts the lengths that the record does not know. If one sweep cannot serve them or does not fit
/// the machine, it finds that before the sweep begins, and leaves them. Throws Halted, and
/// OutOfReach if the counters outgrow their forecast and the budget.
void count_strip(Run& run, const Family& family, const Width& width, TableRecord& record,
                 const StripListener& listener);

}  // namespace ktour
