// Reads a board as people draw one: squares, holes and clues.
#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

#include "ktour/problem.hpp"

namespace ktour {

/// `hole` is the symbol for a hole, for files that leave it in doubt: one character, or a space
/// for an empty cell. Throws Error, naming the file, the line and the cause.
[[nodiscard]] Board read_board(std::istream& in, std::string_view name,
                               const std::optional<std::string>& hole);

}  // namespace ktour
