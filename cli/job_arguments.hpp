// From arguments to the engine's terms.
#pragma once

#include "arguments.hpp"
#include "count/job.hpp"

namespace ktour::cli {

/// The board that --board draws, if it is given.
[[nodiscard]] std::optional<Board> drawn_board(const Arguments& arguments);
[[nodiscard]] Piece piece_of(const Arguments& arguments);

/// These throw Error for a bad value, and for options that contradict each other.
[[nodiscard]] Subject subject_of(const Arguments& arguments, Board board);
[[nodiscard]] Options options_from(const Arguments& arguments);
/// With the board from the one operand or from --board. SIGINT and SIGTERM stop the job.
[[nodiscard]] Job job_of(const Arguments& arguments);

}  // namespace ktour::cli
