// A table from start to end: its boards in order, each by a proof, by a strip's sweep or by itself.
#pragma once

#include "ktour/tables.hpp"
#include "loop/run.hpp"

namespace ktour {

/// Counts a checked table as a part of a run. `take` gets the entries in order, a few at a time, on
/// the run's own thread. Throws Halted.
void count_table_within(Run& run, const Table& table,
                        const std::function<void(std::span<const TableEntry>)>& take);

/// `count_table` with switches for tests.
Outcome count_table(const Table& table, const std::function<bool(const TableEntry&)>& visit,
                    const Options& options, const Tuning& tuning);

}  // namespace ktour
