// Reads the formats that give a whole tour, and its board, on one line: `csv` and `jsonl`.
#pragma once

#include <optional>
#include <string_view>

#include "formats/judge.hpp"
#include "formats/line_reader.hpp"
#include "formats/tokens.hpp"
#include "ktour/boards.hpp"

namespace ktour {

/// The board of a `csv` listing, if the line is its header: "tour", then every square in order.
[[nodiscard]] std::optional<BoardSize> read_csv_header(Tokens tokens);

/// Reads a row under that header. Throws Error if it does not fit.
void read_csv_row(Tokens tokens, BoardSize size, const LineReader& source, StepGrid& numbering);

/// Whether the line claims to be a `jsonl` record.
[[nodiscard]] bool is_json_record(std::string_view line);

/// Reads such a line, with its keys in any order. Throws Error if it is incomplete.
void read_json_record(Tokens tokens, const LineReader& source, SquareList& route);

}  // namespace ktour
