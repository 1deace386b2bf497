// The JSON of results that only the program has: tables, verdicts and the self-test.
#pragma once

#include <nlohmann/json.hpp>

#include "ktour/system.hpp"
#include "ktour/text.hpp"

namespace ktour::cli {

using Json = nlohmann::ordered_json;

/// One line, ending with the keys that name the build.
[[nodiscard]] inline std::string line_with_build(Json json) {
    json.update(Json::parse(build_json()));
    return json.dump() + "\n";
}

}  // namespace ktour::cli
