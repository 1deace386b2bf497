// Numbers in stored JSON. Counts are decimal strings, since readers of JSON turn long numbers into
// doubles.
#pragma once

#include <nlohmann/json.hpp>

#include "runtime/big_count.hpp"

namespace ktour {

using Json = nlohmann::ordered_json;

/// Rounded to a millisecond.
[[nodiscard]] double seconds_json(Seconds time);

// These throw Error or Json::exception for a value of the wrong kind.
[[nodiscard]] std::uint64_t digest_from(const Json& json);
[[nodiscard]] BigCount count_from(const Json& json);
[[nodiscard]] std::uint64_t number_from(const Json& json, std::uint64_t most = UINT64_MAX);
[[nodiscard]] int int_from(const Json& json);

}  // namespace ktour
