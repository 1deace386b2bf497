// A layer's position as it is stored. See docs/formats.md.
#pragma once

#include "stored/json_values.hpp"
#include "sweep/pass/position.hpp"

namespace ktour {

[[nodiscard]] Json to_json(const Position& position);
/// Throws Error or Json::exception for a value of the wrong kind.
[[nodiscard]] Position position_from(const Json& json);

}  // namespace ktour
