// From arguments to the library's problem and options.
#pragma once

#include "arguments.hpp"
#include "ktour/ktour.hpp"

namespace ktour::cli {

/// The board that --board draws, if it is given.
[[nodiscard]] std::optional<Board> drawn_board(const Arguments& arguments);
[[nodiscard]] Piece piece_of(const Arguments& arguments);

// These throw Error for a bad value, and for options that contradict each other.
[[nodiscard]] Problem problem_of(const Arguments& arguments, Board board);
/// With the board from the one operand or from --board.
[[nodiscard]] Problem problem_of(const Arguments& arguments);
[[nodiscard]] Options options_from(const Arguments& arguments);

/// The same options, for a run that signals stop and that `observer` watches. Call it only after
/// the board is read: until then, from a terminal perhaps, Ctrl-C should simply end the program.
[[nodiscard]] Options watched_options(const Arguments& arguments, const Board& board,
                                      Observer& observer);

}  // namespace ktour::cli
