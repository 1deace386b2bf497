// Counts over ranges of sizes, and the recurrences that they follow.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ktour/boards.hpp"

namespace ktour {

struct SideRange {
    int first = 1;
    int last = 1;
    int step = 1;

    [[nodiscard]] int size() const { return (last - first) / step + 1; }
};

/// The edge from which a given end keeps its distance as the rows grow. Columns are from the left.
enum class RowOrigin { top, bottom };

/// One problem on rectangles of many sizes.
struct Family {
    /// On the smallest of them, with no holes, clues, given moves or breakdown.
    Problem problem;
    RowOrigin from_origin = RowOrigin::top;
    RowOrigin to_origin = RowOrigin::top;
};

enum class TableOrder {
    by_rows,
    /// As the OEIS reads an array. Only the whole antidiagonals are counted.
    by_antidiagonals,
};

struct Table {
    Family family;
    SideRange rows;
    /// Nothing for the square boards.
    std::optional<SideRange> cols;
    TableOrder order = TableOrder::by_rows;
};

struct TableEntry {
    BoardSize size;
    /// Nothing if the count does not fit this machine, and `refusal` then says why.
    std::optional<BigCount> count;
    std::string refusal{};
};

/// Throws Error for a bad range, and for a problem that one of the boards cannot have.
void check_table(const Table& table);

/// Calls `visit` for each board in order, as soon as it and those before it are known, until that
/// returns false. The lengths of one width come from one sweep where that is cheaper. A checkpoint
/// keeps the finished counts and the work in hand, and serves any table of the same family.
Outcome count_table(const Table& table, const std::function<bool(const TableEntry&)>& visit,
                    const Options& options = {});

/// The boards of a family that have one side fixed.
struct Sequence {
    Family family;
    enum class Side { rows, cols } growing = Side::cols;
    /// The growing side takes the multiples of this, from the size of the family's board on.
    int step = 1;
};

/// a(n) is the sum of coefficients[i - 1] times a(n - i * step), for each length n from `first` on.
struct Recurrence {
    std::vector<BigCount> coefficients;
    int step = 1;
    int first = 0;
    /// The terms that determine it, and the further ones that it predicts exactly.
    std::size_t terms_used = 0;
    std::size_t terms_confirming = 0;
};

struct RecurrenceResult {
    Outcome outcome = Outcome::stopped;
    /// Present only when the outcome is `complete`.
    std::optional<Recurrence> recurrence{};
    /// How many terms were counted.
    std::size_t terms = 0;
};

/// The shortest linear recurrence with constant coefficients. Throws OutOfReach if a term does not
/// fit this machine, or if the longest board is reached before any recurrence is confirmed.
[[nodiscard]] RecurrenceResult find_recurrence(const Sequence& sequence,
                                               const Options& options = {});

}  // namespace ktour
