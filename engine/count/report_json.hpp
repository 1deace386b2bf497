// The JSON of a result, of which shard records and checkpoints have parts too.
#pragma once

#include "stored/problem_json.hpp"

namespace ktour {

/// "version", "commit", "compiler" and "cpu_path", added to `object`.
void add_build(Json& object, CpuPath cpu);

/// "sliced_on" and "slices" of a term that was counted by halves.
[[nodiscard]] Json slices_json(const TermResult& term);

/// The result of a run, whole or not.
[[nodiscard]] Json result_json(const Problem& problem, const Report& report);
/// "count", and "by_start" if there is one, added to `object`.
void add_answer(Json& object, const Board& board, const Answer& answer);

}  // namespace ktour
