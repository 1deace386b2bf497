// The JSON that checkpoints, shard records and results have in common.
#pragma once

#include "stored/json_values.hpp"

namespace ktour {

[[nodiscard]] Json to_json(const Problem& problem);
[[nodiscard]] Json to_json(Shard shard);
/// "version", "commit", "compiler" and "cpu_path", added to `object`.
void add_build(Json& object, CpuPath cpu);

/// "sliced_on" and "slices" of a term that was counted by halves.
[[nodiscard]] Json slices_json(const TermResult& term);

/// The result of a run, whole or not.
[[nodiscard]] Json result_json(const Problem& problem, const Report& report);
/// "count", and "by_start" if there is one, added to `object`.
void add_answer(Json& object, const Board& board, const Answer& answer);

// These throw Error or Json::exception for a value of the wrong kind.
[[nodiscard]] Problem problem_from(const Json& json);
[[nodiscard]] Square square_from(const Json& json);
[[nodiscard]] Shard shard_from(const Json& json);
[[nodiscard]] Numbering numbering_from(const Json& json);
[[nodiscard]] Method method_from(const Json& json);

}  // namespace ktour
