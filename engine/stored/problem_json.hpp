// A problem and its shard, as checkpoints, shard records and results all give them.
#pragma once

#include "stored/json_values.hpp"

namespace ktour {

[[nodiscard]] Json to_json(const Problem& problem);
[[nodiscard]] Json to_json(Shard shard);
[[nodiscard]] Json to_json(const std::vector<Square>& squares);

/// Whether two problems have the same count for the same reasons.
[[nodiscard]] bool same_problem(const Problem& a, const Problem& b);

// These throw Error or Json::exception for a value of the wrong kind.
[[nodiscard]] Problem problem_from(const Json& json);
[[nodiscard]] Square square_from(const Json& json);
[[nodiscard]] std::vector<Square> squares_from(const Json& json);
[[nodiscard]] Shard shard_from(const Json& json);
[[nodiscard]] Numbering numbering_from(const Json& json);

}  // namespace ktour
