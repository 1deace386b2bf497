// The tours of a box or a graph, which are lists of its squares' names.
#pragma once

#include "formats/judge.hpp"
#include "formats/line_reader.hpp"

namespace ktour {

/// A tour is a line, a `jsonl` record, or a run of lines of one name each, as in TSPLIB. Stops when
/// `each` returns false.
void read_named_tours(LineReader& source, const Board& board,
                      const std::function<bool(const SquareList&)>& each);

}  // namespace ktour
