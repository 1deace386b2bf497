// From arguments to the library's problem and options.
#pragma once

#include "arguments.hpp"
#include "ktour/tables.hpp"
#include "log.hpp"

namespace ktour::cli {

/// The board that --board or --graph names, if either is given. The log is told what was left out.
[[nodiscard]] std::optional<Board> board_from_file(const Arguments& arguments, Log& log);
[[nodiscard]] Surface surface_of(const Arguments& arguments);
[[nodiscard]] Compound piece_of(const Arguments& arguments);

// These throw Error for a bad value, and for options that contradict each other.

/// With the board from the operands or from a file.
[[nodiscard]] Problem problem_of(const Arguments& arguments, Log& log);
/// A square with a chess name keeps its rank as the boards grow, and any other its row.
[[nodiscard]] Family family_of(const Arguments& arguments, BoardSize smallest);
[[nodiscard]] Options options_from(const Arguments& arguments);

/// The same options, for a run that signals stop and that `observer` watches. Call it only after
/// the board is read: until then, from a terminal perhaps, Ctrl-C should simply end the program.
[[nodiscard]] Options watched_options(const Arguments& arguments, const Board& board,
                                      Observer& observer);

}  // namespace ktour::cli
