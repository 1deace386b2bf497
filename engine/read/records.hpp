// Reads a `csv` listing, which gives a whole tour on each line.
#pragma once

#include <optional>
#include <string_view>

#include "ktour/boards.hpp"
#include "read/judge.hpp"
#include "read/line_reader.hpp"
#include "read/tokens.hpp"

namespace ktour {

/// The board of a `csv` listing, if the line is its header: "tour", then every square in order.
[[nodiscard]] std::optional<BoardSize> read_csv_header(Tokens tokens);

/// Reads a row under that header. Throws Error if it does not fit.
void read_csv_row(Tokens tokens, BoardSize size, const LineReader& source, StepGrid& numbering);

}  // namespace ktour
