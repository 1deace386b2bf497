// The boards and graphs that --board and --graph name.
#pragma once

#include <functional>

#include "arguments.hpp"
#include "ktour/boards.hpp"
#include "log.hpp"

namespace ktour::cli {

struct GivenBoard {
    Board board;
    /// The moves that its file says every tour must use.
    std::vector<Move> fixed_edges{};
    /// For one of several graphs in a file, such as "graphs.g6, line 3".
    std::optional<std::string> place{};
};

/// Calls `each` for the file's board, or for each of its graphs until that returns false. The log
/// is told how the file was read. False if no file is given.
bool for_each_given_board(const Arguments& arguments, Log& log,
                          const std::function<bool(GivenBoard)>& each);

/// The same for a command that takes one board.
[[nodiscard]] std::optional<GivenBoard> given_board(const Arguments& arguments, Log& log);

[[nodiscard]] Surface surface_of(const Arguments& arguments);
[[nodiscard]] Mover piece_of(const Arguments& arguments);

}  // namespace ktour::cli
