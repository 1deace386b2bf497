// From arguments to the library's problem and options.
#pragma once

#include "board_files.hpp"
#include "ktour/tables.hpp"

namespace ktour::cli {

// These throw Error for a bad value, and for options that contradict each other.

/// With the board from the operands or from a file.
[[nodiscard]] Problem problem_of(const Arguments& arguments, Log& log);
/// The same for each graph of a file, until `each` returns false. It is also given the place of one
/// of several.
void for_each_problem(
    const Arguments& arguments, Log& log,
    const std::function<bool(const Problem&, const std::optional<std::string>&)>& each);
/// A square with a chess name keeps its rank as the boards grow, and any other its row.
[[nodiscard]] Family family_of(const Arguments& arguments, BoardSize smallest);
[[nodiscard]] Options options_from(const Arguments& arguments);

/// The same options, for a run that signals stop and that `observer` watches. Call it only after
/// the board is read: until then, from a terminal perhaps, Ctrl-C should simply end the program.
[[nodiscard]] Options watched_options(const Arguments& arguments, const Board& board,
                                      Observer& observer);

/// A new one, unless --seed is given.
[[nodiscard]] std::uint64_t seed_of(const Arguments& arguments);

}  // namespace ktour::cli
