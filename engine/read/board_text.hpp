// Picks the lines that draw a board out of a file's titles, comments and rules.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "read/line_reader.hpp"

namespace ktour {

/// One of these, or a knight's figurine, marks the start.
inline constexpr std::string_view start_letters = "SKNskn";

struct BoardLine {
    std::string text;  ///< without quotes and outer brackets
    std::int64_t number = 0;
    bool after_title = false;
};

struct BoardText {
    std::vector<BoardLine> lines;  ///< never empty
    /// Whether a row of letters names the columns.
    bool has_files = false;
};

/// `hole` is the symbol that the user named, which is never taken for a word or a rule.
[[nodiscard]] BoardText read_board_text(LineReader& source, std::optional<std::string_view> hole);

}  // namespace ktour
