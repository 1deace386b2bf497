// The rows of a drawn board, without the titles, comments and borders around them.
#pragma once

#include "read/words.hpp"

namespace ktour {

/// The symbols that the user has named, each one character. An empty `hole` is the empty cell.
struct NamedSymbols {
    std::optional<std::string> hole;
    std::optional<std::string> start;
    std::optional<std::string> end;
};

struct DrawnRow {
    const Line* line;
    /// With their separators.
    std::vector<Word> words;
    bool after_title = false;
    /// Whether it is only dashes, which the layout may take for a border.
    bool is_dashes = false;
};

struct DrawnRows {
    std::vector<DrawnRow> rows;
    /// Whether a row of letters names the columns.
    bool has_files = false;
    /// Whether the only border is under the first row, as in Markdown.
    bool has_header = false;
};

/// The rows point into `lines`. Throws Objection.
[[nodiscard]] DrawnRows drawn_rows(std::span<const Line> lines, const NamedSymbols& named);

}  // namespace ktour
