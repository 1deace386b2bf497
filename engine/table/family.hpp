// The problems of a family, size by size.
#pragma once

#include "ktour/tables.hpp"

namespace ktour {

/// Throws Error unless the family is one that a table can have.
void check_family(const Family& family);

[[nodiscard]] Problem problem_at(const Family& family, BoardSize size);

/// Whether a board and its transpose have one count.
[[nodiscard]] bool is_transposable(const Family& family);

/// The most lines that one move spans; a ride counts as one leap.
[[nodiscard]] int reach_of(const Family& family);

/// A length from which on the two ends of a board, with their given squares, are far apart.
[[nodiscard]] int settled_length(const Family& family);

}  // namespace ktour
