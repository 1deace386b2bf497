// Reads the tours that `list` writes as JSON: its records, laid out in any way, alone or within the
// object of `--json`.
#pragma once

#include "read/judge.hpp"
#include "read/line_reader.hpp"

namespace ktour {

/// Whether a line starts an object, as opposed to a C array. `line` may be a "{" and the next one.
[[nodiscard]] bool starts_json_object(std::string_view line);

/// Reads the object that begins with `start` and may go on in `source`, and holds one tour at a
/// time. Names are of `board` if that is a box or a graph. False once `each` has returned false.
bool read_json_tours(std::string start, LineReader& source, const std::optional<Board>& board,
                     const std::function<bool(const SquareList&)>& each);

}  // namespace ktour
